package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.StandIn;
import org.neboa.api.TableFormat;
import org.neboa.api.TableFormat.Content;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.layout.FileLayout;
import org.neboa.api.internal.layout.Spelling;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.people.Personal;
import org.neboa.datasets.internal.tables.people.RowFingerprints;
import org.neboa.datasets.internal.tables.people.Templates;

/** Gives each column of a training file its type, and sets identifiers and free text aside. */
final class TypeInference {
  private static final int MOST_FAULTS = 20;

  private final TextRows rows;
  private final Parsers parsers;
  private final Map<TextColumn, Column.Type> types = new HashMap<>();
  private final Map<TextColumn, Content> contents = new HashMap<>();
  private final List<ParsedColumn> modelled = new ArrayList<>();
  private final List<Unmodelled> unmodelled = new ArrayList<>();

  /** The columns that were withheld unasked, and the flag that would model the first. */
  private final List<String> withheld = new ArrayList<>();

  private String overruling = "";

  TypeInference(TextRows rows, Parsers parsers) {
    this.rows = rows;
    this.parsers = parsers;
  }

  /** Reads the columns that are not ignored. */
  Parsers.Parsed read() {
    TableFormat format = parsers.format;
    parsers.numbers.observe(rows);
    format.types().forEach((name, type) -> types.put(named(name), type));
    format.contents().forEach((name, content) -> contents.put(named(name), content));
    List<TextColumn> kept = new ArrayList<>(rows.columns());
    kept.removeAll(format.ignored().stream().map(this::named).collect(Collectors.toSet()));
    if (kept.isEmpty()) {
      throw new InputException("every column is ignored");
    }
    for (TextColumn text : kept) {
      boolean mayBeTime =
          !types.containsKey(text) && contents.getOrDefault(text, Content.TIME) == Content.TIME;
      if (mayBeTime && NumberLikeCells.takeAsDates(text)) {
        contents.put(text, Content.TIME);
      }
    }
    ColumnContents found =
        new ColumnContents(rows, types.keySet(), contents, format.subject().map(this::named));
    List<InputException> faults = new ArrayList<>();
    for (TextColumn text : kept) {
      try {
        read(text, found);
      } catch (InputException fault) {
        faults.add(fault);
      }
    }
    if (!faults.isEmpty()) {
      throw faults.size() == 1 ? faults.get(0) : together(faults);
    }
    if (modelled.isEmpty()) {
      throw new InputException(
          "every column is an identifier or free text, so there is nothing to fit; --type NAME=TYPE"
              + " would model one, and publish its real values");
    }
    noteWithheld(found.subject);
    return new Parsers.Parsed(schema(found.subject), modelled, format.threshold());
  }

  private TextColumn named(String name) {
    return rows.columns().get(rows.names().indexOf(name));
  }

  private Schema schema(List<TextColumn> subject) {
    OptionalDouble threshold = parsers.format.threshold();
    Map<String, Spelling> spellings = new HashMap<>();
    for (ParsedColumn each : modelled) {
      if (threshold.isEmpty() || each.column().type() != Column.Type.BINARY) {
        spellings.put(each.column().name(), Spellings.of(each, parsers.format.blanks()));
      }
    }
    List<String> all = modelled.size() == rows.names().width() ? List.of() : rows.names().names();
    List<String> keys = subject.stream().map(TextColumn::name).toList();
    FileLayout layout = new FileLayout(threshold, all, unmodelled, keys, spellings, false);
    return new Schema(
        modelled.stream().map(ParsedColumn::column).toList(), rows.names().named(), layout);
  }

  private static InputException together(List<InputException> faults) {
    StringJoiner lines = new StringJoiner("\n  ").add(faults.size() + " columns cannot be read:");
    faults.stream().limit(MOST_FAULTS).map(InputException::getMessage).forEach(lines::add);
    return new InputException(lines + (faults.size() > MOST_FAULTS ? "\n  ..." : ""));
  }

