/** Mechanisms that the families share. Not part of the public interface. */
@NullMarked
package org.neboa.domain.internal;

import org.jspecify.annotations.NullMarked;
