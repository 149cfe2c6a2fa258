/** The process's standard streams, progress bars and Ctrl-C. */
@NullMarked
package org.neboa.internal.cli.terminal;

import org.jspecify.annotations.NullMarked;
