/** Mixtures of Gaussians. */
@NullMarked
package org.neboa.domain.internal.gmm;

import org.jspecify.annotations.NullMarked;
