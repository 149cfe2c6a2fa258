package org.neboa.domain.internal.math;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is worked out when it is first asked for. */
public final class Lazy<T> implements Supplier<T> {
  private final Supplier<T> work;
  private volatile @Nullable T value;

  public Lazy(Supplier<T> work) {
    this.work = work;
  }

  @Override
  public T get() {
    T known = value;
    return known != null ? known : workOut();
  }

  private synchronized T workOut() {
    T known = value;
    known = known == null ? work.get() : known;
    value = known;
    return known;
  }
}
