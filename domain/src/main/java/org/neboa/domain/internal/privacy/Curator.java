package org.neboa.domain.internal.privacy;

import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import org.neboa.api.Spelling;

/**
 * All that a private fit can learn of its rows. Each answer has noise, and costs the rho that is
 * offered for it.
 */
public interface Curator {
  /** The most decimals that {@link #decimals} tells apart. */
  int MOST_DECIMALS = Spelling.MAX_DECIMALS;

  /** What has not been spent. */
  Budget left();

  /** The deviation of the noise that so much buys for a count. */
  double deviation(double rho);

  long rows(double rho);

  /**
   * The counts of those labels that pass a threshold, which one subject's labels do with a chance
   * below delta.
   *
   * @param known labels that are not to be counted
   */
  NavigableMap<String, Long> labels(int column, Set<String> known, double rho, double delta);

  /** How many numbers have each number of decimals, from 0. */
  long[] decimals(int column, double rho);

  long[] histogram(Cut cut, double rho);

  /** Sets the variables that the other two methods are about. It tells nothing, and is free. */
  void encode(List<Cut.Variable> variables);

  /** The counts of some variables' joint states, of which the last changes fastest. */
  long[] marginal(int[] variables, double rho);

  /** The index of a guess that is among the worst, by the exponential mechanism. */
  int worst(List<Guess> guesses, double rho);

  /**
   * A marginal's supposed counts. It is as bad as its weight times the amount by which their errors
   * pass the allowance.
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Guess(int[] variables, long[] counts, long allowance, int weight) {}
}
