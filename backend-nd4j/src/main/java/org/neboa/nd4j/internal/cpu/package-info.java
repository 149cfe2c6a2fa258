/** The backend's own primitives and kernels, which need no ND4J. */
@NullMarked
package org.neboa.nd4j.internal.cpu;

import org.jspecify.annotations.NullMarked;
