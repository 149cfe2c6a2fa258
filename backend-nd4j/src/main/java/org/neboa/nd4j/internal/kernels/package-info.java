/** Fused CPU kernels over heap arrays. */
@NullMarked
package org.neboa.nd4j.internal.kernels;

import org.jspecify.annotations.NullMarked;
