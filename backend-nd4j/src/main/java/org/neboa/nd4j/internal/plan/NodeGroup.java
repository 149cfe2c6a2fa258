package org.neboa.nd4j.internal.plan;

import java.util.List;
import org.neboa.api.tensor.Graph;

/**
 * One node, or a chain of elementwise nodes that runs in one pass over the data.
 *
 * @param operands the values that it reads from buffers
 * @param results the values that it writes to buffers
 */
public record NodeGroup(
    List<Graph.Node> nodes,
    List<Graph.Value> operands,
    List<Graph.Value> results,
    boolean isChain) {}
