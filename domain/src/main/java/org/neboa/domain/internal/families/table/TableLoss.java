package org.neboa.domain.internal.families.table;

import com.google.common.collect.MapMaker;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.Objective;
import org.neboa.domain.internal.distributions.RoundedLogisticMixture;
import org.neboa.domain.internal.frameworks.autoregressive.Ordering;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.NormalScores;
import org.neboa.domain.internal.frameworks.tabular.columns.NumberVariable;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.math.Vectors;

/**
 * The orderless loss: observe some of a row's variables, and predict the others. Each row is of one
 * of three sorts:
 *
 * <ul>
 *   <li>It observes a prefix of the order that scores and samples use, with extra weight on the
 *       variable that comes next.
 *   <li>It hides only a few variables, as predictions and fills do.
 *   <li>It observes a subset of any size, as conditions do.
 * </ul>
 */
final class TableLoss implements Objective {
  private static final double PREFIX_SHARE = 0.4;
  private static final double FEW_HIDDEN_SHARE = 0.4;

  /** The chance that such a row hides each variable. */
  private static final double FEW = 0.2;

  /**
   * A row that hides one variable in r weighs each by the root of this times r. The unbiased weight
   * is r, but it lets a few rows decide an update.
   */
  private static final double TYPICAL_RATIO = 2.5;

  /** The share of a prefix's weight that the next variable has to itself. */
  private static final double NEXT_WEIGHT = 0.3;

  /** The share of rows that may hide inputs too, so that blanks among those can be filled. */
  private static final double INPUTS_HIDDEN = 0.05;

  /** A table's encoded rows are kept if they have at most this many numbers. */
  private static final int MOST_KEPT = 16_000_000;

  private final TableCodec codec;
  private final TableNetwork network;
  private final int V;
  private final int F;
  private final int M;

  /** How many variables are a conditional model's inputs. They come first in the order. */
  private final int inputs;

  /** Each variable's place in the order. */
  private final int[] positions;

  /** The normal scores would take a fifth of each epoch, so rows are encoded only once. */
  private final Map<Table, float[][]> kept = new MapMaker().weakKeys().makeMap();

  TableLoss(TableNetwork network) {
    this.codec = network.codec;
    this.network = network;
    this.V = codec.variables.size();
    this.F = network.firstInput[V];
    this.M = network.numbers.length;
    this.inputs = codec.inputVariables();
    this.positions = Ordering.positions(codec.variablesOf(codec.ownOrder));
  }

  @Override
  public boolean isRandom() {
    return true;
  }

  @Override
  public Array encode(Table rows, int[] indices, DType type) {
    int width = F + V + 4 * M;
    Shape shape = Shape.of(indices.length, width);
    if (type != DType.FLOAT32 || (long) rows.rows() * width > MOST_KEPT) {
      Array.Builder batch = new Array.Builder(type, shape);
      for (int r = 0; r < indices.length; r++) {
        encode(rows.row(indices[r]), batch, r * width);
      }
      return batch.build();
    }
    float[][] known = kept.computeIfAbsent(rows, table -> new float[table.rows()][]);
    float[] batch = new float[shape.size()];
    for (int r = 0; r < indices.length; r++) {
      if (known[indices[r]] == null) {
        Array.Builder one = new Array.Builder(type, Shape.of(width));
        encode(rows.row(indices[r]), one, 0);
        known[indices[r]] = one.build().toFloats();
      }
      System.arraycopy(known[indices[r]], 0, batch, r * width, width);
    }
    return Array.of(shape, batch);
  }

  /**
   * The F inputs; a 1 for each known variable; and the low ends, high ends, log-widths and marginal
   * log-masses of the numbers' intervals.
   */
  private void encode(double[] row, Array.Builder encoded, int at) {
    double[] values = codec.encode(codec.extended(row));
    for (int v = 0, number = 0; v < V; v++) {
      Variable variable = codec.variables.get(v);
      if (!Double.isNaN(values[v]) && variable.inRange(values[v])) {
        encoded.set(at + F + v, 1);
        variable.writeInputs(values[v], encoded, at + network.firstInput[v]);
        if (variable instanceof NumberVariable numeric) {
          NormalScores.Cell cell = numeric.cell(values[v]);
          int first = at + F + V + number;
          encoded.set(first, cell.low());
          encoded.set(first + M, cell.high());
          encoded.set(first + 2 * M, Math.log(cell.width()));
          encoded.set(first + 3 * M, Math.log(cell.mass()));
        }
      }
      number += variable instanceof NumberVariable ? 1 : 0;
    }
  }

  @Override
  public Tensor loss(Named<Tensor> p, Tensor rows, Draws draws) {
    return loss(p, rows, draws, Optional.empty());
  }

  @Override
  public Loss trainingLoss(Named<Tensor> p, Batch batch) {
    return new Loss(loss(p, batch.rows(), batch.draws(), Optional.of(batch.draws())), Named.none());
  }

