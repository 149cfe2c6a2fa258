package org.neboa.domain.internal.frameworks.tabular;

import com.google.common.collect.Sets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Column;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * A user's rows as a codec's extended rows, and their densities whatever is blank in them.
 *
 * @param unknown the columns whose blanks are not to be taken as evidence
 */
public record TableRows(TableCodec codec, HugeTerms huge, Set<String> unknown) {
  public TableRows(TableCodec codec) {
    this(codec, new HugeTerms(codec), Set.of());
  }

  public TableRows withUnknown(Set<String> columns) {
    return new TableRows(codec, huge, Sets.union(unknown, columns).immutableCopy());
  }

  public Set<String> informativeBlanks() {
    return IntStream.range(0, codec.schema.width())
        .filter(this::expectsBlanks)
        .mapToObj(i -> codec.schema.columns().get(i).name())
        .collect(Collectors.toSet());
  }

  /** The rows under the codec's columns, with any unseen labels after its own. */
  private Table aligned(Table rows) {
    return Binding.of(codec.schema, rows).requireValid().all();
  }

  /** For scoring. A blank is known to be one, unless its column is unknown. */
  public double[][] extended(Table given) {
    return extended(aligned(given), column -> true);
  }

  /** Fills blanks. Each is taken to hide a value, unless a rule says that there is none. */
  public Table filled(Table given, UnaryOperator<double[][]> fill) {
    Table aligned = aligned(given);
    double[][] rows = extended(aligned, column -> false);
    for (double[] row : rows) {
      for (int i = 0; i < codec.schema.width(); i++) {
        if (Double.isNaN(row[i]) && codec.indicator(i) >= 0) {
          row[codec.indicator(i)] =
              codec.isInput(i) || codec.isNotApplicable(codec.indicator(i), row) ? 1 : 0;
        }
      }
    }
    return withFills(aligned, fill.apply(huge.solvable(rows)));
  }

  /** Draws all but the inputs, whose blanks are evidence. */
  Table sampledFor(Table given, UnaryOperator<double[][]> draw) {
    Table aligned = aligned(given);
    return withFills(aligned, draw.apply(huge.solvable(extended(aligned, codec::isInput))));
  }

  /** For predicting a column. The other blanks are evidence, unless they are drawn with it. */
  public double[][] toPredict(Table given, int column, int[] drawn) {
    double[][] rows = extended(aligned(given), i -> true);
    Arrays.stream(rows).forEach(row -> row[column] = Double.NaN);
    for (int indicator : Arrays.stream(drawn).map(codec::indicator).filter(i -> i >= 0).toArray()) {
      Arrays.stream(rows).forEach(row -> row[indicator] = 0);
    }
    return huge.solvable(rows);
  }

  /** Given the indicators that are known. The others are summed out. */
  public double[] logDensities(double[][] rows, Chain chain, Engine engine, Progress.Task task) {
    if (unknown.isEmpty()) {
      return RowBatches.numbers(rows, engine, task, new Scorer(codec, chain, engine)::logDensities);
    }
    BlankPatterns patterns = patterns(rows);
    int length = chain.order().length - Inputs.outputs(codec.schema).length;
    Chain indicators = new Chain(chain.predictor(), Arrays.copyOf(chain.order(), length));
    double[] joint = patterns.logSums(logJoints(patterns, chain, engine));
    double[] given = patterns.logSums(logJoints(patterns, indicators, engine));
    return Vectors.of(rows.length, r -> joint[r] - given[r]);
  }

  /** Each row's distribution of a cell, with the indicators that are unknown summed out. */
  public List<CellDistribution> summed(
      double[][] rows,
      Function<double[][], List<WeightedValues>> cells,
      Chain chain,
      Engine engine) {
    if (unknown.isEmpty()) {
      return List.copyOf(cells.apply(rows));
    }
    BlankPatterns patterns = patterns(rows);
    return patterns.mixed(cells.apply(patterns.variants), logJoints(patterns, chain, engine));
  }

  /** A score is exact unless a blank had to be summed out. */
  public Kind kindOfScore(double[] row) {
    for (int i = 0; i < codec.schema.width(); i++) {
      if (Double.isNaN(row[i])
          ? !expectsBlanks(i)
          : Double.isNaN(codec.columns.get(i).offset().sum(row))) {
        return Kind.APPROXIMATE;
      }
    }
    return Kind.EXACT;
  }

  /** A blank input stays blank, since the model has no distribution of it. */
  private Table withFills(Table rows, double[][] fills) {
    return RowGroups.edited(
        rows,
        (row, r) ->
            Arrays.setAll(
                row, i -> Double.isNaN(row[i]) && !codec.isInput(i) ? fills[r][i] : row[i]));
  }

  private boolean expectsBlanks(int column) {
    return codec.indicator(column) >= 0
        && !unknown.contains(codec.schema.columns().get(column).name());
  }

  /** The indicators that rules tie to other columns matter most. */
  private BlankPatterns patterns(double[][] rows) {
    return new BlankPatterns(
        rows,
        IntStream.range(codec.schema.width(), codec.columns.size())
            .boxed()
            .sorted(
                Comparator.comparing(
                    i -> codec.rules.stream().noneMatch(rule -> rule.columns().contains(i))))
            .mapToInt(i -> i)
            .toArray());
  }

  private double[] logJoints(BlankPatterns patterns, Chain chain, Engine engine) {
    Scorer scorer = new Scorer(codec, chain, engine);
    return RowBatches.numbers(patterns.variants, engine, new Progress.Task() {}, scorer::logJoints);
  }

  /** Every unseen label of a column becomes the index after its last label. */
  private double[][] extended(Table rows, IntPredicate staysBlank) {
    double[][] extended = new double[rows.rows()][];
    int[] states = codec.schema.columns().stream().mapToInt(Column::states).toArray();
    IntPredicate isEvidence = staysBlank.and(this::expectsBlanks);
    for (int r = 0; r < extended.length; r++) {
      double[] row = rows.row(r);
      for (int i = 0; i < row.length; i++) {
        row[i] = states[i] > 0 ? Vectors.clamp(row[i], 0, states[i]) : huge.clamped(i, row[i]);
      }
      extended[r] = codec.extended(row, isEvidence);
    }
    return extended;
  }
}
