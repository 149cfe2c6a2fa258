package org.neboa.domain.internal.inference.networks;

import java.util.Arrays;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Kind;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.domain.internal.inference.elimination.JunctionTree;
import org.neboa.domain.internal.inference.elimination.Propagation;

/** Exact answers, from a junction tree. */
record TreeInference(PendingQuery pending) {
  Answer withinMemory() {
    int megabytes = pending.settings.get(JunctionTree.MEMORY);
    try {
      return on(JunctionTree.within(megabytes, pending.graph, pending.maximised));
    } catch (JunctionTree.TooLargeException refusal) {
      throw new InputException(
          refusal.getMessage()
              + "; the method auto gives the best answer that it can, with bounds, and these can answer too: "
              + pending.otherMethods(),
          refusal);
    }
  }

  Answer on(JunctionTree tree) {
    Propagation found = new Propagation(tree, pending.graph, 0);
    if (Double.isInfinite(found.logTotal())) {
      return pending.impossible();
    }
    if (pending.maximises()) {
      // At temperature 0, the uniforms move only the variables that are summed out.
      int[] mode = found.draw(pending.randomness.uniforms(pending.network.size()));
      pending.assignment(variable -> mode[variable], found.logTotal());
    } else {
      pending.logZ(Figure.exact(found.logTotal()));
    }
    if (pending.task == Query.Task.MAR) {
      double[][] marginals = found.marginals();
      pending.marginals(
          (variable, state) ->
              marginals[variable][state] / Arrays.stream(marginals[variable]).sum());
      if (pending.asksJoint()) {
        double[] joint = found.posteriorOf(pending.graph.potentials.size() - 1);
        pending.joint(state -> joint[state]);
      }
    }
    return pending.answer(Kind.EXACT, Query.Method.EXACT);
  }
}
