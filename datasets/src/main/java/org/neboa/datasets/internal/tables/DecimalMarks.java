package org.neboa.datasets.internal.tables;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.neboa.api.internal.Messages;

/**
 * Works out each numeric column's decimal mark: from its own cells, or else from the other
 * columns'.
 */
final class DecimalMarks {
  private final Optional<Character> given;
  private final Set<Character> inFile = new HashSet<>();
  private final Map<String, Character> settled = new HashMap<>();
  private final char separator;
  private final Consumer<String> notes;

  DecimalMarks(char separator, Optional<Character> given, Consumer<String> notes) {
    this.given = given;
    this.separator = separator;
    this.notes = notes;
  }

  /** Takes in the evidence of the file's next rows. */
  void see(Sheet sheet) {
    sheet.columns().stream()
        .filter(column -> column.filled().allMatch(entry -> entry.numeral.exists()))
        .forEach(column -> shown(column).ifPresent(inFile::add));
  }

  /** A column keeps its mark for the rest of the file, once any cell's value has depended on it. */
  char of(TextColumn column) {
    Optional<Character> own =
        given.or(() -> Optional.ofNullable(settled.get(column.name()))).or(() -> shown(column));
    if (own.isPresent()) {
      settled.put(column.name(), own.get());
      return own.get();
    }
    char usual = inFile.equals(Set.of(',')) ? ',' : '.';
    column
        .filled()
        .filter(entry -> entry.numeral.isAmbiguous())
        .findFirst()
        .ifPresent(
            entry -> {
              settle(column, entry, usual);
              settled.put(column.name(), usual);
            });
    return usual;
  }

  /**
   * With no other sign of it, a point is decimal; a comma might as well stand between thousands.
   */
  private void settle(TextColumn column, TextColumn.Entry entry, char usual) {
    boolean asThousands = entry.text.indexOf(usual) < 0;
    // Among commas, a program that writes decimal points elsewhere does not write them otherwise
    // here.
    boolean unsure =
        inFile.size() == 2
            || (asThousands && (inFile.isEmpty() || (usual == ',' && separator == ',')));
    if (unsure) {
      throw column.fault(
          entry,
          "may be %s or %s; give --decimal point or --decimal comma"
              .formatted(
                  Messages.number(entry.numeral.withPoint()),
                  Messages.number(entry.numeral.withComma())));
    }
    if (asThousands) {
      notes.accept(
          "Read %s in column %s as %s, going by the other columns' decimal mark; --decimal changes that."
              .formatted(
                  Messages.quoted(entry.text),
                  Messages.quoted(column.name()),
                  Messages.number(entry.numeral.value(usual))));
    }
  }

  private static Optional<Character> shown(TextColumn column) {
    return column.filled().flatMap(entry -> entry.numeral.mark().stream()).findFirst();
  }
}
