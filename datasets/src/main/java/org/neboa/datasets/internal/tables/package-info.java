/** Reads a table file, whole or in blocks, with the help of the folders below. */
@NullMarked
package org.neboa.datasets.internal.tables;

import org.jspecify.annotations.NullMarked;
