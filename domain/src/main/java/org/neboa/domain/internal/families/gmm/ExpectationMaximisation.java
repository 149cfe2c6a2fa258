package org.neboa.domain.internal.families.gmm;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.families.gmm.WeightedRows.Moments;
import org.neboa.domain.internal.frameworks.gaussian.Gaussian;
import org.neboa.domain.internal.frameworks.gaussian.GaussianMixture;
import org.neboa.domain.internal.frameworks.gaussian.GaussianMixture.BlankCompletion;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.Covariance.Form;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.training.EmLoop;
import org.neboa.domain.internal.training.FitRows;

/**
 * EM for a mixture of Gaussians (Dempster, Laird and Rubin 1977). A blank cell is a hidden variable
 * too: each component fills it with its conditional mean, and counts its conditional covariance.
 *
 * <p>Moments are taken of {@code d = x - means_k}, the row less the component's old mean, so that
 * no large numbers cancel.
 */
final class ExpectationMaximisation implements AutoCloseable {
  private static final String PARAMETERS = "parameters/";

  /** A component whose responsibilities sum to less than this keeps its mean and covariance. */
  private static final double EMPTY = 1e-12;

  /** Batches that run side by side keep their sums until their turn, so large ones take turns. */
  private static final int MOST_SUMS_SIDE_BY_SIDE = 50_000;

  /** A batch's sums, and the conditionals of each row's blanks under each component. */
  private record OfBatch(Named<Array> sums, List<List<Gaussian.Conditional>> blanks) {
    void addTo(Named<double[]> totals) {
      totals
          .only(sums::has)
          .forEach(
              (name, total) -> {
                Array term = sums.get(name);
                for (int i = 0; i < total.length; i++) {
                  total[i] += term.get(i);
                }
              });
      double[] second = totals.get("second");
      for (int row = 0; row < blanks.size(); row++) {
        List<Gaussian.Conditional> own = blanks.get(row);
        for (int k = 0; k < own.size(); k++) {
          double r = sums.get("r").get(k * blanks.size() + row);
          own.get(k).addCovariance(r, second, k * (second.length / own.size()));
        }
      }
    }
  }

  private final WeightedRows data;
  private final Form form;
  private final DType type;
  private final Engine engine;
  private final Session session;

  /** Complete rows that stay in the backend, each with its weight after it. */
  private final Optional<FitRows> kept;

  private final Step eStep = (state, in) -> eStepOfBatch(in.under(PARAMETERS), withRows(state, in));
  private final Step eStepByPairs = (state, in) -> eStepByPairs(withRows(state, in));

  ExpectationMaximisation(WeightedRows data, Form form, Engine engine) {
    this.data = data;
    this.form = form;
    this.type = engine.precision(FLOAT64);
    this.engine = engine;
    FitRows rows = FitRows.of("weighted", data.rows(), data::encode, engine);
    boolean isKept = rows.isKept() && type == FLOAT64 && !data.rows().hasBlanks();
    this.kept = isKept ? Optional.of(rows) : Optional.empty();
    this.session = engine.open(isKept ? rows.state() : Named.none());
  }

  /** An iteration over rows of these moments, whose {@link #eStep} sums to {@code total}. */
  static EmLoop.Iterate iteration(
      Settings settings, Moments moments, long rows, UnaryOperator<Named<Array>> total) {
    double weight = moments.weight();
    double minScale = settings.get(Gmm.MIN_SCALE);
    // A little variance on the diagonal keeps a component from collapsing onto repeated values.
    MatrixEntries floor = (i, j) -> i == j ? Math.pow(minScale * moments.scales().scale(i), 2) : 0;
    return old -> {
      Named<Array> sums = total.apply(old);
      return new EmLoop.Iteration(
          mStep(old, sums, settings.get(Covariance.FORM), floor, EMPTY * weight / (double) rows),
          sums.get("log-likelihood").get(0) / weight,
          old.get("means").shape().extent(1));
    };
  }

  /** The E-step: sums the expected statistics over the rows, in float64. */
  Named<Array> eStep(Named<Array> old) {
    GaussianMixture mixture = new GaussianMixture(old);
    Named<Array> tensors = mixture.tensors();
    Optional<PairMoments> pairs =
        type == FLOAT64 ? PairMoments.of(tensors, old.get("covariances")) : Optional.empty();
    Named<Array> parameters = tensors.map(array -> array.cast(type)).prefixed(PARAMETERS);

    BlankCompletion completion = mixture.completion(type);
    Function<Batches.Batch, OfBatch> work =
        batch -> {
          BlankCompletion.Prepared rows =
              kept.isPresent()
                  ? new BlankCompletion.Prepared(placeOf(batch, mixture), List.of())
                  : completion.prepare(batch);
          Named<Array> inputs =
              kept.isPresent()
                  ? rows.inputs()
                  : rows.inputs().with("weights", data.weightsOf(batch).cast(type));
          Named<Array> own =
              pairs.isPresent() && !inputs.has("completed")
                  ? session.run(
                      eStepByPairs, inputs.with("coefficients", pairs.get().coefficients()))
                  : session.run(eStep, parameters.with(inputs));
          return new OfBatch(own, rows.conditionals());
        };
    Batches batches =
        kept.isPresent() ? keptBatches() : Batches.of(data.rows(), completion::encode);
    boolean areSmall =
        parameters.get(PARAMETERS + "whitening").shape().size() <= MOST_SUMS_SIDE_BY_SIDE;
    int cells = mixture.count * mixture.columns;
    Named<double[]> sums =
        Named.of("mass", new double[mixture.count])
            .with("first", new double[cells])
            .with("second", new double[cells * (mixture.isFull ? mixture.columns : 1)])
            .with("log-likelihood", new double[1]);
    double[] ofPairs = new double[pairs.map(own -> own.coefficients().shape().size()).orElse(0)];
    (areSmall ? batches.on(engine) : batches)
        .map(work)
        .forEach(own -> own.addTo(sums.with("pairs", ofPairs)));
    pairs.ifPresent(own -> own.addTo(sums, ofPairs));
    return sums.map(Array::vector);
  }

