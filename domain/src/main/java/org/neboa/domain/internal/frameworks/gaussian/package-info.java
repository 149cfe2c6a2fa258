/** Mixtures of Gaussians as models, with exact conditionals, however they were fitted. */
@NullMarked
package org.neboa.domain.internal.frameworks.gaussian;

import org.jspecify.annotations.NullMarked;
