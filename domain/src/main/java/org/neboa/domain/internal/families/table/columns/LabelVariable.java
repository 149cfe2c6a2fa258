package org.neboa.domain.internal.families.table.columns;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.domain.internal.codecs.LabelPool;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.codecs.Tail;
import org.neboa.domain.internal.math.CategoricalSampler;

/**
 * A label, by its index. The index after the last stands for any label that was never seen, or was
 * withheld.
 */
final class LabelVariable implements Variable {
  /** Good and Turing count the labels seen once. This much is added, for a column that has none. */
  private static final double PRIOR_SINGLETONS = 0.01;

  private final LabelPool pool;
  private final double unseen;

  /** The labels that share that probability evenly: the withheld ones, and any new one. */
  private final double sharing;

  private final int[] rare;
  private final CategoricalSampler ofRare;

  private LabelVariable(double[] counts, double unseen, double sharing) {
    this.sharing = sharing;
    this.pool = new LabelPool(counts);
    this.unseen = unseen;
    this.rare = pool.rare();
    this.ofRare = new CategoricalSampler(Arrays.stream(rare).mapToDouble(pool::share).toArray());
  }

  /**
   * The cells may have the index after the last label, for one that was withheld. Unless it is
   * {@code open}, an unseen label gets next to no probability.
   */
  static LabelVariable of(DoubleStream known, int labels, int withheld, boolean open) {
    double[] all = new double[labels + 1];
    known.forEach(label -> all[(int) label]++);
    double[] counts = Arrays.copyOf(all, labels);
    double unseen =
        all[labels]
            + (double) Arrays.stream(counts).filter(count -> count == 1).count()
            + PRIOR_SINGLETONS;
    return new LabelVariable(
        counts,
        open ? Math.min(0.5, unseen / (Arrays.stream(all).sum() + 1)) : Tail.TRACE,
        withheld + 1);
  }

  static LabelVariable read(Packed.Reader in) {
    double[] counts = in.next();
    double[] unseen = in.next();
    return new LabelVariable(counts, unseen[0], unseen.length > 1 ? unseen[1] : 1);
  }

  @Override
  public void write(Packed.Writer out) {
    out.add(pool.counts()).add(unseen, sharing);
  }

  int labels() {
    return pool.labels();
  }

  int pooled() {
    return rare.length;
  }

  @Override
  public int tokens() {
    return pool.tokens();
  }

  @Override
  public int inputs() {
    return tokens();
  }

  @Override
  public boolean inRange(double label) {
    return label < pool.labels();
  }

  /** An unseen label reads as a rare one or, if there are none, as unknown. */
  @Override
  public void writeInputs(double label, double[] inputs, int at) {
    if (inRange(label) || rare.length > 0) {
      inputs[at + pool.token(inRange(label) ? (int) label : rare[0])] = 1;
    }
  }

  @Override
  public double[] startingLogits() {
    double[] counts = pool.tokenCounts();
    double total = Arrays.stream(counts).sum();
    return Arrays.stream(counts).map(count -> StrictMath.log(count / total)).toArray();
  }

  @Override
  public Conditional given(double[] outputs) {
    double[] ofToken = Variable.softmax(outputs, 0, tokens());
    IntToDoubleFunction probability =
        label ->
            inRange(label) ? (1 - unseen) * ofToken[pool.token(label)] * pool.share(label) : unseen;
    return new Conditional() {
      @Override
      public double logMass(double label) {
        return Math.log(inRange(label) ? probability.applyAsDouble((int) label) : unseen / sharing);
      }

      @Override
      public double mass(Allowed labels) {
        return IntStream.rangeClosed(0, pool.labels())
            .filter(labels::contains)
            .mapToDouble(probability)
            .sum();
      }

      @Override
      public double share(Allowed labels) {
        return mass(labels.and(Allowed.between(0, pool.labels() - 1))) / (1 - unseen);
      }

      @Override
      public void forEachPoint(Allowed labels, PointVisitor visitor) {
        IntStream.range(0, pool.labels())
            .filter(labels::contains)
            .forEach(label -> visitor.visit(label, probability.applyAsDouble(label)));
      }

      @Override
      public double draw(Allowed labels, DoubleSupplier uniforms) {
        if (labels.test().isEmpty() && labels.low() <= 0 && labels.high() >= pool.labels() - 1) {
          int label = pool.label(new CategoricalSampler(ofToken).pick(uniforms.getAsDouble()));
          return label >= 0 ? label : rare[ofRare.pick(uniforms.getAsDouble())];
        }
        double[] weights = new double[pool.labels()];
        Arrays.setAll(
            weights, label -> labels.contains(label) ? probability.applyAsDouble(label) : 0);
        CategoricalSampler sampler = new CategoricalSampler(weights);
        return sampler.total() > 0 ? sampler.pick(uniforms.getAsDouble()) : Double.NaN;
      }

      @Override
      public DoubleStream modes() {
        return IntStream.range(0, tokens())
            .mapToDouble(token -> pool.label(token) >= 0 ? pool.label(token) : rare[0]);
      }
    };
  }
}
