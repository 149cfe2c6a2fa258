package org.neboa.domain.internal.families.kde;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Carry;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;

/** Sums over all the points' kernels, a block at a time and in log space, so no tail is cut. */
final class KernelSums {
  /** Up to this squared length of a point, a float64 product errs by less than 1e-10. */
  private static final double REACH_OF_PRODUCTS = 1e5;

  /** Above this logarithm, the terms that underflow in float64 change no digit of a sum. */
  private static final double LEAST_PLAIN_SUM = -600;

  /** Carries a batch, with the log of an empty sum for each row. */
  private static final Step START =
      (none, in) -> {
        Tensor q = in.get("q");
        Tensor sum = Tensor.filled(q.type(), Shape.of(q.extent(0)), Double.NEGATIVE_INFINITY);
        return new Step.Result(in.with("sum", sum), Named.none());
      };

  final RadialKernel kernel;
  private final Array points;
  private final Array H;
  final Scales scales;
  private final WhitenedPoints complete;

  /** Those points' blocks in one array each, for a backend that has its own memory to keep. */
  private final Lazy<Named<Array>> stacked;

  private final KernelSteps byProduct;
  private final KernelSteps byDifferences;

  /** The programs need no weights, but the engine caches them under this object's identity. */
  private final Named<Array> identity = Named.none();

  KernelSums(RadialKernel kernel, Array points, Array H) {
    this.kernel = kernel;
    this.points = points;
    this.H = H;
    int D = H.shape().extent(0);
    int n = count();
    double[] centre = Vectors.of(D, i -> Vectors.sum(n, r -> points.get(r * D + i) / n));
    double[] reach = Vectors.of(D, i -> Vectors.sum(D, k -> Math.abs(H.get(i * D + k))));
    this.scales = new Scales(centre, reach);
    this.complete = new WhitenedPoints(points, scales, H, new BitSet(), new int[0]);
    this.stacked = new Lazy<>(complete::stacked);
    this.byProduct = new KernelSteps(kernel, true);
    this.byDifferences = new KernelSteps(kernel, false);
  }

  int count() {
    return points.shape().extent(0);
  }

  /** The coordinates for rows that have the same blanks. */
  WhitenedPoints whitened(Table alike) {
    BitSet blanks = RowGroups.blanks(alike.row(0));
    return blanks.isEmpty() ? complete : new WhitenedPoints(points, scales, H, blanks, new int[0]);
  }

  double[] logDensities(Table alike, Engine engine) {
    WhitenedPoints space = whitened(alike);
    if (space.known == 0) {
      return new double[alike.rows()];
    }
    double logNormaliser =
        Math.log(count()) + space.logVolume + kernel.logIntegral(space.known, space.blanks);
    KernelSteps steps = steps(space, engine);
    // No kernel exceeds 1, so most rows need no shift, which would take a third of the time.
    double[] sums =
        steps == byProduct && kernel == RadialKernel.GAUSSIAN
            ? logSums(alike, space, steps.plainSum, batch -> Named.none(), engine)
            : Vectors.filled(alike.rows(), Double.NEGATIVE_INFINITY);
    int[] far = Vectors.where(sums.length, r -> !(sums[r] > LEAST_PLAIN_SUM));
    double[] shifted = logSums(alike.selectRows(far), space, steps.sum, b -> Named.none(), engine);
    IntStream.range(0, far.length).forEach(i -> sums[far[i]] = shifted[i]);
    return Arrays.stream(sums).map(sum -> possible(sum) - logNormaliser).toArray();
  }

  /** These rows' leave-one-out log-likelihood, less a constant, by a factor on the bandwidth. */
  DoubleUnaryOperator leaveOut(Table rows, Engine engine) {
    Map<Array, Integer> ids = new HashMap<>();
    int[] ofPoints = new int[count()];
    for (int r = 0; r < ofPoints.length; r++) {
      ofPoints[r] = ids.computeIfAbsent(Array.vector(Vectors.row(points, r)), key -> ids.size());
    }
    WhitenedPoints space = new WhitenedPoints(points, scales, H, new BitSet(), ofPoints);
    double[] ofRows = Vectors.of(rows.rows(), r -> ids.getOrDefault(Array.vector(rows.row(r)), -1));
    return factor -> {
      Function<Batches.Batch, Named<Array>> more =
          batch -> {
            double[] own = Arrays.copyOfRange(ofRows, batch.first(), batch.first() + batch.size());
            return Named.of("own", Array.vector(own)).with("factor", Array.scalar(FLOAT64, factor));
          };
      double[] sums = logSums(rows, space, steps(space, engine).sumOfOthers, more, engine);
      return Arrays.stream(sums).average().orElseThrow() - rows.width() * Math.log(factor);
    };
  }

