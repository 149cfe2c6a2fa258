/** Rules that every training row obeys: finding them, and what each allows a cell to be. */
@NullMarked
package org.neboa.domain.internal.frameworks.tabular.rules;

import org.jspecify.annotations.NullMarked;
