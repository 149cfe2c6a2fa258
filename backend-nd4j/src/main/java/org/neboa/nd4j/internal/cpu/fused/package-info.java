/** Several operations in one pass: elementwise chains, NADE's kernels and Adam. */
@NullMarked
package org.neboa.nd4j.internal.cpu.fused;

import org.jspecify.annotations.NullMarked;
