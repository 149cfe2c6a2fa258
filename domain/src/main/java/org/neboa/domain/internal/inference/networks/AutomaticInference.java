package org.neboa.domain.internal.inference.networks;

import com.google.common.primitives.Doubles;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Figure;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Setting;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;

/**
 * The best answer that some seconds allow. It is exact if that fits. Otherwise mini-buckets give an
 * upper bound and guide a search or particles. Where the particles do badly, annealing and loopy
 * propagation are tried too.
 */
final class AutomaticInference {
  private static final String SECONDS_RANGE = "above 0, up to a million";
  private static final Setting<Double> SECONDS =
      Setting.real("seconds", x -> x > 0 && x <= 1e6, SECONDS_RANGE, "about how long to take")
          .byDefault(30.0);
  static final List<Setting<?>> SETTINGS = List.of(SECONDS, JunctionTree.MEMORY);

  /** About how many entries of messages a core computes in a second, for an exact sum. */
  private static final double EXACT_RATE = 8e6;

  /** The entries of the mini-buckets' messages, for each second in hand. */
  private static final double BUCKET_RATE = 2e5;

  private static final int PILOT_PARTICLES = 256;

  /** The time is divided among about this many independent batches of particles. */
  private static final int BATCHES = 64;

  /** Or among about this many annealed chains, each of which gives just one sample. */
  private static final int CHAINS = 500;

  /** The most states that one batch holds. */
  private static final int MOST_CELLS = 1 << 24;

  /** A standard error of log Z below this is not worth more time. */
  private static final double PRECISE = 1e-3;

  /** With fewer effective samples, converged beliefs are usually nearer than their frequencies. */
  private static final double FEW_SAMPLES = 4;

  /** The bits of a clique in the exact sums that give the lower bound. */
  private static final int LOWER_BOUND_BITS = 12;

  private final InferenceJob job;
  private final Supplier<Engine> engine;
  private final Deadline deadline;
  private final double mostEntries;

  /** The best of the samples' joint states that were looked at. */
  private int[] goodStates;

  /** Those of loopy propagation, if it was tried and converged. */
  private Optional<MatrixEntries> beliefs = Optional.empty();

  AutomaticInference(InferenceJob job, Supplier<Engine> engine) {
    this.job = job;
    this.engine = engine;
    this.deadline = Deadline.in(0.95 * job.settings.get(SECONDS), job.workers, job.progress);
    this.mostEntries = JunctionTree.mostEntries(job.settings.get(JunctionTree.MEMORY));
    this.goodStates = job.graph.states();
  }

  Answer run() {
    double seconds = job.settings.get(SECONDS);
    Order order = job.order(seconds / 15 * Order.USUAL_WORK);
    double passes = job.task == Query.Task.MAR ? 2.5 : 1;
    job.diagnostic("width", order.width());
    if (order.entries() <= Math.min(mostEntries, seconds * EXACT_RATE / passes)) {
      return Inference.exact(job, new JunctionTree(job.graph, order));
    }
    String limit = Messages.number(seconds);
    job.progress.note("Exact inference does not fit, so this takes up to " + limit + " s.");
    Deadline forBuckets = deadline.after(0.25);
    double entries = Math.min(mostEntries, seconds * BUCKET_RATE);
    MiniBuckets buckets = new MiniBuckets(job.graph, order, Integer.MAX_VALUE, entries);
    buckets.tighten(Integer.MAX_VALUE, forBuckets::isAhead);
    if (Double.isInfinite(buckets.upperBound)) {
      return job.impossible();
    }
    job.diagnostic("i_bound", buckets.iBound());
    double searchable = Math.min(mostEntries, seconds * EXACT_RATE / 20);
    return job.maximises()
        ? new SearchInference(job, buckets, searchable).searched(deadline)
        : estimate(buckets);
  }

  private Answer estimate(MiniBuckets buckets) {
    double before = deadline.left();
    WeightedSamples pilot = particles(buckets, PILOT_PARTICLES, deadline.after(0.08));
    double[] logs = pilot.weights().logWeights();
    double perSecond =
        PILOT_PARTICLES * (double) logs.length / Math.max(1e-9, before - deadline.left());
    if (isPrecise(pilot)) {
      return answer(pilot, Query.Method.IMPORTANCE, buckets);
    }
    // The variance of a batch's log-weight falls in proportion to its size.
    boolean areEven = StatUtils.variance(logs) * PILOT_PARTICLES / batchSize(perSecond) < 1;
    if (!areEven) {
      if (job.task == Query.Task.MAR) {
        beliefs = new LoopyPropagation(job).converged(deadline.after(0.1), engine.get());
      }
      WeightedSamples chains = new WeightedSamples(job);
      Consumer<Deadline> anneal = annealer(chains);
      anneal.accept(deadline.after(0.1));
      if (!isBetter(pilot, chains)) {
        anneal.accept(deadline);
        return answer(chains, Query.Method.AIS, buckets);
      }
    }
    WeightedSamples particles = particles(buckets, batchSize(perSecond), deadline);
    return answer(particles, Query.Method.IMPORTANCE, buckets);
  }

