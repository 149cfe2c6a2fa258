/** What is installed, and how users spell their choices: in YAML, flags and variables. */
@NullMarked
package org.neboa.internal.config;

import org.jspecify.annotations.NullMarked;
