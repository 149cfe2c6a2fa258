package org.neboa.domain.internal.frameworks.forests;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.columns.Partition;
import org.neboa.domain.internal.math.Regression;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.trees.Bins;

/**
 * The features from which one target is told. They are some sources as they are, and their labels
 * once more in the order of the target's mean, so that one threshold parts the high from the low.
 *
 * @param sources each feature's; those whose labels are put in order come last
 * @param ranks for each of those, each label's feature
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Features(int[] sources, List<int[]> ranks, LinearGuess guess) {
  /** A label's mean counts the overall mean as so many more rows. */
  private static final double PRIOR_ROWS = 3;

  /** Labels are put in order by each of some targets, and the guess is of the first. */
  static Features fit(
      Sources.Cells cells, int[] given, List<double[]> targets, int[] rows, boolean guesses) {
    List<Integer> sources = new ArrayList<>(Ints.asList(given));
    List<int[]> ranks = new ArrayList<>();
    for (int source : given) {
      Partition labels = cells.partition(source);
      for (int t = 0; !labels.isOrdered() && labels.count() > 2 && t < targets.size(); t++) {
        sources.add(source);
        ranks.add(ranks(labels.count(), cells.bins(source), targets.get(t), rows));
      }
    }
    return new Features(
        Ints.toArray(sources),
        ranks,
        LinearGuess.fit(cells, guesses ? given : new int[0], targets.get(0), rows));
  }

  static Features read(Sources all, Packed.Reader in) {
    int[] sources = in.nextIndices(all.partitions.size());
    List<int[]> ranks = in.nextList(() -> in.nextIndices(Bins.MOST + 1));
    for (int i = 0; i < ranks.size(); i++) {
      in.require(
          all.partitions.get(sources[sources.length - ranks.size() + i]).count()
              == ranks.get(i).length);
    }
    LinearGuess guess = LinearGuess.read(in, all.partitions.size());
    Arrays.stream(guess.terms())
        .forEach(term -> in.require(all.partitions.get(term / 3).isOrdered()));
    return new Features(sources, ranks, guess);
  }

  void write(Packed.Writer out) {
    out.add(sources).add(ranks.size());
    ranks.forEach(out::add);
    guess.write(out);
  }

  byte[][] of(Sources.Cells cells) {
    int plain = sources.length - ranks.size();
    byte[][] features = new byte[sources.length][];
    Arrays.setAll(
        features,
        f ->
            f < plain
                ? cells.feature(sources[f])
                : ranked(cells.bins(sources[f]), ranks.get(f - plain)));
    return features;
  }

  double[] guesses(Sources.Cells cells) {
    return guess.of(cells, Vectors.range(cells.count));
  }

  private static byte[] ranked(int[] labels, int[] ofLabel) {
    byte[] feature = new byte[labels.length];
    for (int r = 0; r < labels.length; r++) {
      feature[r] = (byte) (labels[r] < 0 ? 0 : ofLabel[labels[r]]);
    }
    return feature;
  }

  private static int[] ranks(int count, int[] labels, double[] target, int[] rows) {
    double mean = Regression.mean(Vectors.at(target, rows));
    double[] sums = new double[count];
    double[] sizes = Vectors.filled(count, PRIOR_ROWS);
    for (int r : rows) {
      if (labels[r] >= 0) {
        sums[labels[r]] += target[r] - mean;
        sizes[labels[r]]++;
      }
    }
    byte[] feature = Bins.feature(Vectors.of(count, label -> sums[label] / sizes[label]));
    return Vectors.ints(count, label -> feature[label] & 0xff);
  }
}
