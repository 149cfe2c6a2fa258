/** Works out a text file's separator, header and decimal marks, and which lines are not rows. */
@NullMarked
package org.neboa.datasets.internal.tables.detect;

import org.jspecify.annotations.NullMarked;
