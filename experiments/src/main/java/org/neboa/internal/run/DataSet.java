package org.neboa.internal.run;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.neboa.api.Table;

/**
 * One item of {@code data}, read and divided.
 *
 * @param whole every row that any part trains on
 * @param method sentences that say how it was divided
 */
record DataSet(
    String name,
    Table whole,
    List<Part> parts,
    boolean standardised,
    OptionalInt imageWidth,
    List<String> method,
    List<ModelPlan> models) {
  /** The rows of one fit and of its test. */
  record Part(Table train, Optional<Table> validation, Table test) {}
}
