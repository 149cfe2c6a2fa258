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
record TreeInference(InferenceJob job) {
  Answer withinMemory() {
    int megabytes = job.settings.get(JunctionTree.MEMORY);
    try {
      return on(JunctionTree.within(megabytes, job.graph, job.maximised));
    } catch (JunctionTree.TooLargeException refusal) {
      throw new InputException(
          refusal.getMessage()
              + "; the method auto gives the best answer that it can, with bounds, and these can"
              + " answer too: "
              + job.otherMethods(),
          refusal);
    }
  }

  Answer on(JunctionTree tree) {
    Propagation found = new Propagation(tree, job.graph, 0);
    if (Double.isInfinite(found.logTotal())) {
      return job.impossible();
    }
    if (job.maximises()) {
      // At temperature 0, the uniforms move only the variables that are summed out.
      int[] mode = found.draw(job.randomness.uniforms(job.network.size()));
      job.assignment(variable -> mode[variable], found.logTotal());
    } else {
      job.logZ(Figure.exact(found.logTotal()));
    }
    if (job.task == Query.Task.MAR) {
      double[][] marginals = found.marginals();
      job.marginals(
          (variable, state) ->
              marginals[variable][state] / Arrays.stream(marginals[variable]).sum());
      if (job.asksJoint()) {
        double[] joint = found.posteriorOf(job.graph.potentials.size() - 1);
        job.joint(state -> joint[state]);
      }
    }
    return job.answer(Kind.EXACT, Query.Method.EXACT);
  }
}
