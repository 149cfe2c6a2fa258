/** The neural autoregressive distribution estimator. */
@NullMarked
package org.neboa.domain.internal.nade;

import org.jspecify.annotations.NullMarked;
