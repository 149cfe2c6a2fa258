package org.neboa.datasets.internal.tables.columns;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.neboa.api.Spelling.Marks;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Works out a column's decimal mark from its cells, or else from its model or other columns. */
final class DecimalMarkDetector {
  private final char separator;
  private final Optional<Character> given;
  private final ColumnNotes notes;
  private final Set<Character> inFile = new HashSet<>();
  private final Map<String, Character> byColumn = new HashMap<>();
  private final Map<String, Optional<Marks>> models = new HashMap<>();

  /** Whether some column shows another mark than its model has, so that none of those holds. */
  private boolean differsFromModel;

  DecimalMarkDetector(char separator, Optional<Character> given, ColumnNotes notes) {
    this.separator = separator;
    this.given = given;
    this.notes = notes;
  }

  /** Records the marks that the numeric columns of the next block show. */
  void observe(TextRows block) {
    block.columns().stream()
        .filter(column -> column.all(DistinctCell::isNumber))
        .forEach(column -> markShownBy(column).ifPresent(inFile::add));
  }

  /** Records what a model remembers about a column, which may be nothing. */
  void expect(TextColumn column, Optional<Marks> model) {
    models.put(column.name(), model);
    Optional<Character> known = remembered(column);
    differsFromModel |= known.isPresent() && !markShownBy(column).or(() -> known).equals(known);
  }

  /** The mark that {@link #of} gave, unless nothing in the file spoke for it. */
  Optional<Character> shown(TextColumn column) {
    return Optional.ofNullable(byColumn.get(column.name()))
        .or(() -> inFile.stream().findAny().filter(only -> inFile.size() == 1));
  }

  /** Once a cell's value has depended on the mark, the column keeps it for the rest of the file. */
  char of(TextColumn column) {
    if (column.isStoredAs(StoredType::isNumber)) {
      return '.';
    }
    Stream<DistinctCell> ambiguous = column.filled().filter(cell -> cell.number.isAmbiguous());
    Optional<Character> mark = given.or(() -> Optional.ofNullable(byColumn.get(column.name())));
    mark = mark.or(() -> markShownBy(column));
    mark = mark.or(() -> ambiguous.findFirst().map(cell -> resolve(column, cell)));
    mark.ifPresent(known -> byColumn.put(column.name(), known));
    return mark.or(() -> remembered(column).filter(any -> inFile.isEmpty() && separator == ';'))
        .orElse(fileMark());
  }

  private Optional<Marks> model(TextColumn column) {
    return models.getOrDefault(column.name(), Optional.empty());
  }

  private Optional<Character> remembered(TextColumn column) {
    Optional<String> mark = model(column).map(Marks::decimal);
    return mark.filter(own -> !own.isEmpty() && !differsFromModel).map(own -> own.charAt(0));
  }

  private char fileMark() {
    return inFile.equals(Set.of(',')) ? ',' : '.';
  }

  /** The mark for a cell such as 1,234. */
  private char resolve(TextColumn column, DistinctCell cell) {
    Optional<Character> known = remembered(column);
    char mark = known.orElse(fileMark());
    boolean asThousands = cell.text.indexOf(mark) < 0;
    boolean isOpen;
    if (known.isPresent()) {
      // Saved with the separator of the other mark, the model's own 1,234 would look the same.
      boolean mayBeOwn = asThousands && model(column).orElseThrow().thousandths();
      isOpen = mayBeOwn && (mark == ',') != (separator == ';') && !inFile.contains(mark);
    } else if (inFile.isEmpty()) {
      // A model that remembers nothing read its own file with a point.
      boolean wasPoint = models.containsKey(column.name()) && model(column).isEmpty();
      isOpen = asThousands || (!wasPoint && mayGroupThousands(column));
    } else {
      // In a comma-separated file, other columns' decimal commas do not prove that 1.234 is 1234.
      isOpen = inFile.size() == 2 || (asThousands && mark == ',' && separator == ',');
    }
    if (isOpen) {
      String point = Messages.number(cell.number.withPoint());
      String both = point + " or " + Messages.number(cell.number.withComma());
      throw column.error(cell, "may be " + both + "; give --decimal point or --decimal comma");
    }
    if (asThousands) {
      String note = "a %s is taken to separate thousands, going by the %s decimal mark";
      String source = known.isPresent() ? "model's" : "other columns'";
      String other = mark == '.' ? "comma" : "point";
      notes.add(column, note.formatted(other, source) + "; --decimal changes that");
    }
    return mark;
  }

  /** Semicolons go with decimal commas, and nobody writes both 987 for 987.000 and 1.500. */
  private boolean mayGroupThousands(TextColumn column) {
    Stream<ParsedNumber> numbers = column.filled().map(cell -> cell.number);
    Stream<ParsedNumber> plain = numbers.filter(own -> own.isNumber() && !own.isAmbiguous());
    double bare = plain.mapToDouble(own -> Math.abs(own.value())).max().orElse(0);
    if (bare >= 1000 || bare == 0 || separator == ';') {
      return bare < 1000 && separator == ';';
    }
    Stream<ParsedNumber> all = column.listAll().filled().map(cell -> cell.number);
    List<ParsedNumber> open = all.filter(ParsedNumber::isAmbiguous).toList();
    return open.stream().anyMatch(number -> number.withComma() % 10 == 0)
        || (bare >= 100 && open.stream().allMatch(number -> Math.abs(number.withPoint()) < bare));
  }

  private static Optional<Character> markShownBy(TextColumn column) {
    return column.filled().flatMap(cell -> cell.number.mark().stream()).findFirst();
  }
}
