/** The neural autoregressive distribution estimator. */
@NullMarked
package org.neboa.domain.internal.families.nade;

import org.jspecify.annotations.NullMarked;
