/** Excel's .xlsx workbooks. */
@NullMarked
package org.neboa.datasets.internal.tables.workbook;

import org.jspecify.annotations.NullMarked;
