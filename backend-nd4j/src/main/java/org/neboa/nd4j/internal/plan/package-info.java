/** How a traced step will run: the order of its nodes, their buffers, and the threads. */
@NullMarked
package org.neboa.nd4j.internal.plan;

import org.jspecify.annotations.NullMarked;
