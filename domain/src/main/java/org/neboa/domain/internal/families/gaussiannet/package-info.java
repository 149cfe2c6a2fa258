/** Linear-Gaussian Bayesian networks. */
@NullMarked
package org.neboa.domain.internal.families.gaussiannet;

import org.jspecify.annotations.NullMarked;
