package org.neboa.domain.internal.frameworks.sequence;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.neboa.api.CellDistribution;
import org.neboa.api.Conditioner;
import org.neboa.api.Fingerprints;
import org.neboa.api.FitContext;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Sequential;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/**
 * A conditional model of a row, given a state that sums up the earlier rows of its sequence:
 *
 * <pre>
 * f(x_1..x_T) = prod_t f(x_t | s_(t-1)),  s_t = after(s_(t-1), x_t)
 * </pre>
 *
 * <p>A subclass answers for rows that each carry their {@link #past}. Walking along sequences,
 * drawing them and ending them are done here.
 */
public abstract class SequenceModel implements Sequential, Conditioner {
  /** Sequences are drawn in batches that grow from the first size to the last. */
  private static final int FIRST_BATCH = 16;

  private static final int LAST_BATCH = 4096;

  private final Snapshot snapshot;
  private final Lazy<Endings> endings;

  /** Changes some rows at one position, given their indices in the table. */
  protected interface Filling {
    Table of(Table rows, int[] indices);
  }

  protected SequenceModel(Snapshot snapshot) {
    this.snapshot = snapshot;
    this.endings = Endings.later(snapshot, () -> start().length);
  }

  /** The state before a sequence's first row. */
  protected abstract double[] start();

  /** The state after each row. */
  protected abstract double[][] after(Table rows, Engine engine);

  protected abstract Scores scoreEach(Table rows, Engine engine);

  protected abstract List<CellDistribution> conditionalsOfEach(
      Table rows, int column, long seed, Engine engine);

  /** Fills the blanks by a joint draw, or else with best guesses. */
  protected abstract Table fillEach(Table rows, boolean draws, long seed, Engine engine);

  /** Draws rows that are all blank. */
  protected Table sampleEach(Table rows, long seed, Engine engine) {
    return fillEach(rows, true, seed, engine);
  }

  /** What tells rows that are about to be filled of the later rows of their sequences. */
  protected Filling lookingAhead(Table all, Engine engine) {
    return (rows, indices) -> rows;
  }

  /** Whether a drawn row lies beyond the end of the training rows' time, and so is not seen. */
  protected boolean isCensored(double[] row) {
    return false;
  }

  /** The state after each row of whole sequences. */
  protected double[][] states(Table rows, Engine engine) {
    return walk(rows, (some, indices) -> some, engine);
  }

  protected static double[] past(Table rows, int row) {
    return rows.fingerprints().past(row);
  }

  protected static Table carrying(Table rows, IntFunction<double[]> pasts) {
    return rows.with(rows.fingerprints().withPasts(pasts));
  }

  @Override
  public final Snapshot snapshot() {
    return snapshot;
  }

  /** Its snapshot, with what these sequences show of where they end. */
  public final Snapshot withEndings(Table given, int leastSubjects, FitContext context) {
    Table rows = bound(given);
    Endings learned =
        Endings.fit(rows, states(rows, context.engine()), leastSubjects, context.seed());
    return snapshot.withArrays(snapshot.arrays().with(learned.toArrays()));
  }

  @Override
  public final Table withPasts(Table given, Engine engine) {
    if (given.fingerprints().pasts().isPresent()) {
      return given;
    }
    Table rows = bound(Tables.withBlanksForMissing(given, schema()));
    double[][] states = states(rows, engine);
    double[][] pasts = new double[rows.rows()][];
    double[] start = start();
    for (int[] own : Sequences.in(rows)) {
      for (int t = 0; t < own.length; t++) {
        pasts[own[t]] = t == 0 ? start : states[own[t - 1]];
      }
    }
    return carrying(given.with(rows.fingerprints()), row -> pasts[row]);
  }

  @Override
  public final Scores score(Table rows, Engine engine) {
    return scoreEach(alone(rows, engine), engine);
  }

