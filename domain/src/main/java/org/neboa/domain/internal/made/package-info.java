/** The masked autoencoder for distribution estimation. */
@NullMarked
package org.neboa.domain.internal.made;

import org.jspecify.annotations.NullMarked;
