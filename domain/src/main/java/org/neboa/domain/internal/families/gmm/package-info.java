/** Mixtures of Gaussians. */
@NullMarked
package org.neboa.domain.internal.families.gmm;

import org.jspecify.annotations.NullMarked;