  @Override
  public final List<CellDistribution> conditionals(
      Table rows, int column, long seed, Engine engine) {
    return conditionalsOfEach(alone(rows, engine), column, seed, engine);
  }

  @Override
  public final boolean canFill(Table rows, Engine engine) {
    return true;
  }

  /** A fill is part of the later rows' past. Rows that carry their pasts are each filled alone. */
  @Override
  public final Table draw(Table given, long seed, Engine engine) {
    if (given.fingerprints().pasts().isPresent()) {
      return filled(alone(given, engine), true, seed, engine);
    }
    Table rows = bound(given);
    Filling ahead = lookingAhead(rows, engine);
    double[][] cells = new double[rows.rows()][];
    Randomness randomness = Randomness.of(seed).branch("fills");
    walk(
        rows,
        (some, indices) -> {
          Table drawn =
              filled(ahead.of(some, indices), true, randomness.branch(indices[0]).asLong(), engine);
          IntStream.range(0, indices.length).forEach(k -> cells[indices[k]] = drawn.row(k));
          return drawn.with(some.fingerprints());
        },
        engine);
    return Table.of(rows.schema(), cells).with(rows.fingerprints());
  }

  @Override
  public final Table guess(Table given, long seed, Engine engine) {
    Table rows = alone(given, engine);
    boolean areWhole = given.fingerprints().pasts().isEmpty();
    Table told = areWhole ? lookingAhead(rows, engine).of(rows, Vectors.range(rows.rows())) : rows;
    return filled(told, false, seed, engine).with(bound(given).fingerprints());
  }

  @Override
  public final Table sample(int count, long seed, Engine engine) {
    Table.Builder all = new Table.Builder(schema(), count);
    int[] numbers = new int[count];
    int made = 0;
    for (int size = FIRST_BATCH, first = 0;
        made < count;
        first += size, size = Math.min(LAST_BATCH, 4 * size)) {
      Growth batch = new Growth(schema(), Collections.nCopies(size, start()), new int[size], true);
      List<List<double[]>> drawn =
          batch.grow(OptionalInt.empty(), count - made, Randomness.of(seed).branch(first), engine);
      for (int i = 0; i < size; i++) {
        for (double[] row : Iterables.limit(drawn.get(i), count - made)) {
          all.add(row);
          numbers[made++] = first + i;
        }
      }
    }
    IntFunction<String> keys = row -> Integer.toString(numbers[row]);
    return all.build()
        .with(
            new Fingerprints(
                Optional.of(row -> numbers[row]),
                Map.of(),
                Optional.empty(),
                Map.of(schema().layout().sequence().get(0), keys),
                Optional.empty()));
  }

  @Override
  public final Table continued(Table given, OptionalInt more, long seed, Engine engine) {
    Refuse.when(
        more.isEmpty() && endings.get().isEndless(),
        "this model knows no lengths; say how many rows to add");
    Table rows = bound(given);
    List<int[]> all = Sequences.in(rows);
    Refuse.when(
        (double) all.size() * more.orElse(1) * rows.width() > Table.MAX_CELLS,
        "so many rows pass the limit of " + Table.MAX_CELLS + " cells");
    double[][] states = states(rows, engine);
    int[] last = Vectors.ints(all.size(), i -> all.get(i)[all.get(i).length - 1]);
    Growth batch =
        new Growth(
            rows.schema(),
            Vectors.list(last.length, i -> states[last[i]]),
            Vectors.ints(last.length, i -> all.get(i).length),
            false);
    List<List<double[]>> drawn = batch.grow(more, Integer.MAX_VALUE, Randomness.of(seed), engine);
    int[] owners =
        IntStream.range(0, last.length)
            .flatMap(i -> drawn.get(i).stream().mapToInt(row -> last[i]))
            .toArray();
    return Table.of(rows.schema(), drawn.stream().flatMap(List::stream).toArray(double[][]::new))
        .with(rows.fingerprints().select(row -> owners[row]));
  }

