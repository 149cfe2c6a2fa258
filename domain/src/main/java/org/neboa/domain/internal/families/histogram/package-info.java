/** The histogram, which only counts and so needs no backend. */
@NullMarked
package org.neboa.domain.internal.families.histogram;

import org.jspecify.annotations.NullMarked;
