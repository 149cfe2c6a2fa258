package org.neboa.api;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.neboa.api.internal.binding.ColumnTypes;

/** A kind of model, found with {@link java.util.ServiceLoader}. */
public interface Family {
  /** The name that selects it, such as {@code nade}. */
  String name();

  /** One line that says what it is. */
  String summary();

  List<Setting<?>> settings();

  /** The tasks that it can do with any pattern of blank cells. */
  default Set<BlanksException.Task> withAnyBlanks() {
    return Set.of();
  }

  /**
   * The rows as this family models them under these settings, which may change a column's type but
   * nothing else. By default every column must be binary.
   *
   * @throws InputException naming the first cell or column that it cannot model
   */
  default Table reads(Table rows, Settings settings) {
    return ColumnTypes.asBits(rows, name());
  }

  /**
   * The most labels that it takes in one column. A family that pools the rare ones may take up to
   * {@link Column#MAX_POOLED_LABELS}.
   */
  default int mostLabels() {
    return Column.MAX_LABELS;
  }

  /**
   * Whether its samples and fills are written as the training file writes numbers and blanks. If
   * so, it is fitted to rows whose schema is {@link Schema#keepingSpelling}, and its model must
   * keep that schema. {@code FitOptions.keepingSpelling} asks the same of any family, for one fit.
   */
  default boolean keepsSpelling() {
    return false;
  }

  /**
   * Whether it models the other columns given a schema's {@link Schema#inputs}. If not, it is never
   * handed any.
   */
  default boolean takesInputs() {
    return false;
  }

  /**
   * Whether it models rows that are {@link Schema#isSequential}. If not, it is never handed any.
   */
  default boolean takesSequences() {
    return false;
  }

  /** Settings that a comparison of families uses in place of the defaults, but not the user's. */
  default Settings settingsForComparison() {
    return Settings.defaults();
  }

  /** Whether its fit goes on from the model in {@link FitContext#start}, when there is one. */
  default boolean takesStart() {
    return false;
  }

  /** A model of its own to go on from, made from one of another family; empty if there is none. */
  default Optional<Snapshot> startFrom(Snapshot other, Settings asked) {
    return Optional.empty();
  }

  /**
   * Why a comparison should leave this family out for these rows, although it can read them. It is
   * still compared if the user names it.
   */
  default Optional<String> unsuitedTo(Table rows) {
    return Optional.empty();
  }

  /** Validates settings, and throws {@link InputException} if one is unknown or out of range. */
  Estimator estimator(Settings settings);

  /** Builds a model from parameters. Throws {@link InputException} if they do not make one. */
  Model restore(Snapshot snapshot);
}
