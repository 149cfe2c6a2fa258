/** Pictures of models beside their data, through XChart. */
@NullMarked
package org.neboa.internal.charts;

import org.jspecify.annotations.NullMarked;
