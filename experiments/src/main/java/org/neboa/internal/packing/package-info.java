/** Models, tables and arrays as bytes, for another process to read. */
@NullMarked
package org.neboa.internal.packing;

import org.jspecify.annotations.NullMarked;
