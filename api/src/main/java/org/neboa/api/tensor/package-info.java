/** The tensor port: steps written over {@link Tensor}s, and the backends that run them. */
@NullMarked
package org.neboa.api.tensor;

import org.jspecify.annotations.NullMarked;