  /** A batch of kept rows is sent as its range, with the centre that they are measured from. */
  private Named<Array> placeOf(Batches.Batch batch, GaussianMixture mixture) {
    return Named.of("range", Array.vector(batch.first(), batch.count()))
        .with("centre", Array.vector(Vectors.of(mixture.columns, mixture.scales::centre)));
  }

  /** The inputs, with the rows and weights that such a range stands for. */
  private Named<Tensor> withRows(Named<Tensor> state, Named<Tensor> in) {
    if (kept.isEmpty()) {
      return in;
    }
    Tensor range = in.get("range");
    Tensor place = Tensor.constant(Array.vector(Vectors.of(keptBatches().size(), r -> r)));
    Tensor isRow = range.slice(0, 1, 2).greaterThan(place);
    Tensor indices = place.times(isRow).plus(range.slice(0, 0, 1)).cast(DType.INT64);
    Tensor rows = state.get(kept.get().name()).gather(indices);
    int D = rows.extent(1) - 1;
    return in.with("rows", rows.slice(1, 0, D).minus(in.get("centre")))
        .with("weights", rows.slice(1, D, D + 1).reshape(place.shape()).times(isRow));
  }

  private Batches keptBatches() {
    return kept.orElseThrow().batches().scoredOn(engine);
  }

  /**
   * For row n of weight w, and component k:
   *
   * <pre>
   * r_kn = w_n f(x_n, k) / f(x_n)
   * mass_k = sum_n r_kn,   first_k = sum_n r_kn d_kn,   second_k = sum_n r_kn d_kn d_kn'
   * </pre>
   */
  private Step.Result eStepOfBatch(Named<Tensor> p, Named<Tensor> in) {
    Tensor w = in.get("weights");
    Tensor d = GaussianMixture.deviations(p, in);
    Tensor logJoint = GaussianMixture.logJoint(p, in, d);
    Tensor logDensity = logJoint.logSumExp(0);
    Tensor r = responsibilities(logJoint, logDensity, w);
    Tensor weighted = d.times(r.reshape(d.shape().with(1, 1)));
    Tensor second = form == Form.FULL ? weighted.matmul(d, false, true) : weighted.times(d).sum(2);
    Step.Result sums =
        Step.Result.of("mass", r.sum(1))
            .and("first", weighted.sum(2))
            .and("second", second)
            .and("log-likelihood", logDensity.times(w).sum());
    return in.has("completed") ? sums.and("r", r) : sums;
  }

  /** The same for complete rows, by {@link PairMoments}. */
  private Step.Result eStepByPairs(Named<Tensor> in) {
    Tensor products = PairMoments.products(in.get("rows"));
    Tensor logJoint = in.get("coefficients").matmul(products);
    Tensor logDensity = logJoint.logSumExp(0);
    Tensor r = responsibilities(logJoint, logDensity, in.get("weights"));
    return Step.Result.of("pairs", r.matmul(products, false, true))
        .and("log-likelihood", logDensity.times(in.get("weights")).sum());
  }

  /** Without the floor, they go subnormal and slow the products down. */
  private Tensor responsibilities(Tensor logJoint, Tensor logDensity, Tensor w) {
    return logJoint
        .minus(logDensity)
        .maximum(w.scalar(type == FLOAT32 ? -50 : -200))
        .exp()
        .times(w);
  }

  /**
   * The M-step:
   *
   * <pre>
   * weights_k = mass_k / sum mass
   * means_k += shift_k,   where shift_k = first_k / mass_k
   * covariances_k = second_k / mass_k - shift_k shift_k' + floor
   * </pre>
   */
  private static Named<Array> mStep(
      Named<Array> old, Named<Array> sums, Form form, MatrixEntries floor, double empty) {
    int D = old.get("means").shape().extent(1);
    double[] mass = sums.get("mass").toDoubles();
    double total = Arrays.stream(mass).sum();
    Array first = sums.get("first");
    Array second = sums.get("second");
    double[] means = old.get("means").toDoubles();
    double[] covariances = old.get("covariances").toDoubles();
    for (int k : Vectors.where(mass.length, k -> mass[k] >= empty)) {
      double[] shift = Vectors.of(D, i -> first.get(k * D + i) / mass[k]);
      IntStream.range(0, D).forEach(i -> means[k * D + i] += shift[i]);
      // Reading the lower triangle alone keeps rounding from making a covariance asymmetric.
      boolean isFull = form == Form.FULL;
      MatrixEntries squares =
          (i, j) -> second.get(isFull ? (k * D + Math.max(i, j)) * D + Math.min(i, j) : k * D + i);
      double[] covariance =
          form.entries(
              D, (i, j) -> squares.at(i, j) / mass[k] - shift[i] * shift[j] + floor.at(i, j));
      System.arraycopy(covariance, 0, covariances, k * covariance.length, covariance.length);
    }
    return Named.of("weights", Array.vector(Arrays.stream(mass).map(own -> own / total).toArray()))
        .with("means", Array.of(old.get("means").shape(), means))
        .with("covariances", Array.of(old.get("covariances").shape(), covariances));
  }

  @Override
  public void close() {
    session.close();
  }
}
