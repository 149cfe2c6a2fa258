/** Tables from different sources, brought to the same columns and codes. */
@NullMarked
package org.neboa.internal.quality.rows;

import org.jspecify.annotations.NullMarked;