  private void read(TextColumn text, ColumnContents found) {
    text.requireReadable(", or give --ignore " + Messages.argument(text.name()));
    Content content = found.content(text).orElse(null);
    if (content == null) {
      modelled.add(read(text, Optional.ofNullable(types.get(text))));
    } else if (content == Content.TIME) {
      modelled.add(parsers.times.read(text, Optional.empty()));
    } else {
      withhold(text, content == Content.TEXT, found.people.kind(text));
    }
  }

  private ParsedColumn read(TextColumn text, Optional<Column.Type> given) {
    Column.Type type = given.orElse(Column.Type.BINARY);
    Predicate<DistinctCell> isTruth = cell -> cell.text.matches("(?i)true|false");
    if (type == Column.Type.BINARY && !text.isEmpty() && text.all(isTruth)) {
      return LabelColumns.readBooleans(text);
    }
    if (given.isEmpty()
        && ColumnContents.isStoredAsText(text)
        && text.all(
            cell -> cell.number.isNumber() && !Cells.isCode(cell.text) && !isTruth.test(cell))) {
      String note =
          "the file stores numbers as text, so they are read as labels; --type NAME=%s changes"
              + " that";
      parsers.columnNotes.add(
          text, note.formatted(text.all(cell -> Cell.isWhole(cell.text)) ? "integer" : "real"));
    }
    boolean twoLabels =
        given.isPresent()
            && text.filled().count() == 2
            && text.any(cell -> !Column.binary("").holds(cell.number.value()));
    Predicate<DistinctCell> isStoredWord =
        cell -> cell.type == StoredType.TEXT && cell.text.length() > 1 && !cell.isBlankCode();
    if (type == Column.Type.CATEGORICAL
        || (type == Column.Type.BINARY
            && (ColumnContents.isText(text) || twoLabels || NumberLikeCells.areVersions(text)))
        || (given.isEmpty() && text.distinct().stream().allMatch(isStoredWord))) {
      MarkerLabels.settle(text, rows, parsers.columnNotes);
      return LabelColumns.read(text, given, parsers.columnNotes);
    }
    return parsers.numbers.read(text, given);
  }

  private void withhold(TextColumn text, boolean isFreeText, Optional<Personal> kind) {
    if (isFreeText) {
      unmodelled.add(new Unmodelled(text.name(), Unmodelled.Reason.FREE_TEXT, Optional.empty()));
    } else {
      List<String> values = text.listAll().filled().map(DistinctCell::label).toList();
      long cells = text.count(cell -> true);
      StandIn standIn =
          Templates.of(kind, values, values.size() == cells, 1 - (double) cells / rows.size());
      unmodelled.add(
          new Unmodelled(text.name(), Unmodelled.Reason.IDENTIFIER, Optional.of(standIn)));
    }
    if (!contents.containsKey(text)) {
      String what = isFreeText ? "free text" : kind.map(Personal::toString).orElse("identifiers");
      withheld.add(Messages.quoted(text.name()) + " (" + what + ")");
      Column.Type type =
          ColumnContents.isText(text) ? Column.Type.CATEGORICAL : Column.Type.INTEGER;
      overruling = overruling.isEmpty() ? Messages.argument(text.name() + "=" + type) : overruling;
    }
  }

  private void noteWithheld(List<TextColumn> subject) {
    List<String> sentences = new ArrayList<>();
    if (!withheld.isEmpty()) {
      sentences.add(
          "Withheld %s: not modelled or saved, and samples get stand-ins or blanks. --type %s would model a column, and publish its real values."
              .formatted(String.join(", ", withheld), overruling));
    }
    Set<Double> seen = new HashSet<>();
    if (IntStream.range(0, subject.isEmpty() ? 0 : rows.size())
        .mapToDouble(RowFingerprints.hashes(subject))
        .anyMatch(hash -> !Double.isNaN(hash) && !seen.add(hash))) {
      List<String> names = subject.stream().map(text -> Messages.quoted(text.name())).toList();
      sentences.add(
          "Rows with one %s count as one subject; --subject names another column."
              .formatted(String.join(" and ", names)));
    }
    if (!sentences.isEmpty()) {
      parsers.notes.accept(String.join(" ", sentences));
    }
  }
}
