/** The variational autoencoder, written on public types alone. */
@NullMarked
package org.neboa.domain.internal.families.vae;

import org.jspecify.annotations.NullMarked;
