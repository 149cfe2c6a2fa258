package org.neboa.domain.internal.families.latenttree;

import static org.neboa.api.tensor.DType.INT64;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Gradients;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.math.Vectors;

/**
 * The hidden Chow-Liu tree (Liu and Van den Broeck 2021). Each cell depends on a hidden variable of
 * H states, and those form a tree:
 *
 * <pre>
 * f(x) = sum_z prior(z_top) prod_i A_i(z_i | z_parent(i)) B_i(x_i | z_i)
 * beta_i(z) = B_i(x_i | z) prod_(children c) sum_z' A_c(z' | z) beta_c(z')
 * </pre>
 *
 * <p>A blank's B is 1. The root's parent is z_top, which has no cell. All the nodes of a level pass
 * their messages in one product. The S states of all the columns are numbered node after node.
 */
final class SumProduct implements Objective {
  /**
   * A hidden variable starts by copying its parent with this logit. The tree is then nearly a
   * mixture of H components, whose states mean the same everywhere, and learns where to loosen.
   */
  private static final double COPYING = 8;

  /** How far a state starts from the columns' frequencies, towards a random row. */
  private static final double PULL = 0.25;

  /** Separates states that would start alike. */
  private static final double NOISE = 0.2;

  /** Emission logits are held within this, so that no state is impossible. */
  private static final double LARGEST_LOGIT = 30;

  /** Log-evidence whose exponential is 0. */
  private static final double RULED_OUT = -1000;

  final Tree tree;
  private final int hidden;
  private final int width;

  /** Each node's first state, and then S. */
  private final int[] firstState;

  private final int[] nodeOfState;

  SumProduct(Tree tree, Schema schema, int hidden) {
    this.tree = tree;
    this.hidden = hidden;
    this.width = schema.width();
    this.firstState = Vectors.starts(width, i -> schema.columns().get(tree.order[i]).states());
    this.nodeOfState = new int[firstState[width]];
    for (int i = 0; i < width; i++) {
      Arrays.fill(nodeOfState, firstState[i], firstState[i + 1], i);
    }
  }

  /** The logits of the prior, of A and of B. */
  List<Parameter> parameters() {
    return List.of(
        Parameter.zeros("prior", hidden),
        new Parameter("transitions", Shape.of(width, hidden, hidden), this::firstTransitions),
        new Parameter("emissions", Shape.of(nodeOfState.length, hidden), this::firstEmissions));
  }

