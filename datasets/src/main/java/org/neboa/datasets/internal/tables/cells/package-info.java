/** A table's cells as text, before any column has a type. */
@NullMarked
package org.neboa.datasets.internal.tables.cells;

import org.jspecify.annotations.NullMarked;
