package org.neboa.domain;

/** How the learning rate falls over a fit. */
public enum Schedule {
  CONSTANT,
  LINEAR,
  QUADRATIC,
  /** Half a period of a cosine (Loshchilov and Hutter 2017). */
  COSINE;

  /**
   * The share of the full rate after {@code done} updates. The rate rises evenly over the warm-up,
   * a share of the planned updates, and the schedule spans the updates after it.
   */
  public double factor(long done, double planned, double warmUp) {
    double rising = Math.floor(warmUp * planned);
    if (done < rising) {
      return (done + 1) / rising;
    }
    double progress = (done - rising) / (planned - rising);
    return switch (this) {
      case CONSTANT -> 1;
      case LINEAR -> 1 - progress;
      case QUADRATIC -> StrictMath.pow(1 - progress, 2);
      case COSINE -> (1 + StrictMath.cos(Math.PI * progress)) / 2;
    };
  }
}
