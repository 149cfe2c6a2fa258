/** Reading configuration and experiment files. */
@NullMarked
package org.neboa.internal.config;

import org.jspecify.annotations.NullMarked;
