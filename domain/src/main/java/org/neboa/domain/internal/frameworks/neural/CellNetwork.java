package org.neboa.domain.internal.frameworks.neural;

import java.util.Optional;
import org.neboa.api.Explainer;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Bernoulli;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.rows.Batches;

/**
 * A network together with the distributions that its outputs parameterise. Both frameworks are
 * written against this. Networks of bits implement it through a {@code Sweep}, which draws a block
 * of positions in one step, and networks of any columns through a {@link ColumnWalk}.
 */
public interface CellNetwork {
  /** Predicts each cell from the cells before it. */
  interface FixedOrder extends CellNetwork {
    /** A number for each cell that changes whenever its distribution does, as {@code [n,D]}. */
    Tensor predictions(Named<Tensor> p, Tensor rows);

    /** Each cell's log-mass given the known cells before it. */
    default Tensor logMasses(Named<Tensor> p, Tensor rows, Optional<Objective.Batch> training) {
      return logMasses(p, rows, known(rows, p.values().get(0).type()), training);
    }
  }

  /** Predicts each cell from any others. */
  interface AnyOrder extends CellNetwork {
    /** Fills each blank with its most likely value, or its mean, given the known cells alone. */
    Table guess(Named<Array> p, Table rows, Engine engine);
  }

  /** What a model saves for it besides its parameters. */
  default Named<Array> constants() {
    return Named.none();
  }

  /**
   * The rows at some indices, as the methods that take tensors read them. By default the cells are
   * whole numbers that stay as they are, and a blank is 1/2.
   */
  default Array encode(Table rows, int[] indices, DType type) {
    return rows.toArray(indices, type, Batches.BLANK);
  }

  /** Encoded rows, in the precision that these parameters will have on this engine. */
  default Batches batches(Named<Array> p, Table rows, Engine engine) {
    DType type = Parameter.precision(p, engine);
    return Batches.of(rows, (all, indices) -> encode(all, indices, type));
  }

  /** 1 for each known cell of encoded rows, as {@code [n,D]}. */
  default Tensor known(Tensor rows, DType type) {
    return Bernoulli.known(rows);
  }

  /**
   * Each cell's log-probability or log-density, as {@code [n,D]}.
   *
   * @param observed 1 for each cell that the network may read
   * @param training present in an update, when the network may add noise
   */
  Tensor logMasses(
      Named<Tensor> p, Tensor rows, Tensor observed, Optional<Objective.Batch> training);

  /** The sum of the known cells' log-masses, each given the known cells before it in the order. */
  double[] logDensities(Named<Array> p, Table rows, int[] order, Engine engine, Progress.Task task);

  /** The kind of that sum for one row. */
  default Kind kindOfScore(Table rows, int row) {
    return Kind.EXACT;
  }

  /** As {@link Explainer#surprises}. */
  Array surprises(Named<Array> p, Table rows, Engine engine);

  /** Draws the blanks in this order, given the known cells. */
  Table draw(Named<Array> p, Table rows, int[] order, Randomness randomness, Engine engine);
}
