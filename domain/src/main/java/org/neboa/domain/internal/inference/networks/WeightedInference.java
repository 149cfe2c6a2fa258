package org.neboa.domain.internal.inference.networks;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.inference.chains.ImportanceWeights;

/**
 * Log Z as the mean of importance weights, and marginals as the weighted frequencies in the
 * samples.
 */
public final class WeightedInference {
  static final Setting<Integer> SAMPLES =
      Setting.integer("samples", 2, 100_000_000, "weighted samples").byDefault(50_000);
  public static final Setting<Integer> LEVELS =
      Setting.integer("ais-levels", 1, 100_000_000, "levels between uniform states and the network")
          .byDefault(2000);
  public static final Setting<Integer> CHAINS =
      Setting.integer("ais-chains", 2, 100_000, "annealed chains").byDefault(100);
  public static final List<Setting<?>> ANNEALING = List.of(LEVELS, CHAINS);

  /** With fewer effective samples than this, the errors themselves are unreliable. */
  private static final double LEAST_EFFECTIVE_SIZE = 20;

  private static final int CELLS_PER_BATCH = 1 << 17;

  private final PendingQuery pending;
  private final FactorTensors tensors;
  private final DoubleStream.Builder logWeights = DoubleStream.builder();

  /**
   * For each state, the sums of its samples' weights and of their squares, in units of the largest
   * so far.
   */
  private final double[] sums;

  private final double[] squares;
  private double logUnit = Double.NEGATIVE_INFINITY;

  WeightedInference(PendingQuery pending) {
    this.pending = pending;
    this.tensors = new FactorTensors(pending.network);
    this.sums = new double[pending.stateCount()];
    this.squares = new double[sums.length];
  }

  Answer byAnnealing(Engine engine) {
    try (NetworkChains chains =
        new NetworkChains(
            tensors,
            pending.copies(pending.settings.get(CHAINS)),
            false,
            pending.randomness,
            engine)) {
      double[] logs =
          chains.annealed(pending.settings.get(LEVELS), pending.progress).logWeights().toDoubles();
      add(chains.states(), logs);
    }
    return answer();
  }

  /**
   * Draws the variables in turn, each from the factors in which it is the last one still undrawn.
   * In a Bayesian network that is its own table alone, which makes this likelihood weighting.
   */
  Answer byImportance(Engine engine) {
    int samples = pending.settings.get(SAMPLES);
    int batch =
        Math.min(samples, Math.max(16, Math.min(2048, CELLS_PER_BATCH / pending.network.size())));
    List<GibbsBlock> blocks = blocks();
    Step propose = (state, in) -> propose(blocks, state, new Draws(in.get("seed")));
    try (Session session =
            engine.open(tensors.tables.with(NetworkChains.clamped(pending.copies(batch))));
        Progress.Task task = pending.progress.begin("Sampling", samples)) {
      for (int first = 0; first < samples; first += batch) {
        Named<Array> drawn =
            session.run(propose, Named.of("seed", pending.randomness.branch(first).seed()));
        add(
            drawn.get("x"),
            Arrays.copyOf(FactorTensors.logs(drawn), Math.min(batch, samples - first)));
        task.advance(Math.min(batch, samples - first));
      }
    }
    return answer();
  }

  private List<GibbsBlock> blocks() {
    Network network = pending.network;
    IntPredicate isFree = variable -> Double.isNaN(pending.evidence.get(0, variable));
    BiPredicate<Integer, Integer> completes =
        (variable, factor) ->
            network.directed()
                ? factor.equals(variable)
                : Arrays.stream(network.factors().get(factor).scope())
                        .filter(isFree)
                        .max()
                        .orElse(-1)
                    == variable;
    int[] depth = new int[network.size()];
    for (int variable : network.topologicalOrder()) {
      depth[variable] =
          tensors.factorsOf(variable).stream()
              .filter(factor -> completes.test(variable, factor))
              .flatMapToInt(factor -> Arrays.stream(network.factors().get(factor).scope()))
              .filter(other -> other != variable && isFree.test(other))
              .map(other -> depth[other] + 1)
              .max()
              .orElse(0);
    }
    return FactorTensors.grouped(depth).stream()
        .map(members -> new GibbsBlock(tensors, members, completes))
        .toList();
  }

