/** The deep, orderless NADE and its ensembles. */
@NullMarked
package org.neboa.domain.internal.deepnade;

import org.jspecify.annotations.NullMarked;
