package org.neboa.nd4j.internal.heap;

import java.util.List;
import org.neboa.api.tensor.Graph;

/**
 * One node, or a chain of them that runs in one pass.
 *
 * @param operands what it reads from buffers
 * @param results what it leaves in buffers
 */
public record Unit(
    List<Graph.Node> nodes,
    List<Graph.Value> operands,
    List<Graph.Value> results,
    boolean isChain) {}
