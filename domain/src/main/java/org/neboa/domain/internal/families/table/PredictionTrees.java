package org.neboa.domain.internal.families.table;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.regression.SimpleRegression;
import org.hipparchus.util.MathArrays;
import org.neboa.api.Kind;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.frameworks.forests.Lesson;
import org.neboa.domain.internal.frameworks.forests.MeanTrees;
import org.neboa.domain.internal.frameworks.forests.Sources;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.NumberVariable;
import org.neboa.domain.internal.frameworks.tabular.columns.Partition;
import org.neboa.domain.internal.math.Vectors;

/**
 * Trees that tell one column from all the others, and so correct the network's prediction of it. A
 * number's mean, or the probability of each common label, moves towards the trees' by the share
 * that has the least squared error on validation rows.
 *
 * @param spread what stretches the network's 90% intervals, once moved, to hold 90% of those rows
 */
record PredictionTrees(ColumnCodec column, List<MeanTrees> trees, double share, double spread) {
  private static final int MOST_LABELS = 12;
  private static final double LEAST_FREQUENCY = 0.01;
  private static final double MOST_SPREAD = 4;

  /** So many rows' worth of belief that the trees and the network are equally good. */
  private static final double PRIOR_ROWS = 20;

  /** The network's distributions are those of some validation rows. */
  static PredictionTrees fit(
      Lesson lesson,
      ColumnCodec column,
      double[][] rows,
      List<WeightedValues> network,
      Randomness randomness) {
    Sources sources = lesson.sources();
    TableCodec codec = sources.codec;
    int index = column.column();
    int variable = codec.firstVariable(index);
    // What remains of a total after this column would give it away.
    int[] others =
        IntStream.range(0, codec.columns.size())
            .filter(i -> i != index && i != codec.indicator(index))
            .flatMap(i -> sources.of(i).skip(Math.abs(codec.columns.get(i).offset().sign(index))))
            .toArray();
    Partition bins = sources.partitions.get(variable);
    double[] masses = Vectors.of(bins.count(), bins::mass);
    int most = masses.length == 2 ? 1 : MOST_LABELS;
    int[] labels =
        column.isLabel()
            ? Vectors.greatest(masses, most, i -> masses[i] >= LEAST_FREQUENCY)
            : new int[] {-1};
    List<MeanTrees> trees =
        Vectors.list(
            labels.length,
            k -> MeanTrees.fit(lesson, variable, labels[k], others, randomness.branch(k)));

    Sources.Cells cells = sources.observed(rows);
    SimpleRegression errorByGap = new SimpleRegression(false);
    List<double[]> theirs = trees.stream().map(each -> means(column, each, cells)).toList();
    for (int k = 0; k < labels.length; k++) {
      int label = labels[k];
      for (int r = 0; r < rows.length; r++) {
        double own = label < 0 ? network.get(r).mean() : network.get(r).probability(label, label);
        double truth = label < 0 ? rows[r][index] : rows[r][index] == label ? 1 : 0;
        errorByGap.addData(theirs.get(k)[r] - own, truth - own);
      }
    }
    double left = 1 - errorByGap.getRSquare();
    double best = Math.max(0, Math.min(1, errorByGap.getSlope()));
    double share = best + (0.5 - best) * left * PRIOR_ROWS / (PRIOR_ROWS + rows.length);

    double[] truths = Vectors.of(rows.length, r -> rows[r][index]);
    double spread = column.isLabel() ? 1 : spread(network, truths, theirs.get(0), share);
    return new PredictionTrees(column, trees, share, spread);
  }

  /** A conformal quantile: of each row's error, over the interval's reach on that side. */
  private static double spread(
      List<WeightedValues> network, double[] truth, double[] theirs, double share) {
    IntToDoubleFunction stretch =
        r -> {
          double mean = network.get(r).mean();
          double error = truth[r] - mean - share * (theirs[r] - mean);
          double reach = network.get(r).quantile(error > 0 ? 0.95 : 0.05) - mean;
          return error * reach > 0 ? Math.min(MOST_SPREAD, error / reach) : 1;
        };
    return StatUtils.percentile(Vectors.of(truth.length, stretch), 90);
  }

  static PredictionTrees read(Sources sources, ColumnCodec column, Packed.Reader in) {
    List<MeanTrees> trees = in.nextList(() -> MeanTrees.read(sources, in));
    double[] own = in.next(2);
    int labels = column.labels();
    in.require(!trees.isEmpty() && own[0] >= 0 && own[0] <= 1 && own[1] >= 0);
    trees.forEach(each -> in.require(each.label() < labels && each.label() < 0 == (labels == 0)));
    return new PredictionTrees(column, trees, own[0], own[1]);
  }

  void write(Packed.Writer out) {
    out.add(trees.size());
    trees.forEach(each -> each.write(out));
    out.add(share, spread);
  }

  /** Another column's share of what the trees rest on. */
  double importance(int other) {
    return Vectors.sum(trees.size(), k -> trees.get(k).importances()[other]) / trees.size();
  }

  /**
   * Corrects the network's distribution in each row, as far as the trees are trusted there, from 0
   * to 1.
   */
  List<WeightedValues> corrected(
      List<WeightedValues> network, Sources.Cells cells, double[] trust) {
    List<double[]> theirs = trees.stream().map(each -> means(column, each, cells)).toList();
    boolean isLumpy =
        column.variables().get(0) instanceof NumberVariable number && number.isLumpy();
    return Vectors.list(
        trust.length,
        r ->
            column.isLabel()
                ? ofLabel(network.get(r), Vectors.of(trees.size(), k -> theirs.get(k)[r]), trust[r])
                : ofNumber(network.get(r), theirs.get(0)[r], trust[r], isLumpy));
  }

  /** The labels that have no trees share what the others leave, as the network has it. */
  private WeightedValues ofLabel(WeightedValues network, double[] theirs, double trust) {
    double[] own = network.probabilities(column.labels());
    double[] byTrees = own.clone();
    for (MeanTrees each : trees) {
      byTrees[each.label()] = 0;
    }
    double rest = StatUtils.sum(byTrees);
    double scale =
        Math.max(own.length == 2 ? 1 - theirs[0] : rest, 0) / Math.max(Double.MIN_NORMAL, rest);
    MathArrays.scaleInPlace(scale, byTrees);
    for (int k = 0; k < theirs.length; k++) {
      byTrees[trees.get(k).label()] = theirs[k];
    }
    double weight = share * trust / StatUtils.sum(byTrees);
    for (int label = 0; label < own.length; label++) {
      own[label] = (1 - share * trust) * own[label] + weight * byTrees[label];
    }
    return WeightedValues.ofStates(own, Kind.APPROXIMATE);
  }

  /** Values that have a mass of their own stay where they are, and only their weights change. */
  private WeightedValues ofNumber(
      WeightedValues network, double theirs, double trust, boolean isLumpy) {
    double mean = network.mean();
    double wanted = mean + share * (1 + trust) / 2 * (theirs - mean);
    double scale = 1 + trust * trust * (spread - 1);
    return isLumpy
        ? network.tilted(wanted).tilted(wanted).tilted(wanted)
        : network.moved(
            x -> column.clamped(column.rounding().nearest(wanted + scale * (x - mean))));
  }

  private static double[] means(ColumnCodec column, MeanTrees trees, Sources.Cells cells) {
    double[] means = trees.means(cells);
    return column.isLabel()
        ? means
        : Vectors.of(means.length, r -> column.clamped(column.decode(means[r], cells.row(r))));
  }
}