  /** Each node's cell as the number of its state, and a blank as S. */
  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    double[] states = new double[Shape.of(indices.length, width).size()];
    for (int cell = 0; cell < states.length; cell++) {
      double x = rows.get(indices[cell / width], tree.order[cell % width]);
      states[cell] = Double.isNaN(x) ? nodeOfState.length : firstState[cell % width] + x;
    }
    return Array.of(Shape.of(indices.length, width), states).cast(type);
  }

  @Override
  public Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
    return logDensity(p, rows).negate();
  }

  Tensor logDensity(Named<Tensor> p, Tensor rows) {
    return upward(p, logEvidence(p, rows)).get(0).logSumExp(1).reshape(rows.extent(0));
  }

  /**
   * {@code P(x_i | all the other known cells)} for every state, as {@code [n,S]}: the posterior of
   * z_i, from which the cell's own evidence is divided out.
   */
  Tensor givenTheRest(Named<Tensor> p, Tensor rows) {
    Tensor evidence = logEvidence(p, rows);
    return emitted(p, posterior(p, evidence).log().minus(evidence).softmax(1));
  }

  /** {@code P(z_i | the known cells)} as {@code [n,DH]}, column after column. */
  Tensor hiddenStates(Named<Tensor> p, Tensor rows) {
    Tensor byColumn = posterior(p, logEvidence(p, rows)).gather(indices(tree.nodes));
    return byColumn.reshape(width * hidden, rows.extent(0)).transpose();
  }

  /** Each cell's mean given each state of the root, as {@code [H,D]}. */
  Tensor meansGivenRoot(Named<Tensor> p) {
    DType type = p.get("prior").type();
    Tensor each = Tensor.oneHot(indices(Vectors.range(hidden)), hidden, type);
    Tensor evidence =
        each.complement().times(RULED_OUT).reshape(1, hidden, hidden).pad(0, 0, width - 1);
    double[] values = Vectors.of(nodeOfState.length, s -> s - firstState[nodeOfState[s]]);
    Tensor states = Tensor.constant(Array.vector(values).cast(type));
    Tensor terms = emitted(p, posterior(p, evidence)).times(states).transpose();
    return terms.scatterAdd(indices(nodeOfState), width).gather(indices(tree.nodes)).transpose();
  }

  /**
   * As {@code [D,H,n]}. The downward pass is the derivative of the upward one (Darwiche 2003):
   * {@code d log f / d log B_i(x_i | z)} is the posterior of z_i.
   */
  private Tensor posterior(Named<Tensor> p, Tensor logEvidence) {
    Tensor logF = upward(p, logEvidence).get(0).logSumExp(1).sum();
    return Gradients.of(logF, Named.of("evidence", logEvidence)).get("evidence");
  }

  /** {@code B(x | z)} as {@code [n,S]}, for one draw of z given each row's known cells. */
  Tensor givenDrawnStates(Named<Tensor> p, Tensor rows, Draws draws) {
    List<Tensor> logBeta = upward(p, logEvidence(p, rows));
    Tensor logA = p.get("transitions").logSoftmax(2);
    List<Tensor> z = new ArrayList<>(List.of(oneHotDraw(logBeta.get(0), draws)));
    for (Tree.Level level : tree.levels) {
      Tensor parents = z.get(z.size() - 1).gather(Tensor.constant(level.parents()));
      Tensor given = logA.slice(0, level.from(), level.to()).matmul(parents, true, false);
      z.add(oneHotDraw(given.plus(logBeta.get(z.size())), draws));
    }
    return emitted(p, Tensor.concat(0, z.subList(1, z.size())));
  }

  /** One column's probabilities, out of a matrix {@code [n,S]}. */
  double[] ofColumn(Array probabilities, int row, int column) {
    int node = tree.nodes[column];
    int start = row * nodeOfState.length + firstState[node];
    return Vectors.of(firstState[node + 1] - firstState[node], s -> probabilities.get(start + s));
  }

  /** {@code log f(z_top, x)} and then each level's log beta, as {@code [nodes,H,n]}. */
  private List<Tensor> upward(Named<Tensor> p, Tensor logEvidence) {
    Tensor A = p.get("transitions").softmax(2);
    List<Tensor> own = new ArrayList<>(List.of(p.get("prior").logSoftmax(0).reshape(1, hidden, 1)));
    tree.levels.forEach(level -> own.add(logEvidence.slice(0, level.from(), level.to())));
    for (int depth = tree.levels.size(); depth > 0; depth--) {
      Tree.Level level = tree.levels.get(depth - 1);
      Tensor logBeta = own.get(depth);
      Tensor shift = logBeta.max(1).stopGradient().reshape(logBeta.shape().with(1, 1));
      Tensor messages =
          A.slice(0, level.from(), level.to()).matmul(logBeta.minus(shift).exp()).log().plus(shift);
      Tensor above = own.get(depth - 1);
      Tensor received = messages.scatterAdd(Tensor.constant(level.parents()), above.extent(0));
      own.set(depth - 1, above.plus(received));
    }
    return own;
  }

  /** {@code log B} as {@code [S,H]}: a softmax over each node's states. */
  private Tensor logB(Named<Tensor> p) {
    Tensor logits = p.get("emissions").clamp(-LARGEST_LOGIT, LARGEST_LOGIT);
    Tensor nodes = indices(nodeOfState);
    return logits.minus(logits.exp().scatterAdd(nodes, width).log().gather(nodes));
  }

  /** {@code log B_i(x_i | z)} as {@code [D,H,n]}. */
  private Tensor logEvidence(Named<Tensor> p, Tensor rows) {
    Tensor states = rows.transpose().reshape(rows.shape().size()).cast(INT64);
    Tensor logs = logB(p).pad(0, 0, 1).gather(states);
    return logs.reshape(width, rows.extent(0), hidden).permute(0, 2, 1);
  }

  /** {@code sum_z weights_i(z) B_i(x | z)} as {@code [n,S]}, for weights {@code [D,H,n]}. */
  private Tensor emitted(Named<Tensor> p, Tensor weights) {
    Tensor B = logB(p).exp().reshape(nodeOfState.length, hidden, 1);
    return weights.gather(indices(nodeOfState)).times(B).sum(1).transpose();
  }

  private Tensor oneHotDraw(Tensor logits, Draws draws) {
    Tensor drawn = draws.categorical(logits, 1).cast(logits.type());
    Tensor states = Tensor.constant(Array.indices(Vectors.range(hidden)).cast(logits.type()));
    return drawn.reshape(logits.shape().with(1, 1)).equalTo(states.reshape(hidden, 1));
  }

  private double[] firstTransitions(Table unused, Randomness randomness) {
    double[] logits = randomness.normals(Shape.of(width, hidden, hidden).size());
    Arrays.setAll(
        logits, at -> NOISE * logits[at] + (at % hidden == at / hidden % hidden ? COPYING : 0));
    return logits;
  }

  private double[] firstEmissions(Table train, Randomness randomness) {
    double[] counts = Vectors.filled(nodeOfState.length, 1);
    for (int i = 0; i < width; i++) {
      int first = firstState[i];
      train.known(tree.order[i]).forEach(x -> counts[first + (int) x]++);
    }
    int[] rows = randomness.permutation(train.rows());
    double[] logits = randomness.branch("noise").normals(counts.length * hidden);
    for (int at = 0; at < logits.length; at++) {
      int state = at / hidden;
      int node = nodeOfState[state];
      double x = train.get(rows[at % hidden % rows.length], tree.order[node]);
      double pull = firstState[node] + x == state ? PULL : 0;
      logits[at] = Math.log((1 - PULL) * counts[state] / train.rows() + pull) + NOISE * logits[at];
    }
    return logits;
  }

  private static Tensor indices(int[] values) {
    return Tensor.constant(Array.indices(values));
  }
}
