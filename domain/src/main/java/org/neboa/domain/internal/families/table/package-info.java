/** The default family for real tables: an orderless NADE over columns as they really are. */
@NullMarked
package org.neboa.domain.internal.families.table;

import org.jspecify.annotations.NullMarked;
