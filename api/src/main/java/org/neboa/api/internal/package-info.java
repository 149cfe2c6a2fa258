/** Helpers that neboa's modules share. Not part of the public interface. */
@NullMarked
package org.neboa.api.internal;

import org.jspecify.annotations.NullMarked;
