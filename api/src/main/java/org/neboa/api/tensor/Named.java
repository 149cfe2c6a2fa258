package org.neboa.api.tensor;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Immutable values by name, in the order they were added.
 *
 * @param <T> the kind of value, usually {@link Array} or {@link Tensor}
 */
public final class Named<T> {
  private final Map<String, T> values;

  private Named(Map<String, T> values) {
    this.values = Collections.unmodifiableMap(values);
  }

  public static <T> Named<T> none() {
    return new Named<>(Map.of());
  }

  public static <T> Named<T> of(String name, T value) {
    return new Named<>(Map.of(name, value));
  }

  public static <T> Named<T> copyOf(Map<String, T> values) {
    return new Named<>(new LinkedHashMap<>(values));
  }

  public T get(String name) {
    T value = values.get(name);
    if (value == null) {
      throw new IllegalArgumentException("no '" + name + "' among " + names());
    }
    return value;
  }

  public boolean has(String name) {
    return values.containsKey(name);
  }

  public Set<String> names() {
    return values.keySet();
  }

  public List<T> values() {
    return List.copyOf(values.values());
  }

  public void forEach(BiConsumer<String, T> action) {
    values.forEach(action);
  }

  /** Adds a value, or replaces the one of that name. */
  public Named<T> with(String name, T value) {
    return with(of(name, value));
  }

  public Named<T> with(Named<T> others) {
    Map<String, T> merged = new LinkedHashMap<>(values);
    merged.putAll(others.values);
    return new Named<>(merged);
  }

  /** The values whose names pass the test. */
  public Named<T> only(Predicate<String> test) {
    Map<String, T> kept = new LinkedHashMap<>(values);
    kept.keySet().removeIf(test.negate());
    return new Named<>(kept);
  }

  public <R> Named<R> map(Function<T, R> function) {
    return mapNamed((name, value) -> function.apply(value));
  }

  public <R> Named<R> mapNamed(BiFunction<String, T, R> function) {
    Map<String, R> mapped = new LinkedHashMap<>();
    values.forEach((name, value) -> mapped.put(name, function.apply(name, value)));
    return new Named<>(mapped);
  }

  /** Puts a prefix before every name, so that several groups can share one map. */
  public Named<T> prefixed(String prefix) {
    Map<String, T> renamed = new LinkedHashMap<>();
    values.forEach((name, value) -> renamed.put(prefix + name, value));
    return new Named<>(renamed);
  }

  /** The group that {@link #prefixed} put in, under its own names again. */
  public Named<T> under(String prefix) {
    Map<String, T> group = new LinkedHashMap<>();
    only(name -> name.startsWith(prefix))
        .forEach((name, value) -> group.put(name.substring(prefix.length()), value));
    return new Named<>(group);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Named<?> named && values.equals(named.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
