package org.neboa.datasets.internal.tables;

import org.neboa.api.Schema;
import org.neboa.api.tensor.Philox;

/**
 * How many rows are held at once where a file is streamed. It depends on the columns alone, so that
 * a seed repeats.
 */
public final class BlockSize {
  /** Whole batches waste no padding. */
  private static final int MULTIPLE = 256;

  private static final int MOST_ROWS = 1 << 16;
  private static final int MOST_CELLS_OF_FEW_STATES = 1 << 22;

  /** A number or a free text is an object while it is read, not a byte. */
  private static final int WEIGHT_OF_OTHERS = 16;

  private BlockSize() {}

  /** For a model's columns among so many others. */
  public static int rows(Schema model, int others) {
    long weight =
        (long) others * WEIGHT_OF_OTHERS
            + model.columns().stream()
                .mapToLong(column -> column.hasStates() ? 1 : WEIGHT_OF_OTHERS)
                .sum();
    long rows = Math.min(MOST_ROWS, MOST_CELLS_OF_FEW_STATES / weight);
    return (int) (rows < MULTIPLE ? Math.max(1, rows) : rows / MULTIPLE * MULTIPLE);
  }

  /** The first block takes the seed itself, and so gives what the library gives for those rows. */
  public static long seed(long seed, int block) {
    return block == 0 ? seed : new Philox(seed, block).bits(0);
  }
}
