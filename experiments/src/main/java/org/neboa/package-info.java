/** The library's front door: start with {@link Neboa}. */
@NullMarked
package org.neboa;

import org.jspecify.annotations.NullMarked;
