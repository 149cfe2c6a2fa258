package org.neboa.domain.internal.families.gmm;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.Covariance;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.MatrixEntries;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.training.EmLoop;

/**
 * One iteration of EM. With weighted responsibilities r, and d a completed row less a component's
 * old mean, so that no large numbers cancel:
 *
 * <pre>
 * shift = sum r d / sum r,   mean += shift
 * covariance = sum r (d d' + the blanks' conditional covariance) / sum r - shift shift' + floor
 * </pre>
 */
final class Em implements AutoCloseable {
  private static final String PARAMETERS = "parameters/";

  /** A component with less of the rows than this keeps its place, for want of any to move it. */
  private static final double EMPTY = 1e-12;

  private final Weighted data;
  private final Covariance.Form form;
  private final double[] floors;
  private final DType type;
  private final Session session;
  private final Step moments = (none, in) -> moments(in.under(PARAMETERS), in);

  Em(Weighted data, Covariance.Form form, double minScale, Engine engine) {
    this.data = data;
    this.form = form;
    this.floors =
        IntStream.range(0, data.rows().width())
            .mapToDouble(i -> Math.pow(minScale * data.scales().scale(i), 2))
            .toArray();
    this.type = engine.precision(FLOAT64);
    this.session = engine.open(Named.none());
  }

  EmLoop.Iteration iterate(Named<Array> parameters) {
    Gaussians mixture = new Gaussians(parameters);
    int K = mixture.count;
    int D = mixture.columns;
    Named<Array> tensors = mixture.tensors().map(array -> array.cast(type)).prefixed(PARAMETERS);
    Named<double[]> sums =
        Named.of("mass", K)
            .with("first", K * D)
            .with("second", K * D * (mixture.isFull ? D : 1))
            .with("log-likelihood", 1)
            .map(double[]::new);
    Completer completer = new Completer(mixture, type);
    Batches.of(data.rows(), completer::encode)
        .map(completer::prepare)
        .forEach(
            prepared -> {
              Batches.Batch batch = prepared.batch();
              double[] weights =
                  IntStream.range(0, batch.size())
                      .mapToDouble(
                          r -> r < batch.count() ? data.weights().get(batch.first() + r) : 0)
                      .toArray();
              Named<Array> terms =
                  session.run(
                      moments,
                      tensors
                          .with(prepared.inputs())
                          .with("weights", Array.vector(weights).cast(type)));
              sums.forEach(
                  (name, sum) -> {
                    Array term = terms.get(name);
                    Arrays.setAll(sum, i -> sum[i] + term.get(i));
                  });
              addBlanks(prepared, terms.get("r"), sums.get("second"));
            });
    return new EmLoop.Iteration(
        maximise(parameters, sums), sums.get("log-likelihood")[0] / data.rows().rows(), D);
  }

  @Override
  public void close() {
    session.close();
  }

  private Step.Result moments(Named<Tensor> p, Named<Tensor> in) {
    Tensor d = Gaussians.deviations(p, in);
    Tensor joint = Gaussians.logJoint(p, in, d);
    Tensor logDensity = LogSpace.sum(joint, 0);
    // Without the floor, responsibilities go subnormal and slow the products down.
    Tensor r =
        joint
            .minus(logDensity)
            .maximum(joint.scalar(type == FLOAT32 ? -50 : -200))
            .exp()
            .times(in.get("weights"));
    Tensor asRows = r.reshape(d.extent(0), 1, d.extent(1));
    Tensor second =
        form == Covariance.Form.FULL
            ? d.times(r.reshape(d.extent(0), d.extent(1), 1)).matmul(d, true, false)
            : asRows.matmul(d.times(d));
    return Step.Result.of("r", r)
        .and("mass", r.sum(1))
        .and("first", asRows.matmul(d))
        .and("second", second)
        .and("log-likelihood", logDensity.times(in.get("weights")).sum());
  }

  private static void addBlanks(Completer.Prepared prepared, Array r, double[] second) {
    int n = prepared.batch().size();
    for (int row = 0; row < n; row++) {
      List<Gaussian.Conditional> own = prepared.conditionals().get(row);
      for (int k = 0; k < own.size(); k++) {
        own.get(k).addCovariance(r.get(k * n + row), second, k * (second.length / own.size()));
      }
    }
  }

  private Named<Array> maximise(Named<Array> old, Named<double[]> sums) {
    int D = floors.length;
    double[] mass = sums.get("mass");
    double[] second = sums.get("second");
    double[] means = old.get("means").toDoubles();
    double[] covariances = old.get("covariances").toDoubles();
    for (int component = 0; component < mass.length; component++) {
      int k = component;
      if (mass[k] < EMPTY) {
        continue;
      }
      double[] shift =
          Arrays.stream(sums.get("first"), k * D, (k + 1) * D).map(sum -> sum / mass[k]).toArray();
      IntStream.range(0, D).forEach(i -> means[k * D + i] += shift[i]);
      MatrixEntries spread =
          (i, j) ->
              second[
                          form == Covariance.Form.FULL
                              ? (k * D + Math.max(i, j)) * D + Math.min(i, j)
                              : k * D + i]
                      / mass[k]
                  - shift[i] * shift[j]
                  + (i == j ? floors[i] : 0);
      double[] own = Gmm.inForm(form, D, spread);
      System.arraycopy(own, 0, covariances, k * own.length, own.length);
    }
    double total = Arrays.stream(mass).sum();
    return Named.of("weights", Array.vector(Arrays.stream(mass).map(own -> own / total).toArray()))
        .with("means", Array.of(old.get("means").shape(), means))
        .with("covariances", Array.of(old.get("covariances").shape(), covariances));
  }
}
