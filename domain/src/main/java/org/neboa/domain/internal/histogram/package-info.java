/** The histogram, which only counts and so needs no backend. */
@NullMarked
package org.neboa.domain.internal.histogram;

import org.jspecify.annotations.NullMarked;
