package org.neboa.domain;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.inference.chains.ChainStatistics;
import org.neboa.domain.internal.rows.Refuse;

/**
 * Random-walk Metropolis-Hastings for {@code f(x) ~ exp(-energy(x))} over real vectors, with many
 * chains at once. The step adapts during the burn-in only. Its settings are {@code burn-in}, {@code
 * samples} and {@code thinning}.
 */
public final class Metropolis {
  private static final double AIMED_ACCEPTANCE = 0.3;

  /**
   * The draws, sample by sample and within each chain by chain, and how far to trust them.
   *
   * @param rHat the largest split R-hat of any coordinate; above 1.05 the chains disagree
   * @param effectiveSampleSize the least of any coordinate
   */
  public record Result(
      Table draws,
      double acceptance,
      double rHat,
      double effectiveSampleSize,
      Optional<String> warning) {}

  private final UnaryOperator<Tensor> energy;
  private final Settings settings;
  private final Step move = this::move;

  /**
   * For points {@code x[n,D]} the energy is {@code [n]}; where it is infinite or NaN, no chain
   * goes.
   */
  public Metropolis(UnaryOperator<Tensor> energy, Settings settings) {
    this.energy = energy;
    this.settings =
        settings.validated(
            List.of(ChainStatistics.BURN_IN, ChainStatistics.SAMPLES, ChainStatistics.THINNING));
  }

  /** Runs a chain from each row of {@code starts}, which should be spread out. */
  public Result sample(Array starts, long seed, Engine engine) {
    boolean isMatrix = starts.shape().rank() == 2 && starts.shape().extent(0) >= 2;
    Refuse.when(!isMatrix, "the starts are a matrix with a row for each of at least 2 chains");
    int chains = starts.shape().extent(0);
    int D = starts.shape().extent(1);
    int burnIn = settings.get(ChainStatistics.BURN_IN);
    int samples = settings.get(ChainStatistics.SAMPLES);
    int thinning = settings.get(ChainStatistics.THINNING);
    int count = (int) Math.min(Integer.MAX_VALUE, (long) samples * chains);
    Table.Builder draws = new Table.Builder(Schema.real(D), count);
    ChainStatistics statistics = new ChainStatistics(D, chains, samples);
    DType type = engine.precision(FLOAT64);
    Randomness randomness = Randomness.of(seed).branch("metropolis");
    double step = 2.38 / Math.sqrt(D);
    double accepted = 0;
    try (Session session = engine.open(Named.of("x", starts.cast(type)))) {
      for (long t = -burnIn; t < (long) samples * thinning; t++) {
        Named<Array> in = Named.of("step", Array.scalar(type, step));
        Named<Array> moved = session.run(move, in.with("seed", randomness.branch(t).seed()));
        double share = moved.get("accepted").get(0) / chains;
        step *= t < 0 ? Math.exp(4 * (share - AIMED_ACCEPTANCE) / Math.sqrt(t + burnIn + 1.0)) : 1;
        accepted += t < 0 ? 0 : share;
        if (t >= 0 && (t + 1) % thinning == 0) {
          double[] x = moved.get("x").toDoubles();
          int sample = (int) (t / thinning);
          // Measured from a start, so that the squares lose no digits to a far centre.
          for (int cell = 0; cell < x.length; cell++) {
            statistics.add(cell % D, cell / D, sample, x[cell] - starts.get(cell % D));
          }
          for (int chain = 0; chain < chains; chain++) {
            draws.add(Arrays.copyOfRange(x, chain * D, (chain + 1) * D));
          }
        }
      }
    }
    double acceptance = accepted / samples / thinning;
    double size = statistics.effectiveSize();
    return new Result(
        draws.build(), acceptance, statistics.rHat(), size, statistics.disagreement());
  }

  private Step.Result move(Named<Tensor> state, Named<Tensor> in) {
    Tensor x = state.get("x");
    Draws draws = new Draws(in.get("seed"));
    Tensor proposed = x.plus(draws.normal(x.type(), x.shape()).times(in.get("step")));
    Tensor accepted = draws.accepts(energy.apply(x).minus(energy.apply(proposed)));
    Tensor next = accepted.reshape(x.extent(0), 1).select(proposed, x);
    return new Step.Result(
        Named.of("x", next), Named.of("x", next).with("accepted", accepted.sum()));
  }
}
