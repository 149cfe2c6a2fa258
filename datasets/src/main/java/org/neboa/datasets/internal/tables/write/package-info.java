/** Writes rows as CSV, or as a grid of images. */
@NullMarked
package org.neboa.datasets.internal.tables.write;

import org.jspecify.annotations.NullMarked;
