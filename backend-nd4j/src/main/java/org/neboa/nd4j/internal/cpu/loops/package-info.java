/**
 * Inner loops over heap arrays. The build generates each {@code VectorDouble*} class, here and in
 * {@code matmul}, from the {@code VectorFloat*} class of the same name.
 */
@NullMarked
package org.neboa.nd4j.internal.cpu.loops;

import org.jspecify.annotations.NullMarked;
