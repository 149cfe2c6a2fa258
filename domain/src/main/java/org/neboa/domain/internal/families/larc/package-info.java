/** The logistic autoregressive classifier. */
@NullMarked
package org.neboa.domain.internal.families.larc;

import org.jspecify.annotations.NullMarked;
