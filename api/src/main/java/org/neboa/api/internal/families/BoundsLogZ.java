package org.neboa.api.internal.families;

/** A model that can prove an upper bound on the log Z which it may have had to estimate. */
public interface BoundsLogZ {
  /** That bound less the log Z in use: the most by which a score can be too high. */
  double mostExcess();
}
