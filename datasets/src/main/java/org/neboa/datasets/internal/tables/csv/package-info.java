/** Splits delimited text into lines of cells. */
@NullMarked
package org.neboa.datasets.internal.tables.csv;

import org.jspecify.annotations.NullMarked;
