/** NumPy and IDX arrays. */
@NullMarked
package org.neboa.datasets.internal.tables.arrays;

import org.jspecify.annotations.NullMarked;
