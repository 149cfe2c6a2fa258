/** The deep, orderless NADE and its ensembles. */
@NullMarked
package org.neboa.domain.internal.families.deepnade;

import org.jspecify.annotations.NullMarked;
