package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;

/**
 * A label, by its index. The index after the last stands for any label that was never seen, or was
 * withheld. Each common label has a token of its own, and the rare ones have one between them,
 * within which a label's probability follows its count.
 */
final class LabelVariable implements Variable {
  /** Good and Turing count the labels seen once. This much is added, for a column that has none. */
  private static final double PRIOR_SINGLETONS = 0.01;

  private static final int MOST_TOKENS = 250;
  private static final int LEAST_COUNT = 4;

  /** Up to this many labels are never pooled. */
  private static final int FEW = 16;

  private final double[] counts;
  private final double unseen;

  /** The labels that share that probability evenly: the withheld ones, and any new one. */
  private final double sharing;

  /** The label of each token, except the pool's, which is the last. */
  private final int[] common;

  private final int[] tokenOfLabel;
  private final int[] rare;
  private final double rareTotal;
  private final CategoricalSampler ofRare;

  private LabelVariable(double[] counts, double unseen, double sharing) {
    this.counts = counts;
    this.unseen = unseen;
    this.sharing = sharing;
    this.common =
        Vectors.greatest(
            counts, MOST_TOKENS, i -> counts.length <= FEW || counts[i] >= LEAST_COUNT);
    this.tokenOfLabel = new int[counts.length];
    Arrays.fill(tokenOfLabel, common.length);
    IntStream.range(0, common.length).forEach(token -> tokenOfLabel[common[token]] = token);
    this.rare = Vectors.where(counts.length, label -> tokenOfLabel[label] == common.length);
    this.rareTotal = Vectors.sum(rare.length, i -> smoothed(rare[i]));
    this.ofRare = new CategoricalSampler(Vectors.of(rare.length, i -> shareOfToken(rare[i])));
  }

  /**
   * The cells may have the index after the last label, for one that was withheld. Unless it is
   * {@code open}, an unseen label gets next to no probability.
   */
  static LabelVariable of(DoubleStream known, int labels, int withheld, boolean open) {
    double[] all = new double[labels + 1];
    known.forEach(label -> all[(int) label]++);
    double[] counts = Arrays.copyOf(all, labels);
    long singletons = Arrays.stream(counts).filter(count -> count == 1).count();
    double unseen =
        (all[labels] + (double) singletons + PRIOR_SINGLETONS) / (Arrays.stream(all).sum() + 1);
    return new LabelVariable(counts, open ? Math.min(0.5, unseen) : Tail.TRACE, withheld + 1);
  }

  static LabelVariable read(Packed.Reader in) {
    double[] counts = in.next();
    double[] unseen = in.next();
    return new LabelVariable(counts, unseen[0], unseen.length > 1 ? unseen[1] : 1);
  }

  @Override
  public void write(Packed.Writer out) {
    out.add(counts).add(unseen, sharing);
  }

  int labels() {
    return counts.length;
  }

  int pooled() {
    return rare.length;
  }

  @Override
  public int tokens() {
    return common.length + Math.min(1, rare.length);
  }

  @Override
  public int inputs() {
    return tokens();
  }

  @Override
  public boolean inRange(double label) {
    return label < counts.length;
  }

  /** An unseen label reads as a rare one or, if there are none, as unknown. */
  @Override
  public void writeInputs(double label, Array.Builder inputs, int at) {
    if (inRange(label) || rare.length > 0) {
      inputs.set(at + tokenOfLabel[inRange(label) ? (int) label : rare[0]], 1);
    }
  }

  @Override
  public double[] startingLogits() {
    double[] own = Vectors.of(tokens(), t -> t < common.length ? smoothed(common[t]) : rareTotal);
    double total = Arrays.stream(own).sum();
    return Arrays.stream(own).map(count -> StrictMath.log(count / total)).toArray();
  }

  @Override
  public Conditional given(double[] outputs) {
    double[] ofToken = Variable.softmax(outputs, 0, tokens());
    return new Given(
        new Partition.Odds() {
          @Override
          public double of(int label) {
            return ofToken[tokenOfLabel[label]] * shareOfToken(label);
          }

          @Override
          public double[] all() {
            double[] odds = new double[labels()];
            for (int label = 0; label < odds.length; label++) {
              odds[label] = of(label);
            }
            return odds;
          }

          @Override
          public int draw(DoubleSupplier uniforms) {
            int token = new CategoricalSampler(ofToken).pick(uniforms.getAsDouble());
            return token < common.length
                ? common[token]
                : rare[ofRare.pick(uniforms.getAsDouble())];
          }
        });
  }

  @Override
  public Partition partition(int rows) {
    double[] below = Vectors.of(labels() + 1, i -> i == 0 ? 0 : smoothed(i - 1));
    Arrays.parallelPrefix(below, Double::sum);
    return new Partition(
        Vectors.of(below.length, i -> i),
        Vectors.of(below.length, i -> below[i] / below[labels()]),
        new double[0]);
  }

  @Override
  public Conditional given(Partition bins, Partition.Odds odds) {
    return new Given(odds);
  }

  /** The probability of a label, given its token. */
  double shareOfToken(int label) {
    return tokenOfLabel[label] < common.length ? 1 : smoothed(label) / rareTotal;
  }

  private double smoothed(int label) {
    return Math.max(0.5, counts[label]);
  }

  /** From the odds of the labels that it has. */
  private final class Given implements Conditional {
    private final Partition.Odds odds;

    Given(Partition.Odds odds) {
      this.odds = odds;
    }

    @Override
    public double logMass(double label) {
      return Math.log(inRange(label) ? (1 - unseen) * odds.of((int) label) : unseen / sharing);
    }

    @Override
    public double mass(Allowed labels) {
      return (1 - unseen) * share(labels) + (labels.contains(labels()) ? unseen : 0);
    }

    @Override
    public double share(Allowed labels) {
      return StatUtils.sum(among(labels));
    }

    @Override
    public void forEachPoint(Allowed labels, PointVisitor visitor) {
      double[] weights = among(labels);
      for (int label = 0; label < weights.length; label++) {
        visitor.visit(label, weights[label]);
      }
    }

    @Override
    public double draw(Allowed labels, DoubleSupplier uniforms) {
      int free = odds.draw(uniforms);
      if (labels.contains(free)) {
        return free;
      }
      CategoricalSampler sampler = new CategoricalSampler(among(labels));
      return sampler.total() > 0 ? sampler.pick(uniforms.getAsDouble()) : Double.NaN;
    }

    @Override
    public DoubleStream modes() {
      return DoubleStream.of(Vectors.argmax(odds.all()));
    }

    /** Asked of every cell of an anomaly score, where the default's stream is too slow. */
    @Override
    public double highestLogMassNear(Allowed labels, double atLeast) {
      int best = Vectors.argmax(among(labels));
      return labels.contains(best) ? Math.max(atLeast, logMass(best)) : atLeast;
    }

    private double[] among(Allowed labels) {
      double[] weights = odds.all();
      for (int label = 0; label < weights.length && !labels.isAny(); label++) {
        weights[label] = labels.contains(label) ? weights[label] : 0;
      }
      return weights;
    }
  }
}
