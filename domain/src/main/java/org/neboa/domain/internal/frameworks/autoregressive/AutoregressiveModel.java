package org.neboa.domain.internal.frameworks.autoregressive;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.neboa.api.Autoregressive;
import org.neboa.api.BitProbabilities;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Imputer;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.TrainedModel;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.frameworks.neural.CellNetwork;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;
import org.neboa.domain.internal.rows.RowStep;

/**
 * {@code log f(x) = sum_i log f(x_i | x_1..x_(i-1))}, exactly. Blanks that come last in the order
 * sum out to 1 and can be drawn. Any others are filled by importance resampling: each blank is
 * drawn given the earlier cells, and the row is weighted by its known cells' conditionals.
 */
public class AutoregressiveModel extends TrainedModel
    implements Autoregressive, Imputer, Conditioning.Chooser {
  private static final int DRAWS_TO_FIND_A_LABEL = 63;
  private static final int DRAWS_TO_FIND_A_MEAN = 255;

  /** Weighted draws for each row that has a known cell after a blank. */
  private static final int CANDIDATES = 256;

  private final CellNetwork.FixedOrder network;
  private final int[] order;
  private final RowStep logMasses;

  /** So many of the first positions are given, and not modelled. */
  private final int inputs;

  private final RowStep givenInputs = RowStep.of(this::givenInputs);

  /** The order is kept beside the network's constants. */
  public AutoregressiveModel(
      Snapshot saved, CellNetwork.FixedOrder network, List<Parameter> parameters) {
    super(saved, parameters, network.constants().with(Ordering.toArrays(Ordering.restore(saved))));
    this.network = network;
    this.order = Ordering.restore(saved);
    this.inputs = saved.schema().inputs().length;
    this.logMasses = RowStep.of((p, rows) -> network.logMasses(p, rows, Optional.empty()));
  }

  @Override
  public Objective objective() {
    return new AutoregressiveLoss(snapshot().family(), network, inputs);
  }

  @Override
  public int[] order() {
    return order.clone();
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = inOrder(given);
    int[] inTurn = Vectors.range(order.length);
    double[] logs =
        inputs == 0
            ? network.logDensities(parameters(), rows, inTurn, engine, new Progress.Task() {})
            : network
                .batches(parameters(), rows, engine)
                .scoredOn(engine)
                .collect(givenInputs.with(parameters(), engine));
    return new Scores(logs, row -> network.kindOfScore(rows, row), Interval.NONE);
  }

  @Override
  public Array surprises(Table rows, Engine engine) {
    Array all = network.surprises(parameters(), inOrder(rows), engine);
    int D = order.length;
    return byColumn(
        inputs == 0
            ? all
            : Vectors.matrix(rows.rows(), D, (r, i) -> i < inputs ? 0 : all.get(r * D + i)));
  }

  private Tensor givenInputs(Named<Tensor> p, Tensor rows) {
    Tensor terms = network.logMasses(p, rows, Optional.empty());
    Tensor known = network.known(rows, terms.type()).select(terms, terms.scalar(0));
    return known.slice(1, inputs, order.length).cast(DType.FLOAT64).sum(1);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    Choice any = (candidates, row, randomness) -> candidates.resampled(1, randomness).row(0);
    return fill(rows, seed, engine, easy -> drawInTurn(easy, seed, engine), any);
  }

  /** Blank rows have their blanks last, so {@link #fill} need not copy them to find that out. */
  @Override
  public Table sample(int count, long seed, Engine engine) {
    Inputs.refuseSample(schema());
    return drawInTurn(Table.blank(schema(), count), seed, engine);
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {

    boolean allLabels = schema().columns().stream().allMatch(Column::hasStates);
    int draws = allLabels ? DRAWS_TO_FIND_A_LABEL : DRAWS_TO_FIND_A_MEAN;
    Choice best = (candidates, row, randomness) -> Guesses.from(candidates, row);
    return fill(
        rows, seed, engine, easy -> Guesses.byDrawing(this, easy, draws, seed, engine), best);
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    if (!rows.hasBlanks()) {
      return true;
    }
    Table ordered = rows.alignedTo(schema()).selectColumns(order);
    return Inputs.areKnown(ordered)
        && ordered.rowsWithBlanks().allMatch(row -> hasBlanksLast(ordered, row));
  }

  @Override
  public boolean canFill(Table rows, Engine engine) {
    return inputs == 0 || Inputs.areKnown(rows.alignedTo(schema()));
  }

  @Override
  public Conditioning conditioning(Engine engine) {
    return Conditioning.byWeighting(this, this::drawWeighted, engine);
  }

  /** Each row filled once, and weighted by the density of its known cells. */
  private Particles drawWeighted(Table given, long seed, Engine engine) {
    Table rows = given.alignedTo(schema());
    Table drawn = drawInTurn(rows, seed, engine);
    Array terms =
        network
            .batches(parameters(), drawn.selectColumns(order), engine)
            .matrix(logMasses.with(parameters(), engine));
    double[] logWeights = new double[rows.rows()];
    for (int cell = 0; cell < terms.shape().size(); cell++) {
      int r = cell / order.length;
      int position = cell % order.length;
      logWeights[r] +=
          position < inputs || Double.isNaN(rows.get(r, order[position])) ? 0 : terms.get(cell);
    }
    return Particles.drawn(drawn, logWeights, Kind.ESTIMATE);
  }

  /** Fills a row from weighted draws of it. */
  private interface Choice {
    double[] of(Particles candidates, double[] row, Randomness randomness);
  }

  /** Fills together the rows whose blanks come last, and each other row from its own candidates. */
  private Table fill(
      Table given, long seed, Engine engine, UnaryOperator<Table> withBlanksLast, Choice choice) {
    Table rows = given.alignedTo(schema());
    Inputs.requireKnown(rows, BlanksException.Task.FILL);
    Table ordered = rows.selectColumns(order);
    int[] groups = Vectors.ints(rows.rows(), r -> hasBlanksLast(ordered, r) ? -1 : r);
    if (Arrays.stream(groups).allMatch(group -> group < 0)) {
      return withBlanksLast.apply(rows);
    }
    BiFunction<Integer, Table, Table> byCandidates =
        (r, own) -> {
          Randomness random = Randomness.of(seed).branch("candidates").branch(r);
          Particles all =
              drawWeighted(RowGroups.repeated(own, 0, CANDIDATES), random.asLong(), engine);
          return Table.of(schema(), new double[][] {choice.of(all, own.row(0), random)});
        };
    return RowGroups.map(
        rows, groups, (r, own) -> r < 0 ? withBlanksLast.apply(own) : byCandidates.apply(r, own));
  }

  /** Draws each blank given the earlier cells alone. */
  private Table drawInTurn(Table rows, long seed, Engine engine) {
    Randomness randomness = Randomness.of(seed).branch("sample");
    int[] inTurn = Vectors.range(order.length);
    Table drawn = network.draw(parameters(), rows.selectColumns(order), inTurn, randomness, engine);
    return drawn.selectColumns(Ordering.positions(order));
  }

  /** The rows with their columns in the model's order, in which blanks must come last. */
  final Table inOrder(Table rows) {
    Table ordered = rows.alignedTo(schema()).selectColumns(order);
    Inputs.requireKnown(ordered, BlanksException.Task.SCORE);
    for (int row : ordered.rowsWithBlanks().toArray()) {
      if (!hasBlanksLast(ordered, row)) {
        Column first = ordered.schema().columns().get(ordered.firstBlank(row).orElseThrow());
        String limit = " takes blanks only after every known cell in its order";
        throw new BlanksException(
            BlanksException.Task.SCORE, row, first, snapshot().family() + limit);
      }
    }
    return ordered;
  }

  /** A matrix with an entry for each position, put back in the columns' own order. */
  final Array byColumn(Array byPosition) {
    int[] positions = Ordering.positions(order);
    int D = order.length;
    return Vectors.matrix(
        byPosition.shape().extent(0), D, (r, i) -> byPosition.get(r * D + positions[i]));
  }

  private static boolean hasBlanksLast(Table ordered, int row) {
    int first = ordered.firstBlank(row).orElse(ordered.width());
    for (int i = first; i < ordered.width(); i++) {
      if (!Double.isNaN(ordered.get(row, i))) {
        return false;
      }
    }
    return true;
  }

  /** A model of bits can also give each one's probability. */
  public static final class OfBits extends AutoregressiveModel implements BitProbabilities {
    private final FixedOrderBits bits;

    public OfBits(Snapshot snapshot, FixedOrderBits bits, List<Parameter> parameters) {
      super(snapshot, bits, parameters);
      this.bits = bits;
    }

    @Override
    public Array probabilities(Table rows, Engine engine) {
      BlanksException.refuseAny(
          rows, BlanksException.Task.SCORE, "conditionals need complete rows");
      return byColumn(bits.probabilities(parameters(), inOrder(rows), engine));
    }
  }
}
