/** Checks that the installed backends agree on a family. */
@NullMarked
package org.neboa.internal.verify;

import org.jspecify.annotations.NullMarked;
