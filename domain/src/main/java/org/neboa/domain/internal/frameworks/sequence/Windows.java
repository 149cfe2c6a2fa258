package org.neboa.domain.internal.frameworks.sequence;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.RecurrentConditionals;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.ShapeCheck;

/**
 * Backpropagation through time, truncated (Williams and Peng 1990). The sequences lie end to end,
 * and are cut into windows of one length, so that one program serves all. A window starts from the
 * zero state, which each new sequence brings back.
 *
 * <p>Each step of a window has its D bits, whether it goes on from the step before, and its weight
 * in the loss. A window that starts within a sequence reads one row unscored.
 */
public record Windows(RecurrentConditionals model, int D) implements Objective {
  public static final Setting<Integer> LENGTH =
      Setting.integer("window", 2, 1000, "rows through which a gradient goes back").byDefault(32);

  /** A table with a row for each window. The mean of their losses is that of the rows. */
  public static Table of(Table rows, int length) {
    List<int[]> all = Sequences.in(rows);
    int[] stream = Ints.concat(all.toArray(int[][]::new));
    BitSet firsts = new BitSet();
    all.forEach(own -> firsts.set(own[0]));
    int D = rows.width();
    int count = Math.max(1, (stream.length - 2) / (length - 1) + 1);
    Table.Cells cells =
        (window, cell) -> {
          int t = cell / (D + 2);
          int i = cell % (D + 2);
          int at = window * (length - 1) + t;
          if (at >= stream.length) {
            return 0;
          }
          if (i < D) {
            return rows.get(stream[at], i);
          }
          if (i == D) {
            return firsts.get(stream[at]) ? 0 : 1;
          }
          return t > 0 || window == 0 ? (double) count / stream.length : 0;
        };
    return Table.computed(Schema.real(length * (D + 2)), count, cells);
  }

  /** The rows that some windows score. */
  public static Table rowsOf(Table windows, Schema schema) {
    int D = schema.width();
    int length = windows.width() / (D + 2);
    int[] scored =
        Vectors.where(
            windows.rows() * length,
            at -> windows.get(at / length, at % length * (D + 2) + D + 1) > 0);
    return Table.computed(
        schema,
        scored.length,
        (r, i) -> windows.get(scored[r] / length, scored[r] % length * (D + 2) + i));
  }

  @Override
  public Tensor loss(Named<Tensor> p, Tensor windows, Draws draws) {
    return loss(p, windows, Optional.empty());
  }

  @Override
  public Loss trainingLoss(Named<Tensor> p, Batch batch) {
    return new Loss(loss(p, batch.rows(), Optional.of(batch.draws())), Named.none());
  }

  private Tensor loss(Named<Tensor> p, Tensor windows, Optional<Draws> training) {
    int n = windows.extent(0);
    int T = windows.extent(1) / (D + 2);
    Tensor steps = windows.reshape(n, T, D + 2).permute(1, 0, 2).reshape(T * n, D + 2);
    Tensor v = steps.slice(1, 0, D);
    Tensor goesOn = steps.slice(1, D, D + 1);
    List<Tensor> states =
        new ArrayList<>(List.of(Tensor.filled(v.type(), Shape.of(n, model.stateSize()), 0)));
    for (int t = 1; t < T; t++) {
      Tensor next = model.next(p, states.get(t - 1), v.slice(0, (t - 1) * n, t * n));
      states.add(next.times(goesOn.slice(0, t * n, (t + 1) * n)));
    }
    Tensor logits =
        ShapeCheck.perCell(
            "RecurrentConditionals.logits",
            model.logits(p, Tensor.concat(0, states), v, training),
            v);
    Tensor weights = steps.slice(1, D + 1, D + 2).reshape(T * n);
    return Bernoulli.logMass(logits, v).sum(1).times(weights).reshape(T, n).sum(0).negate();
  }
}