  /**
   * For each row of a batch, a point's coordinates: their mean by the row's kernels or, given
   * randomness, one drawn by them. They are NaN if no kernel reaches the row.
   */
  double[][] pointsFor(
      Batches.Batch batch, WhitenedPoints space, Optional<Randomness> randomness, Engine engine) {
    int D = space.known + space.blanks;
    double[] keys = Vectors.filled(batch.size(), Double.NEGATIVE_INFINITY);
    double[][] found = new double[batch.size()][D];
    Step step = randomness.isPresent() ? steps(space, engine).draw : steps(space, engine).mean;
    for (int block = 0; block < space.blocks.size(); block++) {
      Array seed = randomness.orElse(Randomness.of(0)).branch(block).seed();
      Named<Array> inputs = space.blocks.get(block).with("q", batch.rows()).with("seed", seed);
      Named<Array> outputs = engine.run(identity, step, inPrecision(inputs, space, engine));
      for (int r = 0; r < keys.length; r++) {
        double key = outputs.get("key").get(r);
        double joint = randomness.isPresent() ? Math.max(key, keys[r]) : LogSpace.add(key, keys[r]);
        double share = randomness.isPresent() ? (key > keys[r] ? 1 : 0) : Math.exp(key - joint);
        for (int i = 0; i < D; i++) {
          found[r][i] += share * (outputs.get("value").get(r * D + i) - found[r][i]);
        }
        keys[r] = joint;
      }
    }
    int[] lost = Vectors.where(keys.length, r -> Double.isInfinite(possible(keys[r])));
    Arrays.stream(lost).forEach(r -> Arrays.fill(found[r], Double.NaN));
    return found;
  }

  private double[] logSums(
      Table rows,
      WhitenedPoints space,
      Step step,
      Function<Batches.Batch, Named<Array>> more,
      Engine engine) {
    DType type = engine.precision(FLOAT64);
    boolean isKept = space == complete && engine.backend().hasOwnMemory();
    Named<Array> weights = isKept ? stacked.get() : identity;
    Function<Batches.Batch, Array> work =
        batch -> {
          Named<Array> inputs =
              inPrecision(more.apply(batch).with("q", batch.rows()), space, engine);
          Function<Carry, Array> overBlocks =
              carry -> {
                for (int block = 0; block < space.blocks.size(); block++) {
                  carry.run(
                      new AddBlock(step),
                      isKept
                          ? Named.of("block", Array.indices(block))
                          : space.blocks.get(block).map(array -> array.cast(type)));
                }
                return carry.get("sum");
              };
          return engine.carrying(weights, false, START, inputs, overBlocks);
        };
    return Batches.of(rows, space.encoder(type)).scoredOn(engine).collect(work);
  }

  private Named<Array> inPrecision(Named<Array> inputs, WhitenedPoints space, Engine engine) {
    DType type = engine.precision(FLOAT64);
    return inputs
        .with("power", Array.scalar(type, kernel.power(space.blanks)))
        .map(array -> array.type().isFloat() ? array.cast(type) : array);
  }

  private KernelSteps steps(WhitenedPoints space, Engine engine) {
    boolean isAccurate = engine.precision(FLOAT64) == FLOAT64 && space.reach < REACH_OF_PRODUCTS;
    return isAccurate ? byProduct : byDifferences;
  }

  private double possible(double logSum) {
    boolean isZero = kernel != RadialKernel.GAUSSIAN && logSum < KernelSteps.IMPOSSIBLE / 2;
    return isZero ? Double.NEGATIVE_INFINITY : logSum;
  }

  /** Adds one block's {@code key} to the carried log-sum. The block is given, or else its index. */
  private record AddBlock(Step step) implements Step {
    @Override
    public Result apply(Named<Tensor> kept, Named<Tensor> in) {
      Named<Tensor> block = kept.map(all -> all.gather(in.get("block")).sum(0));
      Tensor sum = in.get("sum");
      Tensor key =
          step.apply(Named.none(), in.with(block)).outputs().get("key").reshape(sum.shape());
      Tensor shift = sum.maximum(key).maximum(key.scalar(-Float.MAX_VALUE));
      Tensor both = sum.minus(shift).exp().plus(key.minus(shift).exp()).log().plus(shift);
      return new Result(Named.of("sum", both), Named.none());
    }
  }

