/** Matrix products: dense, sparse, and by OpenBLAS. */
@NullMarked
package org.neboa.nd4j.internal.cpu.matmul;

import org.jspecify.annotations.NullMarked;
