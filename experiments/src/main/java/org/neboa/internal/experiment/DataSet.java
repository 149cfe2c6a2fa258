package org.neboa.internal.experiment;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.internal.scoring.RankingRule;

/**
 * One item of {@code data}, read and split into training and held-out rows.
 *
 * @param whole every row that any part trains on
 * @param method sentences for the report that say how it was prepared and split
 */
public record DataSet(
    String name,
    Table whole,
    List<Part> parts,
    boolean standardised,
    OptionalInt imageWidth,
    List<String> method,
    List<ModelPlan> models) {
  public RankingRule rule() {
    return new RankingRule(parts.stream().anyMatch(part -> part.test().hasBlanks()));
  }

  /** Text that changes whenever the columns or cells do. */
  public static String identity(Table rows) {
    return rows.schema() + Sha256.of(rows);
  }

  /** The rows of one fit and of its test. */
  public record Part(Table train, Optional<Table> validation, Table test) {}
}
