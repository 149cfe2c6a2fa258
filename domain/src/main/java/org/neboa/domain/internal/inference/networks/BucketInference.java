package org.neboa.domain.internal.inference.networks;

import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.api.Figure;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Query;
import org.neboa.domain.internal.math.Vectors;

/** Answers from weighted mini-buckets: their own bound, or importance sampling from them. */
final class BucketInference {
  private static final Setting<Integer> I_BOUND =
      Setting.integer("i-bound", 1, 64, "the most variables in a message").byDefault(64);
  private static final Setting<Integer> MEMORY =
      Setting.integer("memory", 0, 16_000, "the most megabytes of messages").byDefault(50);
  private static final Setting<Integer> ITERATIONS =
      Setting.integer("iterations", 1, 1_000_000, "most passes of moment matching").byDefault(5);
  private static final Setting<Integer> SAMPLES =
      Setting.integer("samples", 2, 100_000_000, "weighted samples").byDefault(50_000);
  static final List<Setting<?>> SETTINGS = List.of(I_BOUND, MEMORY, ITERATIONS);
  static final List<Setting<?>> SAMPLING = List.of(SAMPLES, I_BOUND, MEMORY, ITERATIONS);

  private static final int CELLS_PER_BATCH = 1 << 20;

  private BucketInference() {}

  static Answer run(InferenceJob job) {
    Settings settings = job.settings;
    Order order = job.order(Order.USUAL_WORK / 2);
    double entries = JunctionTree.mostEntries(settings.get(MEMORY));
    MiniBuckets buckets = new MiniBuckets(job.graph, order, settings.get(I_BOUND), entries);
    buckets.tighten(settings.get(ITERATIONS), () -> !job.progress.wantsToStop());
    job.diagnostic("i_bound", buckets.iBound());
    if (Double.isInfinite(buckets.upperBound)) {
      return job.impossible();
    }
    if (job.method == Query.Method.IMPORTANCE) {
      return byImportance(job, buckets);
    }
    if (job.maximises()) {
      return new SearchInference(job, buckets, entries).decoded();
    }
    job.logZ(Figure.of(buckets.upperBound, Kind.UPPER_BOUND));
    if (job.task == Query.Task.PR) {
      return job.answer(Kind.UPPER_BOUND);
    }
    job.marginals(buckets.marginals());
    return job.answer(Kind.APPROXIMATE);
  }

  private static Answer byImportance(InferenceJob job, MiniBuckets buckets) {
    int samples = job.settings.get(SAMPLES);
    int size = Math.max(16, Math.min(2048, CELLS_PER_BATCH / job.network.size()));
    List<Integer> batches = Ints.asList(Vectors.range((samples - 1) / size + 1));
    IntFunction<BucketSamples> draw =
        b ->
            new BucketSamples(
                buckets, Math.min(size, samples - b * size), false, job.randomness.branch(b));
    WeightedSamples all = new WeightedSamples(job);
    try (Progress.Task task = job.progress.begin("Sampling", samples)) {
      for (List<Integer> together : Lists.partition(batches, job.workers.threads())) {
        for (BucketSamples batch :
            job.workers.map(together.size(), i -> draw.apply(together.get(i)))) {
          all.addEach(batch.logWeights, (sample, variable) -> batch.states[variable][sample]);
          task.advance(batch.logWeights.length);
        }
      }
    }
    job.diagnostic("upper_bound", buckets.upperBound);
    Interval sure = all.weights().intervalBelow(buckets.logTotal);
    all.reportLogZ(new Interval(sure.low(), Math.min(sure.high(), buckets.upperBound)));
    return all.answer(Query.Method.IMPORTANCE);
  }
}