  private Step.Result propose(List<GibbsBlock> blocks, Named<Tensor> state, Draws draws) {
    Tensor x = state.get("x");
    Tensor tables = tensors.tempered(state, x.scalar(1), x.scalar(1));
    Tensor logProposal = x.scalar(0);
    for (GibbsBlock block : blocks) {
      Tensor logits = block.logits(tables, x);
      Tensor own = GibbsBlock.draw(logits, draws);
      Tensor each =
          Tensor.constant(
                  Array.indices(IntStream.range(0, logits.extent(0)).toArray()).cast(FLOAT64))
              .reshape(logits.extent(0), 1, 1);
      Tensor logProbability = logits.times(each.equalTo(own)).sum(0).minus(logits.logSumExp(0));
      logProposal = logProposal.plus(logProbability.times(block.of(state.get("free"))).sum(0));
      x = block.put(x, own, state.get("free"));
    }
    Step.Result product = tensors.product(state, x);
    return product
        .and("log", product.outputs().get("log").minus(logProposal))
        .and("x", x.transpose());
  }

  private void add(Array rows, double[] logs) {
    Arrays.stream(logs).forEach(logWeights);
    double largest = Arrays.stream(logs).reduce(logUnit, Math::max);
    if (Double.isInfinite(largest)) {
      return;
    }
    double shrink = Math.exp(logUnit - largest);
    Arrays.setAll(sums, state -> sums[state] * shrink);
    Arrays.setAll(squares, state -> squares[state] * shrink * shrink);
    logUnit = largest;
    int width = pending.network.size();
    for (int row = 0; row < logs.length; row++) {
      double weight = Math.exp(logs[row] - logUnit);
      for (int variable = 0; variable < width; variable++) {
        int state = pending.firstState[variable] + (int) rows.get(row * width + variable);
        sums[state] += weight;
        squares[state] += weight * weight;
      }
    }
  }

  private Answer answer() {
    ImportanceWeights weights = new ImportanceWeights(Array.vector(logWeights.build().toArray()));
    double effective = weights.effectiveSize();
    pending.logZ(weights.logZ());
    pending.diagnostic("effective_sample_size", effective);
    if (effective == 0) {
      pending.warn(
          "No sample had positive probability; the evidence is impossible, or too rare for this method.");
    } else if (effective < LEAST_EFFECTIVE_SIZE) {
      pending.warn(
          "A few samples hold nearly all the weight, so log Z is probably too low and the errors too small.");
    }
    if (pending.task == Query.Task.MAR) {
      if (effective == 0) {
        throw pending.nothingPossible();
      }
      marginals(effective);
    }
    return pending.answer(Kind.ESTIMATE);
  }

  /** The variance of a share p is {@code sum w^2 (indicator - p)^2 / (sum w)^2}. */
  private void marginals(double effective) {
    double total = Arrays.stream(sums, 0, pending.firstState[1]).sum();
    double totalSquares = Arrays.stream(squares, 0, pending.firstState[1]).sum();
    pending.marginals(
        (variable, state) -> Math.min(1, sums[pending.firstState[variable] + state] / total));
    pending.stdErrors(
        (variable, state) -> {
          int at = pending.firstState[variable] + state;
          double p = sums[at] / total;
          // A state that was never seen is not thereby known to be impossible.
          return Math.max(
              1 / (effective + 1),
              Math.sqrt(Math.max(0, squares[at] * (1 - 2 * p) + totalSquares * p * p)) / total);
        });
  }
}
