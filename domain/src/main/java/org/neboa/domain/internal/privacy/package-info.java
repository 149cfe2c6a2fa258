/** Differential privacy: the only holder of a private fit's rows, its noise, and its accounts. */
@NullMarked
package org.neboa.domain.internal.privacy;

import org.jspecify.annotations.NullMarked;
