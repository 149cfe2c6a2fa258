/** The logistic autoregressive classifier. */
@NullMarked
package org.neboa.domain.internal.larc;

import org.jspecify.annotations.NullMarked;
