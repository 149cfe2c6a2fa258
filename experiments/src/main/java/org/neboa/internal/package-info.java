/** Finds backends and families. Not part of the public interface. */
@NullMarked
package org.neboa.internal;

import org.jspecify.annotations.NullMarked;
