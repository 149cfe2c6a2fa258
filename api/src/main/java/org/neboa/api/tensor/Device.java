package org.neboa.api.tensor;

import java.util.Locale;

/** Where to compute. */
public enum Device {
  /** A GPU if the backend has a usable one, else the CPU. */
  AUTO,
  CPU,
  GPU;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
