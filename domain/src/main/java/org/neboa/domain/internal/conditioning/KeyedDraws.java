package org.neboa.domain.internal.conditioning;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Sequential;
import org.neboa.api.Table;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Philox;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;

/**
 * Makes a row's random draws depend on the seed and the row's number, and on no other row. Row
 * numbers fall into fixed blocks, each with a seed of its own. A model always works on a whole
 * block, and the wanted rows are cut out, so this holds for any family. The first blocks are short,
 * to keep a request for a few rows quick.
 */
public final class KeyedDraws {
  private static final int FIRST_BLOCK = 16;
  private static final int BATCH = 256;
  private static final int LONGEST_BLOCK = 4096;

  /** A wide table has shorter blocks, of at most this many labels. */
  private static final int MOST_CELLS = 1 << 22;

  /** A number counts as this many labels. */
  private static final int NUMBER_WEIGHT = 16;

  /** The rows from {@code start} up to {@code end}. */
  private record Block(long start, long end) {
    /** The one that holds a row, if all have this size. */
    static Block around(long row, long size) {
      return new Block(row - row % size, row - row % size + size);
    }

    int size() {
      return (int) (end - start);
    }

    /** The first block has the seed itself. */
    long seed(long seed) {
      return start == 0 ? seed : new Philox(seed, start).bits(0);
    }
  }

  /** A model whose best guesses in a row depend on no other row, and so need no blocks. */
  public interface GuessesEachRowAlone {}

  private KeyedDraws() {}

  /** Parts of a sample that start at multiples of this waste no draws. */
  public static int longestBlock(Schema schema) {
    long weight =
        schema.columns().stream().mapToLong(column -> column.hasStates() ? 1 : NUMBER_WEIGHT).sum();
    return (int) Math.min(LONGEST_BLOCK, Long.highestOneBit(Math.max(1, MOST_CELLS / weight)));
  }

  /** The rows from {@code rowsBefore} on, of the endless sample that a seed gives. */
  public static Table sample(Model model, int count, long seed, long rowsBefore, Engine engine) {
    if (count <= 0) {
      return model.sample(count, seed, engine);
    }
    if (model instanceof Sequential) {
      // Where a sequence starts depends on all those before it.
      Refuse.when(
          rowsBefore + count > Table.MAX_CELLS, "the rows before cannot number " + rowsBefore);
      Table all = model.sample((int) rowsBefore + count, seed, engine);
      return all.selectRows(IntStream.range((int) rowsBefore, all.rows()).toArray());
    }
    int longest = longestBlock(model.schema());
    int chains = model.sampleChains();
    if (chains == 0) {
      Function<Block, Table> whole = block -> model.sample(block.size(), block.seed(seed), engine);
      return cut(count, rowsBefore, row -> blockOf(row, longest), all -> all.stream().map(whole));
    }
    // A chain's rows come one after another, so a block need only be drawn as far as it is wanted.
    long size = (long) chains * Math.max(2, longest / chains);
    Function<Block, Table> begun =
        block -> {
          long wanted = Math.min(size, rowsBefore + count - block.start);
          return model.sample((int) Math.max(chains + 1L, wanted), block.seed(seed), engine);
        };
    return cut(count, rowsBefore, row -> Block.around(row, size), all -> all.stream().map(begun));
  }

  /**
   * Fills rows that have this many before them. Copies of the nearest row stand in for the part of
   * a block that they do not cover.
   *
   * @param byCells whether the first rows are filled one by one, keyed by their cells too. Rows
   *     that come a few at a time all have those numbers, and would otherwise share their draws
   */
  public static Table fill(
      Table rows,
      long seed,
      long before,
      boolean byCells,
      BiFunction<Table, Long, Table> filler,
      Backend backend) {
    if (rows.rows() == 0) {
      return filler.apply(rows, seed);
    }
    int longest = Math.min(BATCH, longestBlock(rows.schema()));
    int last = rows.rows() - 1;
    long alone = byCells ? FIRST_BLOCK : 0;
    Function<Block, Table> work =
        block -> {
          int[] nearest =
              Vectors.ints(
                  block.size(), i -> (int) Math.max(0, Math.min(last, block.start + i - before)));
          long own =
              block.start < alone ? keyed(block.seed(seed), rows, nearest[0]) : block.seed(seed);
          try {
            return filler.apply(rows.selectRows(nearest), own);
          } catch (InputException refusal) {
            // Asked about the rows as they were given, the model names the right one.
            requireNonNull(filler.apply(rows.head(nearest[nearest.length - 1] + 1), seed));
            throw refusal;
          }
        };
    LongFunction<Block> blocks = r -> r < alone ? new Block(r, r + 1) : blockOf(r, longest);
    return cut(
        rows.rows(),
        before,
        blocks,
        all -> backend.sideBySide(all.size(), i -> work.apply(all.get(i))));
  }

  /** A label counts by its text, since its index may depend on the other rows. */
  private static long keyed(long seed, Table rows, int row) {
    long key = seed;
    for (int i = 0; i < rows.width(); i++) {
      Column column = rows.schema().columns().get(i);
      double cell = rows.get(row, i);
      boolean isLabel = !column.isNumeric() && !Double.isNaN(cell);
      long bits = isLabel ? column.spell(cell).hashCode() : Double.doubleToLongBits(cell);
      key = new Philox(key, bits).bits(0);
    }
    return key;
  }

  /** Blocks end at 16, at each power of 2 from 256, and then at multiples of the longest. */
  private static Block blockOf(long row, int longest) {
    if (row >= longest) {
      return Block.around(row, longest);
    }
    long start = row < FIRST_BLOCK ? 0 : row < BATCH ? FIRST_BLOCK : Long.highestOneBit(row);
    return new Block(
        start, Math.min(longest, start == 0 ? FIRST_BLOCK : Math.max(BATCH, 2 * start)));
  }

  private static Table cut(
      int count,
      long rowsBefore,
      LongFunction<Block> blockOf,
      Function<List<Block>, Stream<Table>> work) {
    boolean isOutside = rowsBefore < 0 || rowsBefore > Long.MAX_VALUE / 2;
    Refuse.when(isOutside, "the rows before cannot number " + rowsBefore);
    long end = rowsBefore + count;
    List<Block> blocks =
        Stream.iterate(
                blockOf.apply(rowsBefore),
                block -> block.start < end,
                block -> blockOf.apply(block.end))
            .toList();
    PeekingIterator<Table> done = Iterators.peekingIterator(work.apply(blocks).iterator());
    Table.Builder wanted = new Table.Builder(requireNonNull(done.peek()).schema(), count);
    for (Block block : blocks) {
      int from = (int) Math.max(0, rowsBefore - block.start);
      int to = (int) (Math.min(end, block.end) - block.start);
      wanted.addAll(requireNonNull(done.next()).selectRows(IntStream.range(from, to).toArray()));
    }
    return wanted.build();
  }
}
