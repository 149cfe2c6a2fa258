/** The masked autoencoder for distribution estimation. */
@NullMarked
package org.neboa.domain.internal.families.made;

import org.jspecify.annotations.NullMarked;
