package org.neboa.domain.internal.training;

import java.util.function.IntFunction;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;

/**
 * One epoch's order of the rows, read from start to end. A large table is cut into short runs,
 * which are shuffled, and then the rows are shuffled within each window of some thousands of runs.
 * So a batch of a sorted file comes from all over it, while a file is read a page or more at a
 * time, and the order takes little memory.
 */
public final class Shuffle {
  private static final int RUN = 64;
  private static final int LARGEST_WINDOW = 1 << 18;

  private final int rows;
  private final int windowSize;
  private final int[] runs;
  private final IntFunction<Randomness> ofWindow;
  private int window = -1;
  private int[] withinWindow = new int[0];

  public Shuffle(Table table, Randomness randomness) {
    boolean large = table.isLarge();
    int windows = large ? (table.rows() - 1) / LARGEST_WINDOW + 1 : 1;
    this.rows = table.rows();
    this.windowSize = (rows - 1) / windows + 1;
    this.runs = randomness.branch("runs").permutation(large ? rows / RUN : 0);
    this.ofWindow = index -> large ? randomness.branch(index) : randomness;
  }

  public int rowAt(int position) {
    int first = position - position % windowSize;
    if (position / windowSize != window) {
      window = position / windowSize;
      withinWindow = ofWindow.apply(window).permutation(Math.min(windowSize, rows - first));
    }
    int at = first + withinWindow[position - first];
    return at / RUN < runs.length ? runs[at / RUN] * RUN + at % RUN : at;
  }
}
