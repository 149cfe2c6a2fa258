package org.neboa.api;

import java.util.List;
import java.util.Set;

/** A kind of model, found with {@link java.util.ServiceLoader}. */
public interface Family {
  /** The name that selects it, such as {@code nade}. */
  String name();

  /** One line that says what it is. */
  String summary();

  List<Setting<?>> settings();

  /** What its models can do whatever cells are blank. */
  default Set<BlanksException.Task> withAnyBlanks() {
    return Set.of();
  }

  /**
   * Validates settings.
   *
   * @throws InputException if one is unknown or out of range
   */
  Estimator estimator(Settings settings);

  /**
   * Builds a model from given parameters.
   *
   * @throws InputException if they do not make a model of this family
   */
  Model restore(Snapshot snapshot);
}
