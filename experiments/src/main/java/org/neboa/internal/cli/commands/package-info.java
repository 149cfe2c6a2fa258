/** The command tree, with a class for each command. */
@NullMarked
package org.neboa.internal.cli.commands;

import org.jspecify.annotations.NullMarked;
