package org.neboa.datasets.internal.tables.detect;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextColumn.DistinctCell;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Works out a numeric column's decimal mark from its own cells, or else from other columns'. */
public final class DecimalMarkDetector {
  private final char separator;
  private final Optional<Character> given;
  private final Consumer<String> notes;
  private final Set<Character> inFile = new HashSet<>();
  private final Map<String, Character> byColumn = new HashMap<>();

  public DecimalMarkDetector(char separator, Optional<Character> given, Consumer<String> notes) {
    this.separator = separator;
    this.given = given;
    this.notes = notes;
  }

  /** Records the marks that the numeric columns of the next block show. */
  public void observe(TextRows block) {
    block.columns().stream()
        .filter(column -> column.filled().allMatch(cell -> cell.number.isNumber()))
        .forEach(column -> markShownBy(column).ifPresent(inFile::add));
  }

  /** Once a cell's value has depended on the mark, the column keeps it for the rest of the file. */
  public char of(TextColumn column) {
    if (column.isStoredAs(StoredType::isNumber)) {
      return '.';
    }
    Optional<Character> mark =
        given
            .or(() -> Optional.ofNullable(byColumn.get(column.name())))
            .or(() -> markShownBy(column))
            .or(
                () ->
                    column
                        .filled()
                        .filter(cell -> cell.number.isAmbiguous())
                        .findFirst()
                        .map(cell -> resolve(column, cell)));
    mark.ifPresent(known -> byColumn.put(column.name(), known));
    return mark.orElse(fileMark());
  }

  private char fileMark() {
    return inFile.equals(Set.of(',')) ? ',' : '.';
  }

  /**
   * The mark for a cell such as 1,234. With no other evidence a point is decimal, and a comma is
   * refused.
   */
  private char resolve(TextColumn column, DistinctCell cell) {
    char mark = fileMark();
    boolean asThousands = cell.text.indexOf(mark) < 0;
    // In a comma-separated file, other columns' decimal commas do not prove that 1.234 is 1234.
    if (inFile.size() == 2
        || (asThousands && (inFile.isEmpty() || (mark == ',' && separator == ',')))) {
      String withPoint = Messages.number(cell.number.withPoint());
      throw column.error(
          cell,
          "may be %s or %s; give --decimal point or --decimal comma"
              .formatted(withPoint, Messages.number(cell.number.withComma())));
    }
    if (asThousands) {
      String value = Messages.number(cell.number.value(mark));
      notes.accept(
          "Read %s in column %s as %s, going by the other columns' decimal mark; --decimal changes that."
              .formatted(Messages.quoted(cell.text), Messages.quoted(column.name()), value));
    }
    return mark;
  }

  private static Optional<Character> markShownBy(TextColumn column) {
    return column.filled().flatMap(cell -> cell.number.mark().stream()).findFirst();
  }
}
