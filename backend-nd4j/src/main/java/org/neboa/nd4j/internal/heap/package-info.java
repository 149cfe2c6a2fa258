/**
 * Primitives on the heap, where chains of them run in one pass. A call into ND4J costs more than
 * the arithmetic of most tensors.
 */
@NullMarked
package org.neboa.nd4j.internal.heap;

import org.jspecify.annotations.NullMarked;
