/** The command line, a thin caller of the library. */
@NullMarked
package org.neboa.internal.cli;

import org.jspecify.annotations.NullMarked;
