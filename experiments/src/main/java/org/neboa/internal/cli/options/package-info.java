/**
 * Groups of options that several commands share, and the reading and checking that they ask for.
 */
@NullMarked
package org.neboa.internal.cli.options;

import org.jspecify.annotations.NullMarked;
