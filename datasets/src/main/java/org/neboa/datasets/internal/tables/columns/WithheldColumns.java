package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.TableFormat.Content;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.people.Personal;
import org.neboa.datasets.internal.tables.people.RowFingerprints;
import org.neboa.datasets.internal.tables.people.Templates;

/**
 * Collects the columns of a training file that are left out of the density, for one note on them
 * all.
 */
final class WithheldColumns {
  private final List<Unmodelled> unmodelled = new ArrayList<>();
  private final List<String> described = new ArrayList<>();
  private final int rows;
  private String overruling = "";

  WithheldColumns(int rows) {
    this.rows = rows;
  }

  void add(TextColumn text, Content content, Optional<Personal> kind) {
    long cells = text.count(cell -> true);
    List<String> values = text.listAll().filled().map(DistinctCell::label).toList();
    unmodelled.add(
        content == Content.TEXT
            ? new Unmodelled(text.name(), Unmodelled.Reason.FREE_TEXT, Optional.empty())
            : new Unmodelled(
                text.name(),
                Unmodelled.Reason.IDENTIFIER,
                Optional.of(
                    Templates.of(
                        kind, values, values.size() == cells, 1 - (double) cells / rows))));
  }

  /** For a column that the user did not ask to leave out, with the type that would model it. */
  void explain(TextColumn text, Content content, Optional<Personal> kind, Column.Type type) {
    String what =
        content == Content.TEXT ? "free text" : kind.map(Personal::toString).orElse("identifiers");
    described.add(Messages.quoted(text.name()) + " (" + what + ")");
    overruling = overruling.isEmpty() ? Messages.argument(text.name() + "=" + type) : overruling;
  }

  List<Unmodelled> unmodelled() {
    return unmodelled;
  }

  Optional<String> note(List<TextColumn> subject) {
    List<String> sentences = new ArrayList<>();
    if (!described.isEmpty()) {
      sentences.add(
          "Withheld %s: not modelled or saved, and samples get stand-ins or blanks. --type %s would model a column, and publish its real values."
              .formatted(String.join(", ", described), overruling));
    }
    Set<Double> seen = new HashSet<>();
    if (IntStream.range(0, subject.isEmpty() ? 0 : rows)
        .mapToDouble(RowFingerprints.hashes(subject))
        .anyMatch(hash -> !Double.isNaN(hash) && !seen.add(hash))) {
      sentences.add(
          "Rows with one %s count as one subject; --subject names another column."
              .formatted(
                  subject.stream()
                      .map(text -> Messages.quoted(text.name()))
                      .collect(Collectors.joining(" and "))));
    }
    return Optional.of(String.join(" ", sentences)).filter(note -> !note.isEmpty());
  }
}
