/** Convolutional conditionals for images and other grids. */
@NullMarked
package org.neboa.domain.internal.families.convnade;

import org.jspecify.annotations.NullMarked;
