package org.neboa.domain.internal.math;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is worked out when it is first asked for. */
public final class Lazy<T> implements Supplier<T> {
  private final Supplier<T> work;
  private @Nullable T value;

  public Lazy(Supplier<T> work) {
    this.work = work;
  }

  @Override
  public synchronized T get() {
    value = value == null ? work.get() : value;
    return value;
  }
}
