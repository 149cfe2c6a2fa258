package org.neboa.datasets.internal.tables;

import org.neboa.api.Schema;

/**
 * How many rows of a streamed file are in memory at once. This depends only on the columns, and not
 * on the heap, so that a command gives the same result on any machine.
 */
public final class BlockSize {
  /** Blocks are a whole number of batches, so that none is padded. */
  private static final int MULTIPLE = 256;

  private static final int MAX_ROWS = 1 << 16;
  private static final int MAX_LABEL_CELLS = 1 << 22;

  /** A number or free text costs an object while it is read, whereas a label costs a byte. */
  private static final int OTHER_CELL_COST = 16;

  private BlockSize() {}

  /** The block size for a file that has a model's columns and {@code others} more. */
  public static int rows(Schema model, int others) {
    long weight =
        (long) others * OTHER_CELL_COST
            + model.columns().stream()
                .mapToLong(column -> column.hasStates() ? 1 : OTHER_CELL_COST)
                .sum();
    long rows = Math.min(MAX_ROWS, MAX_LABEL_CELLS / weight);
    return (int) (rows < MULTIPLE ? Math.max(1, rows) : rows / MULTIPLE * MULTIPLE);
  }
}