  /** The steps that compare a batch of rows {@code q[n,known]} with a block of training points. */
  private static final class KernelSteps {
    /** Stands for log 0. */
    static final double IMPOSSIBLE = -1e30;

    /** The log of each row's sum of kernels, as {@code key}. */
    final Step sum = (none, in) -> Step.Result.of("key", logSum(logKernels(in), in));

    /** The same without first finding the largest kernel, so the sum for a far row underflows. */
    final Step plainSum =
        (none, in) -> Step.Result.of("key", logKernels(in).exp().matmul(in.get("weights")).log());

    /** The same for a Gaussian kernel {@code factor} times as wide, without a row's duplicates. */
    final Step sumOfOthers = (none, in) -> Step.Result.of("key", logSum(withoutDuplicates(in), in));

    /** That {@code key}, and as {@code value} the mean of the points, weighted by their kernels. */
    final Step mean = (none, in) -> mean(in);

    /** As {@code value}, a Gumbel-max draw by those weights. The greatest {@code key} has it. */
    final Step draw = (none, in) -> draw(in);

    private final RadialKernel kernel;
    private final boolean byProduct;

    /** One product is much faster than differences, but loses digits far from the centre. */
    KernelSteps(RadialKernel kernel, boolean byProduct) {
      this.kernel = kernel;
      this.byProduct = byProduct;
    }

    private Tensor logKernels(Named<Tensor> in) {
      Tensor half = halfSquares(in.get("q"), in.get("points").slice(1, 0, in.get("q").extent(1)));
      if (kernel == RadialKernel.GAUSSIAN) {
        return half;
      }
      Tensor height = half.times(2).plus(1);
      Tensor logs = height.maximum(height.scalar(Float.MIN_NORMAL)).log().times(in.get("power"));
      return height.greaterThan(height.scalar(0)).select(logs, height.scalar(IMPOSSIBLE));
    }

    /** {@code -r^2 / 2} for each row and point. */
    private Tensor halfSquares(Tensor q, Tensor points) {
      if (byProduct) {
        return extended(q, true).matmul(extended(points, false), false, true);
      }
      return IntStream.range(0, q.extent(1))
          .mapToObj(
              i -> q.slice(1, i, i + 1).minus(points.slice(1, i, i + 1).reshape(points.extent(0))))
          .map(difference -> difference.times(difference))
          .reduce(Tensor::plus)
          .orElseThrow()
          .times(-0.5);
    }

    /** With two more columns, so that a product gives {@code q . p - q . q / 2 - p . p / 2}. */
    private static Tensor extended(Tensor rows, boolean lengthFirst) {
      Tensor length = rows.times(rows).sum(1).times(-0.5).reshape(rows.extent(0), 1);
      Tensor one = Tensor.filled(rows.type(), length.shape(), 1);
      return Tensor.concat(
          1, lengthFirst ? List.of(rows, length, one) : List.of(rows, one, length));
    }

    private Tensor withoutDuplicates(Named<Tensor> in) {
      Tensor factor = in.get("factor");
      Tensor isDuplicate = in.get("own").reshape(in.get("q").extent(0), 1).equalTo(in.get("ids"));
      return logKernels(in).dividedBy(factor.times(factor)).plus(isDuplicate.times(IMPOSSIBLE));
    }

    private static Tensor logSum(Tensor logs, Named<Tensor> in) {
      Tensor largest = logs.max(1);
      Tensor sum = relative(logs, largest).matmul(in.get("weights"));
      return sum.reshape(logs.extent(0)).log().plus(largest);
    }

    /** Without the floor, terms go subnormal and slow the product down. */
    private static Tensor relative(Tensor logs, Tensor largest) {
      return logs.minus(largest.reshape(logs.extent(0), 1)).maximum(logs.scalar(-60)).exp();
    }

    private Step.Result mean(Named<Tensor> in) {
      Tensor logs = logKernels(in);
      Tensor terms = relative(logs, logs.max(1));
      Tensor weights = in.get("weights");
      Tensor mean = terms.matmul(in.get("points").times(weights)).dividedBy(terms.matmul(weights));
      return Step.Result.of("key", logSum(logs, in)).and("value", mean);
    }

    private Step.Result draw(Named<Tensor> in) {
      Tensor logs = logKernels(in);
      Tensor copies = in.get("weights").complement().times(IMPOSSIBLE).reshape(logs.extent(1));
      Tensor keys =
          logs.plus(copies).plus(new Draws(in.get("seed")).gumbel(logs.type(), logs.shape()));
      return Step.Result.of("key", keys.max(1))
          .and("value", in.get("points").gather(keys.argmax(1)));
    }
  }
}
