package org.neboa.domain.internal.frameworks.neural;

import static java.util.Objects.requireNonNull;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Draws;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.nn.Cells;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.Group;
import org.neboa.domain.nn.RunningSum;

/**
 * Scores, fills and explains rows by visiting their columns one at a time with a {@link
 * RunningSum}.
 */
public final class ColumnWalk {
  /** What is done at a column. Each gives a number for each row, and the sum that goes on. */
  private enum Visit {
    /** The log-mass of a known cell, which is then seen. */
    SCORE,
    /** The same walk, giving the surprise. */
    EXPLAIN,
    /** With every known cell seen: the surprise of one, once it is taken out of the sum. */
    EXPLAIN_GIVEN_THE_REST,
    /** With every known cell seen: a draw for a blank, which is then seen. */
    DRAW,
    /** With every known cell seen: the best guess for a blank. */
    GUESS
  }

  private final ColumnEncoding layout;
  private final RunningSum network;
  private final Named<Array> parameters;
  private final Step start = this::start;
  private final Map<Visit, Map<Group, Step>> steps = new EnumMap<>(Visit.class);

  public ColumnWalk(ColumnEncoding layout, RunningSum network, Named<Array> parameters) {
    this.layout = layout;
    this.network = network;
    this.parameters = parameters;
    for (Visit visit : Visit.values()) {
      steps.put(
          visit,
          layout.groups().stream()
              .collect(
                  Collectors.toMap(
                      group -> group, group -> (p, in) -> visit(visit, group, p, in))));
    }
  }

  /** The sum of each known cell's log-mass, given the known cells before it in the order. */
  public double[] logDensities(Table rows, int[] order, Engine engine, Progress.Task task) {
    int width = layout.width();
    return Batches.collect(
        rows,
        layout::encode,
        batch -> {
          double[] cells = walk(Visit.SCORE, batch, order, Randomness.of(0), engine);
          task.advance(batch.count());
          return Array.vector(
              IntStream.range(0, batch.size())
                  .mapToDouble(r -> Arrays.stream(cells, r * width, (r + 1) * width).sum())
                  .toArray());
        });
  }

  /** Given the columns before each one, or else given all the others. */
  public Array surprises(Table rows, boolean givenTheRest, Engine engine) {
    Visit visit = givenTheRest ? Visit.EXPLAIN_GIVEN_THE_REST : Visit.EXPLAIN;
    return Batches.matrix(
        rows,
        layout::encode,
        batch ->
            Array.of(
                Shape.of(batch.size(), layout.width()),
                walk(visit, batch, natural(), Randomness.of(0), engine)));
  }

  /** Draws the blanks in this order, after all the known cells. */
  public Table draw(Table rows, int[] order, Randomness randomness, Engine engine) {
    return fill(Visit.DRAW, rows, order, randomness, engine);
  }

  /** Each blank's best guess, given the known cells alone. */
  public Table guess(Table rows, Engine engine) {
    return fill(Visit.GUESS, rows, natural(), Randomness.of(0), engine);
  }

  public int[] natural() {
    return IntStream.range(0, layout.width()).toArray();
  }

  private Table fill(Visit visit, Table rows, int[] order, Randomness randomness, Engine engine) {
    return Batches.fill(
        rows,
        layout::encode,
        batch -> {
          double[] cells = walk(visit, batch, order, randomness.branch(batch.index()), engine);
          Arrays.setAll(cells, cell -> layout.decode(cells[cell], cell % layout.width()));
          return Array.vector(cells);
        });
  }

  /** The number that the visit gives for each cell, row by row. */
  private double[] walk(
      Visit visit, Batches.Batch batch, int[] order, Randomness randomness, Engine engine) {
    int n = batch.size();
    int width = layout.width();
    boolean seesAll = visit != Visit.SCORE && visit != Visit.EXPLAIN;
    Array a =
        engine
            .run(
                parameters,
                start,
                Named.of("rows", batch.rows()).with("seen", Array.scalar(FLOAT64, seesAll ? 1 : 0)))
            .get("a");
    IntFunction<Array> encoded =
        at ->
            Array.vector(
                IntStream.range(0, n)
                    .mapToDouble(r -> batch.rows().get(2 * r * width + at))
                    .toArray());
    double[] results = new double[n * width];
    for (int column : order) {
      Group group =
          layout.groups().stream()
              .filter(candidate -> candidate.member(column) >= 0)
              .findFirst()
              .orElseThrow();
      Named<Array> outputs =
          engine.run(
              parameters,
              requireNonNull(requireNonNull(steps.get(visit)).get(group)),
              Named.of("a", a)
                  .with("member", Array.indices(group.member(column)))
                  .with("x", encoded.apply(column))
                  .with("known", encoded.apply(width + column))
                  .with("seed", randomness.branch(column).seed()));
      a = outputs.has("a") ? outputs.get("a") : a;
      for (int r = 0; r < n; r++) {
        results[r * width + column] = outputs.get("result").get(r);
      }
    }
    return results;
  }

  private Step.Result start(Named<Tensor> p, Named<Tensor> in) {
    Tensor m =
        ColumnEncoding.known(in.get("rows"))
            .times(in.get("seen"))
            .transpose()
            .cast(network.start(p).type());
    return Step.Result.of(
        "a", network.observe(p, layout, ColumnEncoding.values(in.get("rows")), m));
  }

  /** The heads work in float64, so that the far tails keep their digits. */
  private Step.Result visit(Visit visit, Group group, Named<Tensor> p, Named<Tensor> in) {
    ColumnDistribution head = group.head();
    Tensor member = in.get("member");
    Tensor known = in.get("known");
    Cells cells = group.cells(in.get("x"), member);
    Tensor own = network.terms(p, group, member, cells, known);
    Tensor a = visit == Visit.EXPLAIN_GIVEN_THE_REST ? in.get("a").minus(own) : in.get("a");
    Tensor out = network.outputs(p, a, group, member).cast(FLOAT64);
    Supplier<Step.Result> surprise =
        () ->
            Step.Result.of(
                "result",
                head.logPeak(out, cells).minus(head.logMass(out, cells)).relu().times(known));
    return switch (visit) {
      case SCORE ->
          Step.Result.of("result", head.logMass(out, cells).times(known)).and("a", a.plus(own));
      case EXPLAIN -> surprise.get().and("a", a.plus(own));
      case EXPLAIN_GIVEN_THE_REST -> surprise.get();
      case GUESS -> Step.Result.of("result", head.best(out, cells));
      case DRAW -> {
        Tensor drawn = head.draw(out, cells, new Draws(in.get("seed")));
        yield Step.Result.of("result", drawn)
            .and("a", a.plus(network.terms(p, group, member, cells.at(drawn), known.complement())));
      }
    };
  }
}
