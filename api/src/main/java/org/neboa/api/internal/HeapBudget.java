package org.neboa.api.internal;

import java.util.Locale;

/** Refuses work that cannot fit in Java's heap, before any memory is allocated. */
public final class HeapBudget {
  private static final double USABLE = 0.8;

  /** The library's entry points report this as an input error. */
  public static final class TooSmallException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private TooSmallException(String message) {
      super(message);
    }
  }

  private HeapBudget() {}

  public static void require(double bytes, String what) {
    long heap = Runtime.getRuntime().maxMemory();
    if (bytes > USABLE * heap) {
      String problem =
          String.format(
              Locale.ROOT,
              "%s would need about %,.0f MB, but Java's heap (-Xmx) has %,d MB",
              what,
              bytes / 1e6,
              heap / 1_000_000);
      throw new TooSmallException(problem);
    }
  }
}
