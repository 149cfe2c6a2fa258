/** Finding the columns that are formulas of others. */
@NullMarked
package org.neboa.domain.internal.frameworks.tabular.formulas;

import org.jspecify.annotations.NullMarked;
