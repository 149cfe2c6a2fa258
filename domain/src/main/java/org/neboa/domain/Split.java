package org.neboa.domain;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Fingerprints;
import org.neboa.api.FitContext;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/**
 * The rows that a fit learns from, and those that tell it when to stop. A subject's rows stay on
 * one side, and so do copies of a row.
 */
public record Split(Table train, Table validation) {
  /** A large table's training rows are found from a count that is kept for each this many. */
  private static final int STRETCH = 64;

  /**
   * Holds out the share that {@link TrainingSettings#HOLDOUT} gives, unless there are validation
   * rows.
   */
  public static Split of(Table data, FitContext context, Settings settings) {
    return of(data, context, settings.get(TrainingSettings.HOLDOUT));
  }

  /**
   * Uses the context's validation rows, or holds out a random share of the data: from a large
   * table, about {@link Table#SAMPLE_ROWS} rows at most.
   */
  public static Split of(Table data, FitContext context, double share) {
    if (context.validation().isPresent()) {
      Table validation = context.validation().get().alignedTo(data.schema());
      boolean isEmpty = data.rows() == 0 || validation.rows() == 0;
      Refuse.when(isEmpty, "fitting needs at least one training row and one validation row");
      return new Split(data, validation);
    }
    int rows = data.rows();
    String few = "fitting needs at least 2 rows, so that one can be held out; the data has ";
    Refuse.when(rows < 2, few + rows);
    int most = data.isLarge() ? Table.SAMPLE_ROWS : rows - 1;
    int held = (int) Math.max(1, Math.min(most, Math.round(share * rows)));
    Randomness randomness = Randomness.of(context.seed()).branch("holdout");
    Split split =
        data.isLarge()
            ? inPlace(data, heldOutOfLarge(data, held, randomness))
            : ofGroups(Sequences.atLeast(2, data), held, randomness);
    split.announce(context);
    return split;
  }

  /** Says how many rows were held out, unless the validation rows were given. */
  void announce(FitContext context) {
    if (context.validation().isEmpty()) {
      int held = validation.rows();
      int all = held + train.rows();
      context.progress().note("Holding out %s of the %s rows for validation.".formatted(held, all));
    }
  }

  /** Holds out random groups while they fit in the number of rows wanted, or else the smallest. */
  private static Split ofGroups(Table data, int wanted, Randomness randomness) {
    List<int[]> kept = new ArrayList<>();
    List<int[]> held = new ArrayList<>();
    int room = wanted;
    for (int[] group : shuffled(RowGroups.related(data, 2), randomness)) {
      boolean fits = group.length <= room;
      (fits ? held : kept).add(group);
      room -= fits ? group.length : 0;
    }
    if (held.isEmpty()) {
      held.add(Collections.min(kept, Comparator.comparingInt(group -> group.length)));
      kept.removeAll(held);
    }
    return new Split(rowsOf(data, kept.stream()), rowsOf(data, held.stream()));
  }

  /** The rows of random subjects or, failing that, one row from each of as many stretches. */
  private static int[] heldOutOfLarge(Table data, int count, Randomness randomness) {
    long key = randomness.asLong();
    Fingerprints known = data.fingerprints();
    IntPredicate isHeld =
        row -> Math.floorMod(Fingerprints.mixed(key, known.subject(row)), data.rows()) < count;
    int withSubjects = known.subjects().isPresent() ? data.rows() : 0;
    int[] ofSubjects =
        IntStream.range(0, withSubjects).filter(isHeld).limit(2L * count + 1).toArray();
    if (ofSubjects.length > 0 && ofSubjects.length <= Math.min(2L * count, data.rows() - 1)) {
      return ofSubjects;
    }
    double[] uniforms = randomness.uniforms(count);
    int[] held = new int[count];
    for (int i = 0; i < count; i++) {
      int start = (int) ((long) i * data.rows() / count);
      int end = (int) ((i + 1L) * data.rows() / count);
      held[i] = start + (int) (uniforms[i] * (end - start));
    }
    return held;
  }

  /** Holds out some rows, which are in ascending order, and copies no other. */
  private static Split inPlace(Table data, int[] held) {
    int kept = data.rows() - held.length;
    int[] skippedBefore = new int[kept / STRETCH + 1];
    IntBinaryOperator skipped =
        (row, atLeast) -> {
          int count = atLeast;
          while (count < held.length && held[count] <= row + count) {
            count++;
          }
          return count;
        };
    for (int i = 0; i < skippedBefore.length; i++) {
      skippedBefore[i] = skipped.applyAsInt(i * STRETCH, i == 0 ? 0 : skippedBefore[i - 1]);
    }
    IntUnaryOperator place = row -> row + skipped.applyAsInt(row, skippedBefore[row / STRETCH]);
    Table.Cells cells = (row, column) -> data.get(place.applyAsInt(row), column);
    Table train = Table.computed(data.schema(), kept, cells);
    return new Split(train.with(data.fingerprints().select(place)), data.selectRows(held));
  }

  /** Splits in which every row is held out once. */
  public static List<Split> folds(Table rows, int count, long seed) {
    Table data = Sequences.atLeast(count, rows);
    List<int[]> groups =
        shuffled(RowGroups.related(data, count), Randomness.of(seed).branch("folds"));
    int[] sizes = new int[count];
    int[] foldOf = new int[groups.size()];
    Comparator<Integer> bySize = Comparator.comparingInt(fold -> sizes[fold]);
    Queue<Integer> smallest = new PriorityQueue<>(bySize.thenComparing(fold -> fold));
    IntStream.range(0, count).forEach(smallest::add);
    for (int i = 0; i < foldOf.length; i++) {
      foldOf[i] = smallest.remove();
      sizes[foldOf[i]] += groups.get(i).length;
      smallest.add(foldOf[i]);
    }
    Function<IntPredicate, Table> rowsWhere =
        test -> rowsOf(data, IntStream.range(0, foldOf.length).filter(test).mapToObj(groups::get));
    // Made when asked for, since each is a copy of the table.
    return Lists.transform(
        IntStream.range(0, count).boxed().toList(),
        k -> new Split(rowsWhere.apply(i -> foldOf[i] != k), rowsWhere.apply(i -> foldOf[i] == k)));
  }

  private static List<int[]> shuffled(List<int[]> groups, Randomness randomness) {
    return Arrays.stream(randomness.permutation(groups.size())).mapToObj(groups::get).toList();
  }

  private static Table rowsOf(Table data, Stream<int[]> groups) {
    return data.selectRows(groups.flatMapToInt(Arrays::stream).toArray());
  }

  public static void requireRows(Table data, int least, String family) {
    String needed = family + " needs at least " + Messages.count(least, "row");
    Refuse.when(data.rows() < least, needed + "; the data has " + data.rows());
  }

  /** The same change to both sides. */
  public Split map(UnaryOperator<Table> change) {
    return new Split(change.apply(train), change.apply(validation));
  }
}
