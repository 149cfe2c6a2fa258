package org.neboa.internal.serve;

import java.time.Duration;
import org.neboa.api.internal.Messages;

/**
 * What the service takes on.
 *
 * @param rows in one request, or in one sample
 * @param workers how many requests are computed at once
 * @param queue how many more may be arriving, or waiting for a worker
 * @param patience the longest that a body may take to arrive, a request to reach a worker, its
 *     answer to be computed, or the service to drain
 */
public record Limits(int bodyBytes, int rows, int workers, int queue, Duration patience) {
  /** Rows times columns. A short body could otherwise ask for a large table, as {},{},{} does. */
  private static final int CELLS = 1 << 23;

  /** The most rows of a table with this many columns. */
  int rows(int width) {
    return Math.min(rows, Math.max(1, CELLS / width));
  }

  void requireRows(long count, int width) {
    if (count > rows(width)) {
      throw new Refusal(
          413, "a request may have at most " + Messages.count(rows(width), "row") + "; divide it");
    }
  }
}
