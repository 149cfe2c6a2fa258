/** Directed models with latent variables: their bound, scores and fills. */
@NullMarked
package org.neboa.domain.internal.frameworks.latent;

import org.jspecify.annotations.NullMarked;
