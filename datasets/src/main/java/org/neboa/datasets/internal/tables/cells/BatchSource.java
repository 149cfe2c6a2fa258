package org.neboa.datasets.internal.tables.cells;

import java.io.IOException;
import org.neboa.api.InputException;

/** The rows of an open table in any format. They are read when they are asked for. */
public interface BatchSource {
  /** A table that has no rows, which is an error unless it is one part of many. */
  final class EmptyException extends InputException {
    private static final long serialVersionUID = 1;

    public EmptyException(String message) {
      super(message);
    }
  }

  SourceLayout layout();

  /**
   * Adds at most this many rows to a block, and waits for none but the first. It may add none, if
   * those that it read were not data. False if the rows had ended.
   */
  boolean read(TextRows into, int most) throws IOException;

  /** False if {@link #read} would have to wait for a pipe. */
  default boolean isReady() {
    return true;
  }
}
