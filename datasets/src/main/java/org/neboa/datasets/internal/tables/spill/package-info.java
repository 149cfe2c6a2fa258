/** Reading a table that is too long for the heap, into a temporary file. */
@NullMarked
package org.neboa.datasets.internal.tables.spill;

import org.jspecify.annotations.NullMarked;
