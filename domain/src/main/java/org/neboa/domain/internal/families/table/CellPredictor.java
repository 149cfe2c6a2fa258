package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.Kind;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.frameworks.tabular.BestFills;
import org.neboa.domain.internal.frameworks.tabular.Predictor;
import org.neboa.domain.internal.frameworks.tabular.RowBatches;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.TableSampler;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Uniform;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.frameworks.tabular.rules.Equation;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.Vectors;

/**
 * A column's distribution in extended rows, given their other cells. For most cells it is the
 * network's own output, corrected by the column's {@link PredictionTrees}. A time, or a cell that
 * an offset ties to others, is several variables, so it comes from weighted draws.
 *
 * @param sampler draws with the network, in any order
 * @param draws how many weighted ones stand for a cell
 */
record CellPredictor(
    TableCodec codec, TableSampler sampler, Optional<TableTrees> trees, int draws) {
  /** So many distributions, of a kilobyte or two each, are kept and not worked out twice. */
  private static final int MOST_KEPT = 8192;

  /** About how many values stand for the distribution of a finely divided number. */
  private static final int USUAL_POINTS = 384;

  /** The column, with its terms, its totals and their other terms, in the order to draw them. */
  int[] tied(int column) {
    IntStream ofTotals =
        codec.totalsOf(column).stream().flatMapToInt(total -> codec.withTerms(total.column()));
    return IntStream.concat(ofTotals, codec.withTerms(column)).distinct().toArray();
  }

  /**
   * For a batch whose own cells in the column are unknown. The trees read the network's guesses of
   * the other blanks.
   */
  List<WeightedValues> of(double[][] rows, int column, long seed) {
    double[][] guessed = RowBatches.copies(rows);
    Predictor.Batch network = observing(rows);
    for (int other : BestFills.order(codec)) {
      if (other != column && treesOf(column).filter(own -> own.importance(other) > 0).isPresent()) {
        int[] open = open(rows, other);
        fill(guessed, other, open, byNetwork(network, rows, open, other, seed));
      }
    }
    return corrected(
        rows, guessed, column, byNetwork(network, rows, Vectors.range(rows.length), column, seed));
  }

  /** A batch with its best guesses. */
  List<double[]> guesses(double[][] rows, long seed) {
    double[][] guessed = RowBatches.copies(rows);
    double[][] settled = RowBatches.copies(rows);
    int[] order = BestFills.order(codec);
    Map<Integer, List<WeightedValues>> kept = new HashMap<>();
    Predictor.Batch network = observing(rows);
    IntFunction<List<WeightedValues>> byNetwork =
        i -> byNetwork(network, rows, open(rows, i), i, seed);
    for (int column : order) {
      List<WeightedValues> cells = byNetwork.apply(column);
      fill(guessed, column, open(rows, column), cells);
      if (kept.values().stream().mapToInt(List::size).sum() < MOST_KEPT) {
        kept.put(column, cells);
      }
    }
    for (int column : order) {
      int[] open = open(rows, column);
      List<WeightedValues> first =
          Objects.requireNonNullElseGet(kept.remove(column), () -> byNetwork.apply(column));
      double[][] others = RowBatches.select(guessed, open);
      fill(settled, column, open, corrected(RowBatches.select(rows, open), others, column, first));
      Arrays.stream(open).forEach(r -> guessed[r][column] = settled[r][column]);
    }
    return List.of(settled);
  }

  /** The network, once it has read a batch's known cells. One pass then serves all the blanks. */
  Predictor.Batch observing(double[][] rows) {
    Predictor.Batch network = sampler.chains().get(0).predictor().start(rows, sampler.engine());
    codec.observe(rows, network::observe);
    return network;
  }

  /** In some of a batch's rows. */
  List<WeightedValues> byNetwork(
      Predictor.Batch network, double[][] all, int[] some, int index, long seed) {
    double[][] rows = RowBatches.select(all, some);
    IntFunction<Variable.Conditional> p = network.predictLazily(codec.firstVariable(index));
    double[][] several =
        Arrays.stream(rows).filter(row -> needsDraws(index, row)).toArray(double[][]::new);
    Iterator<WeightedValues> drawn =
        several.length == 0
            ? Collections.emptyIterator()
            : sampler
                .particles(several, tied(index), draws, seed, (row, each) -> each.column(index))
                .iterator();
    return Vectors.list(
        rows.length,
        r ->
            isOneVariable(index, rows[r])
                ? within(p.apply(some[r]), codec.columns.get(index), rows[r])
                : needsDraws(index, rows[r]) ? drawn.next() : settled(index, rows[r]));
  }

  /**
   * Whether the trees could add anything in a row: no rule, equation or offset settles the cell.
   */
  boolean isFree(int index, double[] row) {
    if (!isOneVariable(index, row) || codec.allowed(index, row).isOneValue()) {
      return false;
    }
    ColumnCodec column = codec.columns.get(index);
    for (Equation each : codec.equations) {
      if (each.share() > 0.75 && each.lacksOnly(index, row)) {
        Optional<Uniform> solutions = column.solutions(each.allowed(index, row), row);
        if (solutions.filter(few -> few.high() - few.low() < 5).isPresent()) {
          return false;
        }
      }
    }
    return true;
  }

  private Optional<PredictionTrees> treesOf(int column) {
    return trees.map(all -> all.predictions().get(column)).map(Lazy::get);
  }

  /** The trees are trusted less for each cell that they need, and that is only a guess. */
  private List<WeightedValues> corrected(
      double[][] rows, double[][] guessed, int column, List<WeightedValues> network) {
    if (treesOf(column).isEmpty() || rows.length == 0) {
      return network;
    }
    PredictionTrees own = treesOf(column).get();
    double[] trust = Vectors.filled(rows.length, 1);
    double[] importances = Vectors.of(codec.schema.width(), own::importance);
    for (int r = 0; r < rows.length; r++) {
      for (int other = 0; other < importances.length; other++) {
        trust[r] -= BestFills.isOpen(codec, rows[r], other) ? importances[other] : 0;
      }
    }
    List<WeightedValues> moved =
        own.corrected(
            network, trees.orElseThrow().blend().forests().sources().observed(guessed), trust);
    IntFunction<Optional<WeightedValues>> obeying =
        r -> {
          Allowed allowed = codec.allowed(column, rows[r]);
          return allowed.isAny()
              ? Optional.of(moved.get(r))
              : moved.get(r).among(allowed::contains);
        };
    return Vectors.list(
        rows.length,
        r -> isFree(column, rows[r]) ? obeying.apply(r).orElse(network.get(r)) : network.get(r));
  }

  private int[] open(double[][] rows, int column) {
    return Vectors.where(rows.length, r -> BestFills.isOpen(codec, rows[r], column));
  }

  private void fill(double[][] rows, int column, int[] open, List<WeightedValues> cells) {
    for (int i = 0; i < open.length; i++) {
      rows[open[i]][column] = BestFills.best(codec, column, cells.get(i), rows[open[i]]);
    }
  }

  private boolean needsDraws(int index, double[] row) {
    return !isOneVariable(index, row) && !codec.allowed(index, row).isOneValue();
  }

  /** The one value that the rules leave a cell. */
  private WeightedValues settled(int index, double[] row) {
    double value = codec.columns.get(index).rounding().nearest(codec.allowed(index, row).low());
    return new WeightedValues(new double[] {value}, new double[] {1}, Kind.APPROXIMATE);
  }

  private boolean isOneVariable(int index, double[] row) {
    ColumnCodec column = codec.columns.get(index);
    for (ColumnCodec total : codec.totalsOf(index)) {
      if (!Double.isNaN(row[total.column()])) {
        return false;
      }
    }
    return column.fields().size() == 1 && !Double.isNaN(column.offset().sum(row));
  }

  /** Among the values that the rules and the training range allow, unless those leave none. */
  private WeightedValues within(Variable.Conditional p, ColumnCodec column, double[] row) {
    Allowed allowed = codec.allowed(column.column(), row);
    Allowed ruled = column.encode(allowed, row);
    Variable.Conditional own = ruled.isOneValue() ? new Uniform(ruled.low(), ruled.low()) : p;
    return points(own, column, allowed.and(column.range()), row)
        .or(() -> points(own, column, allowed, row))
        .or(() -> points(p, column, Allowed.ANY, row))
        .orElseThrow();
  }

  private static Optional<WeightedValues> points(
      Variable.Conditional p, ColumnCodec column, Allowed allowed, double[] row) {
    boolean areFew =
        column.isLabel() || column.range().width() < column.rounding().value(USUAL_POINTS);
    WeightedValues.Builder points =
        new WeightedValues.Builder(areFew ? USUAL_POINTS / 8 : USUAL_POINTS);
    DoubleUnaryOperator decoder = column.decoder(row);
    p.forEachPoint(
        column.encode(allowed, row),
        (steps, weight) -> {
          double value = decoder.applyAsDouble(steps);
          if (weight > 0 && allowed.passes(value)) {
            points.add(value, weight);
          }
        });
    return points.build(Kind.APPROXIMATE);
  }
}