  private Tensor loss(Named<Tensor> p, Tensor rows, Draws draws, Optional<Draws> training) {
    Shape perRow = Shape.of(rows.extent(0), 1);
    Tensor known = rows.slice(1, F, F + V);
    Tensor position = Tensor.constant(Array.indices(positions).cast(rows.type()));
    Tensor given =
        inputs == 0
            ? rows.scalar(0)
            : draws
                .uniform(rows.type(), perRow)
                .greaterThan(rows.scalar(INPUTS_HIDDEN))
                .times(inputs);
    Tensor next = draws.uniform(rows.type(), perRow).times(given.negate().plus(V)).plus(given);
    Tensor prefix = next.greaterThan(position.plus(1));
    Tensor isNext = next.greaterThan(position).minus(prefix);
    Tensor sort = draws.uniform(rows.type(), perRow);
    Tensor isPrefix = rows.scalar(PREFIX_SHARE).greaterThan(sort);
    Tensor hidesFew = sort.greaterThan(rows.scalar(1 - FEW_HIDDEN_SHARE));
    Tensor most = draws.uniform(rows.type(), known.shape()).greaterThan(rows.scalar(FEW));
    Tensor observed =
        isPrefix
            .select(prefix, hidesFew.select(most, draws.properSubset(known)))
            .maximum(given.greaterThan(position))
            .times(known);
    Tensor hidden = known.minus(observed);
    Tensor ratio = known.sum(1).dividedBy(hidden.sum(1).clamp(1, V)).reshape(perRow);
    Tensor onNext = isPrefix.times(NEXT_WEIGHT);
    Tensor weights =
        hidden
            .times(hidesFew.select(rows.scalar(1 / FEW), ratio.times(TYPICAL_RATIO).sqrt()))
            .times(onNext.complement())
            .plus(isNext.times(known).times(onNext.times(V)));
    return logMasses(p, rows, observed, training).times(weights).sum(1).negate();
  }

  /**
   * Each variable's log-probability given the observed ones, as {@code [n,V]}, leaving out the
   * tails and the pools.
   */
  Tensor logMasses(Named<Tensor> p, Tensor rows, Tensor observed, Optional<Draws> training) {
    Tensor columns = rows.transpose();
    Tensor mask = observed.transpose().gather(indices(owners(network.firstInput))).transpose();
    Tensor sums = network.first.apply(p, rows.slice(1, 0, F).times(mask));
    Tensor outputs = network.outputs(p, sums, training);
    int T = network.firstToken[V];
    int[] owners = owners(network.firstToken);
    IntPredicate isOther =
        t -> t + 1 == network.firstToken[owners[t] + 1] && network.shiftOf(owners[t]) >= 0;
    Tensor odds =
        outputs.slice(0, 0, T).clamp(-Variable.LARGEST_LOGIT, Variable.LARGEST_LOGIT).exp();
    int[] inputOfToken =
        Vectors.ints(T, t -> network.firstInput[owners[t]] + t - network.firstToken[owners[t]]);
    int[] isPlain = Vectors.ints(T, t -> isOther.test(t) ? 0 : 1);
    Tensor plain = Tensor.constant(Array.indices(isPlain).cast(rows.type())).reshape(T, 1);
    Tensor isOwn = columns.gather(indices(inputOfToken)).times(plain);
    // An unknown variable's term has no weight, but must be finite.
    Tensor own =
        odds.times(isOwn)
            .scatterAdd(indices(owners), V)
            .plus(columns.slice(0, F, F + V).complement());
    Tensor logTotal = odds.scatterAdd(indices(owners), V).log();
    if (M == 0) {
      return own.log().minus(logTotal).transpose();
    }
    // Masses are taken relative to the marginal's, which may be too small for float32.
    IntFunction<Tensor> ofCells =
        part -> columns.slice(0, F + V + part * M, F + V + (part + 1) * M);
    Tensor relative =
        logMixture(outputs.slice(0, T, outputs.extent(0)), network.shifts(sums), ofCells)
            .minus(ofCells.apply(3));
    Tensor viaOther =
        odds.gather(indices(Vectors.where(T, isOther))).times(relative.clamp(-45, 45).exp());
    Tensor logMarginal = ofCells.apply(3).scatterAdd(indices(network.numbers), V);
    return own.times(logMarginal.negate().exp())
        .plus(viaOther.scatterAdd(indices(network.numbers), V))
        .log()
        .plus(logMarginal)
        .minus(logTotal)
        .transpose();
  }

  /** The log of each number's mixture's mass on its interval, as {@code [M,n]}. */
  private Tensor logMixture(Tensor outputs, Tensor shifts, IntFunction<Tensor> ofCells) {
    int K = network.components;
    int cells = shifts.shape().size();
    Tensor out = outputs.reshape(3 * K, cells);
    IntFunction<Tensor> flat = part -> ofCells.apply(part).reshape(cells);
    Tensor logits = out.slice(0, 0, K);
    Tensor means = out.slice(0, K, 2 * K).plus(shifts.reshape(cells));
    Tensor scales =
        out.slice(0, 2 * K, 3 * K)
            .clamp(-30, NumberVariable.LARGEST_LOG_SCALE)
            .exp()
            .plus(Math.exp(NumberVariable.LOG_FLOOR));
    Tensor logMasses =
        RoundedLogisticMixture.logGap(flat.apply(2).minus(scales.log()))
            .minus(means.minus(flat.apply(1)).dividedBy(scales).softplus())
            .minus(flat.apply(0).minus(means).dividedBy(scales).softplus());
    return logits.plus(logMasses).logSumExp(0).minus(logits.logSumExp(0)).reshape(shifts.shape());
  }

  /** For each input or token, its variable. */
  private int[] owners(int[] starts) {
    return IntStream.range(0, V)
        .flatMap(owner -> IntStream.range(starts[owner], starts[owner + 1]).map(unit -> owner))
        .toArray();
  }

  private static Tensor indices(int[] values) {
    return Tensor.constant(Array.indices(values));
  }
}
