/** JSON lines: an object for each row. */
@NullMarked
package org.neboa.datasets.internal.tables.json;

import org.jspecify.annotations.NullMarked;