  /** Under the model's columns, with their pasts. */
  protected final Table alone(Table rows, Engine engine) {
    return Binding.of(schema(), withPasts(rows, engine)).requireValid().all();
  }

  /** Under the model's columns, with their keys. A cell that its column cannot hold is a blank. */
  protected final Table bound(Table given) {
    Table keyed =
        given.fingerprints().pasts().isPresent() ? given : Sequences.keyed(given, schema());
    Binding rows = Binding.ofAnyCells(schema(), keyed);
    return scoresUnseenLabels() ? rows.valid().all() : rows.known();
  }

  /** Takes all the sequences a position at a time, and gives the state after each row. */
  protected final double[][] walk(Table rows, Filling filling, Engine engine) {
    double[][] states = new double[rows.rows()][];
    double[] start = start();
    List<int[]> open = Sequences.in(rows);
    for (int position = 0; !open.isEmpty(); position++) {
      int t = position;
      List<int[]> own = open;
      int[] indices = Vectors.ints(own.size(), k -> own.get(k)[t]);
      Table some =
          carrying(rows.selectRows(indices), k -> t == 0 ? start : states[own.get(k)[t - 1]]);
      double[][] next = after(filling.of(some, indices), engine);
      IntStream.range(0, next.length).forEach(k -> states[indices[k]] = next[k]);
      open = own.stream().filter(each -> each.length > t + 1).toList();
    }
    return states;
  }

  private Table filled(Table rows, boolean draws, long seed, Engine engine) {
    int[] open = rows.rowsWithBlanks().toArray();
    if (open.length == 0) {
      return rows;
    }
    Table fills = fillEach(rows.selectRows(open), draws, seed, engine);
    return Tables.map(
        rows,
        rows.schema(),
        (r, i) ->
            Double.isNaN(rows.get(r, i))
                ? fills.get(Arrays.binarySearch(open, r), i)
                : rows.get(r, i));
  }

  /** Some sequences that are drawn side by side. */
  private final class Growth {
    private final Schema columns;
    private final double[][] states;
    private final int[] lengths;
    private final boolean areFresh;

    Growth(Schema columns, List<double[]> states, int[] lengths, boolean areFresh) {
      this.columns = columns;
      this.states = states.toArray(double[][]::new);
      this.lengths = lengths;
      this.areFresh = areFresh;
    }

    /** Each one's new rows. Those that lie past the number {@code wanted} are left unfinished. */
    List<List<double[]>> grow(OptionalInt each, int wanted, Randomness randomness, Engine engine) {
      List<List<double[]>> drawn = Vectors.list(states.length, i -> new ArrayList<>());
      int[] open = Vectors.range(states.length);
      for (int step = 0; open.length > 0 && step < each.orElse(Integer.MAX_VALUE); step++) {
        int[] own = open;
        Table blank = carrying(Table.blank(columns, own.length), k -> states[own[k]]);
        Table rows =
            sampleEach(blank, randomness.branch(step).asLong(), engine).with(blank.fingerprints());
        double[][] next = after(rows, engine);
        double[] hazards =
            each.isPresent()
                ? new double[own.length]
                : endings.get().hazards(Vectors.ints(own.length, k -> lengths[own[k]] + 1), next);
        double[] u = randomness.branch(step).branch("end").uniforms(own.length);
        BitSet goesOn = new BitSet();
        for (int k = 0; k < own.length; k++) {
          if (!(areFresh && step > 0 && isCensored(rows.row(k)))) {
            drawn.get(own[k]).add(rows.row(k));
            states[own[k]] = next[k];
            lengths[own[k]]++;
            goesOn.set(own[k], u[k] >= hazards[k]);
          }
        }
        int[] before = Vectors.starts(states.length, i -> drawn.get(i).size());
        open = goesOn.stream().filter(i -> before[i + 1] < wanted).toArray();
      }
      return drawn;
    }
  }
}