  private Answer answer(WeightedSamples samples, Query.Method method, MiniBuckets buckets) {
    reportLogZ(samples, buckets.upperBound);
    double effective = samples.weights().effectiveSize();
    boolean areTooFew = effective == 0 || (effective < FEW_SAMPLES && beliefs.isPresent());
    if (job.task == Query.Task.PR || job.asksJoint() || !areTooFew) {
      return samples.answer(method);
    }
    Query.Method used = beliefs.isPresent() ? Query.Method.LOOPY : Query.Method.MINI_BUCKET;
    job.marginals(beliefs.orElseGet(buckets::marginals));
    job.warn("The samples are too few for marginals, so those are from the method " + used + ".");
    return job.answer(Kind.APPROXIMATE, used);
  }

  private void reportLogZ(WeightedSamples samples, double upper) {
    double lower = Math.min(lowerBound(), upper);
    job.diagnostic("lower_bound", lower);
    job.diagnostic("upper_bound", upper);
    Interval own = samples.interval(() -> upper);
    double low = Doubles.constrainToRange(own.low(), lower, upper);
    samples.reportLogZ(new Interval(low, Doubles.constrainToRange(own.high(), lower, upper)));
  }

  /** Both err low when they err much, so the higher wins unless the two agree. */
  private static boolean isBetter(WeightedSamples one, WeightedSamples other) {
    Figure a = one.weights().logZ();
    Figure b = other.weights().logZ();
    double errorOfA = a.stdError().orElse(0);
    double errorOfB = b.stdError().orElse(0);
    boolean agree = Math.abs(a.value() - b.value()) < 2 * Math.hypot(errorOfA, errorOfB);
    return agree ? errorOfA < errorOfB : a.value() > b.value();
  }

  private int batchSize(double perSecond) {
    double size =
        Math.min(perSecond * deadline.left() / BATCHES, (double) MOST_CELLS / job.network.size());
    return (int) Math.max(16, size);
  }

  private WeightedSamples particles(MiniBuckets buckets, int size, Deadline until) {
    WeightedSamples all = new WeightedSamples(job);
    Randomness randomness = job.randomness.branch("particles").branch(size);
    until.repeat(
        index -> new BucketSamples(buckets, size, true, randomness.branch(index)),
        batch -> {
          all.addTogether(batch.logWeights, (sample, variable) -> batch.states[variable][sample]);
          int heaviest = Vectors.argmax(batch.logWeights);
          keepIfBetter(variable -> batch.states[variable][heaviest]);
        },
        () -> isPrecise(all));
    return all;
  }

  /** Adds annealed chains to some samples, each time until a deadline. */
  private Consumer<Deadline> annealer(WeightedSamples all) {
    LongChain chain = new LongChain(job.network, job.whole);
    int levels = 1 + (int) (chain.levelsBefore(deadline) / CHAINS * job.workers.threads());
    Consumer<LongChain.End> add =
        end -> {
          all.addEach(new double[] {end.logWeight()}, (sample, variable) -> end.states()[variable]);
          keepIfBetter(variable -> end.states()[variable]);
        };
    return until -> {
      Randomness randomness = job.randomness.branch("chains").branch(all.count);
      until.repeat(index -> chain.anneal(levels, randomness.branch(index)), add, () -> false);
    };
  }

  private boolean isPrecise(WeightedSamples samples) {
    double wanted = job.task == Query.Task.MAR ? 1000 : BATCHES;
    return samples.weights().effectiveSize() >= wanted
        && samples.weights().logZ().stdError().orElseThrow() < PRECISE;
  }

  private void keepIfBetter(IntUnaryOperator sample) {
    int[] states = job.graph.states();
    job.graph.free().stream().forEach(variable -> states[variable] = sample.applyAsInt(variable));
    if (job.graph.logValue(states) >= job.graph.logValue(goodStates)) {
      goodStates = states;
    }
  }

  /** The exact sum over all but a cutset, which is held at a good joint state. */
  private double lowerBound() {
    int[] states = new Constraints(job.graph).near(goodStates, job.randomness).orElse(goodStates);
    return JunctionTree.along(Order.within(job.graph, LOWER_BOUND_BITS), job.graph, states, 1)
        .logTotal();
  }
}
