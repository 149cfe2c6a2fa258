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
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.StandIn;
import org.neboa.api.TableFormat;
import org.neboa.api.TableFormat.Content;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.people.Personal;
import org.neboa.datasets.internal.tables.people.PersonalColumns;
import org.neboa.datasets.internal.tables.people.RowFingerprints;
import org.neboa.datasets.internal.tables.people.Templates;

/** Gives each column of a training file its type, and sets identifiers and free text aside. */
final class TypeInference {
  /** Text whose share of distinct values is above this is an identifier with a few duplicates. */
  private static final double NEARLY_ALL = 0.9;

  /** Up to this many distinct values are categories, however few the rows. */
  private static final int FEW_LABELS = 20;

  /** With fewer rows than this, all values may differ by chance. */
  private static final int MIN_IDENTIFIER_ROWS = 10;

  private static final Pattern IDENTIFIER_NAME =
      Pattern.compile("(?i:(.*[ _.#-])?(id|uuid|key|index)|unnamed: \\d+)|.*\\p{Ll}I[Dd]");

  private static final int WORDS_OF_SENTENCE = 6;
  private static final int MOST_FAULTS = 20;

  private final TextRows rows;
  private final Parsers parsers;
  private final Map<TextColumn, Column.Type> types = new HashMap<>();
  private final Map<TextColumn, Content> contents = new HashMap<>();
  private final List<TextColumn> kept;
  private final PersonalColumns people;
  private final List<TextColumn> subject;
  private final List<ParsedColumn> modelled = new ArrayList<>();
  private final List<Unmodelled> unmodelled = new ArrayList<>();

  // The columns that were withheld unasked, and the flag that would model the first.
  private final List<String> withheld = new ArrayList<>();
  private String overruling = "";

  TypeInference(TextRows rows, Parsers parsers) {
    this.rows = rows;
    this.parsers = parsers;
    TableFormat format = parsers.format;
    parsers.numbers.observe(rows);
    format.types().forEach((name, type) -> types.put(named(name), type));
    format.contents().forEach((name, content) -> contents.put(named(name), content));
    kept = new ArrayList<>(rows.columns());
    kept.removeAll(format.ignored().stream().map(this::named).collect(Collectors.toSet()));
    if (kept.isEmpty()) {
      throw new InputException("every column is ignored");
    }
    if (format.isSequential()) {
      TextColumn key = named(format.subject().orElseThrow());
      if (types.containsKey(key) || !kept.contains(key)) {
        throw new InputException("a sequence's key cannot be ignored or given a type");
      }
      contents.put(key, Content.ID);
    }
    Predicate<TextColumn> mayBeTime =
        text ->
            !types.containsKey(text) && contents.getOrDefault(text, Content.TIME) == Content.TIME;
    kept.stream()
        .filter(mayBeTime.and(NumberLikeCells::takeAsDates))
        .forEach(text -> contents.put(text, Content.TIME));
    Optional<List<TextColumn>> given = format.subject().map(this::named).map(List::of);
    List<TextColumn> open = new ArrayList<>(rows.columns());
    open.removeAll(types.keySet());
    open.stream()
        .filter(text -> NumberLikeCells.isText(text) && TimeColumns.holdsTimes(text))
        .forEach(text -> contents.putIfAbsent(text, Content.TIME));
    open.removeIf(text -> contents.get(text) == Content.TIME);
    people = new PersonalColumns(open, rows);
    List<TextColumn> found = given.orElseGet(people::subject);
    Stream<TextColumn> ids = open.stream().filter(TypeInference::isRepeatedId);
    subject = found.isEmpty() ? ids.limit(1).toList() : found;
    subject.forEach(TextColumn::listAll);
    people.pair(open, subject);
  }

  Parsers.Parsed read() {
    List<InputException> faults = new ArrayList<>();
    for (TextColumn text : kept) {
      try {
        read(text);
      } catch (InputException fault) {
        faults.add(fault);
      }
    }
    if (!faults.isEmpty()) {
      throw faults.size() == 1 ? faults.get(0) : together(faults);
    }
    if (modelled.isEmpty()) {
      throw new InputException(
          "every column is an identifier or free text, so there is nothing to fit; --type NAME=TYPE would model one, and publish its real values");
    }
    noteWithheld();
    return new Parsers.Parsed(schema(), modelled, parsers.format.threshold());
  }

  private TextColumn named(String name) {
    return rows.columns().get(rows.names().indexOf(name));
  }

  private Schema schema() {
    OptionalDouble threshold = parsers.format.threshold();
    Map<String, Spelling> spellings = new HashMap<>();
    for (ParsedColumn each : modelled) {
      if (threshold.isEmpty() || each.column().type() != Column.Type.BINARY) {
        spellings.put(each.column().name(), Spellings.of(each, parsers.format.blanks()));
      }
    }
    List<String> all = modelled.size() == rows.names().width() ? List.of() : rows.names().names();
    List<String> keys = subject.stream().map(TextColumn::name).toList();
    FileLayout layout =
        new FileLayout(
            threshold,
            all,
            unmodelled,
            keys,
            List.of(),
            parsers.format.isSequential() ? keys : List.of(),
            spellings,
            false);
    Schema schema =
        new Schema(
            modelled.stream().map(ParsedColumn::column).toList(), rows.names().named(), layout);
    return parsers.format.inputs().isEmpty() ? schema : schema.withInputs(parsers.format.inputs());
  }

  private static InputException together(List<InputException> faults) {
    StringJoiner lines = new StringJoiner("\n  ").add(faults.size() + " columns cannot be read:");
    faults.stream().limit(MOST_FAULTS).map(InputException::getMessage).forEach(lines::add);
    return new InputException(lines + (faults.size() > MOST_FAULTS ? "\n  ..." : ""));
  }

  private void read(TextColumn text) {
    text.requireReadable(", or give --ignore " + Messages.argument(text.name()));
    Content content = content(text).orElse(null);
    if (content == null) {
      modelled.add(read(text, Optional.ofNullable(types.get(text))));
    } else if (content == Content.TIME) {
      modelled.add(parsers.times.read(text, Optional.empty()));
    } else {
      withhold(text, content == Content.TEXT);
    }
  }

  /** Empty for ordinary numbers or labels. */
  private Optional<Content> content(TextColumn text) {
    if (types.containsKey(text) || contents.containsKey(text)) {
      return Optional.ofNullable(contents.get(text));
    }
    boolean isId = people.kind(text).isPresent() || subject.contains(text);
    return isId ? Optional.of(Content.ID) : guess(text);
  }

  /** In a panel, a column that is called just id says whose row it is. */
  private static boolean isRepeatedId(TextColumn text) {
    long distinct = text.name().equalsIgnoreCase("id") ? text.listAll().filled().count() : 0;
    return distinct >= MIN_IDENTIFIER_ROWS && distinct < text.count();
  }

  /** Whether a column that holds no times, and nothing personal, is identifiers or free text. */
  private static Optional<Content> guess(TextColumn text) {
    boolean isText = NumberLikeCells.isText(text);
    boolean isNamedId = IDENTIFIER_NAME.matcher(text.name()).matches();
    if (!isText && !(isNamedId && text.all(cell -> cell.text.matches("\\d+")))) {
      return Optional.empty();
    }
    long cells = text.listAll().count();
    long distinct = text.variety();
    boolean allDiffer = distinct == cells && cells >= MIN_IDENTIFIER_ROWS;
    if (!isText) {
      return Optional.of(Content.ID).filter(any -> allDiffer);
    }
    if (!allDiffer && distinct <= Math.min(Column.MAX_LABELS, Math.max(FEW_LABELS, cells / 2))) {
      return Optional.empty();
    }
    // A comment such as "ok" may fill most rows, so sentences are counted among distinct values.
    long phrases = text.count(cell -> Cells.isPhrase(cell.text));
    long sentences =
        text.count(cell -> cell.count() == 1 && Cells.hasWords(cell.text, WORDS_OF_SENTENCE));
    if ((2 * distinct > cells && 2 * phrases > cells) || 2 * sentences > distinct) {
      return Optional.of(Content.TEXT);
    }
    return distinct > NEARLY_ALL * (double) cells ? Optional.of(Content.ID) : Optional.empty();
  }

  private ParsedColumn read(TextColumn text, Optional<Column.Type> given) {
    Column.Type type = given.orElse(Column.Type.BINARY);
    Predicate<DistinctCell> isTruth = cell -> cell.text.matches("(?i)true|false");
    if (type == Column.Type.BINARY && !text.isEmpty() && text.all(isTruth)) {
      return parsers.format.isLiteral()
          ? LabelColumns.read(text, Optional.empty(), parsers.columnNotes)
          : LabelColumns.readBooleans(text);
    }
    Predicate<DistinctCell> isAmount = cell -> cell.isNumber() && !Cells.isCode(cell.text);
    boolean isStoredAsText = given.isEmpty() && NumberLikeCells.isStoredAsText(text);
    if (isStoredAsText && text.all(isAmount.and(isTruth.negate()))) {
      String note = "the file stores numbers as text, so they are read as labels; --type NAME=";
      String narrowest = text.all(cell -> Cell.isWhole(cell.text)) ? "integer" : "real";
      parsers.columnNotes.add(text, note + narrowest + " changes that");
    }
    Predicate<DistinctCell> isNoBit = cell -> !Column.binary("").holds(cell.number.value());
    boolean twoLabels = given.isPresent() && text.filled().count() == 2 && text.any(isNoBit);
    Predicate<DistinctCell> isStoredWord =
        cell -> cell.type == StoredType.TEXT && cell.text.length() > 1 && !cell.isBlankCode();
    if (type == Column.Type.CATEGORICAL
        || (type == Column.Type.BINARY
            && (NumberLikeCells.isText(text) || twoLabels || NumberLikeCells.areVersions(text)))
        || (given.isEmpty() && text.distinct().stream().allMatch(isStoredWord))) {
      if (parsers.format.isLiteral()) {
        text.takeMarkersAsLabels(cell -> cell.type == StoredType.TEXT);
      } else {
        MarkerLabels.settle(text, rows, parsers.columnNotes);
      }
      return LabelColumns.read(text, given, parsers.columnNotes);
    }
    return parsers.numbers.read(text, given);
  }

  private void withhold(TextColumn text, boolean isFreeText) {
    Optional<Personal> kind = people.kind(text);
    if (isFreeText) {
      unmodelled.add(new Unmodelled(text.name(), Unmodelled.Reason.FREE_TEXT, Optional.empty()));
    } else {
      List<String> values = text.listAll().filled().map(DistinctCell::label).toList();
      long cells = text.count();
      StandIn standIn =
          Templates.of(kind, values, values.size() == cells, 1 - (double) cells / rows.size());
      unmodelled.add(
          new Unmodelled(text.name(), Unmodelled.Reason.IDENTIFIER, Optional.of(standIn)));
    }
    if (!contents.containsKey(text)) {
      String what = isFreeText ? "free text" : kind.map(Personal::toString).orElse("identifiers");
      withheld.add(Messages.quoted(text.name()) + " (" + what + ")");
      Column.Type type =
          NumberLikeCells.isText(text) ? Column.Type.CATEGORICAL : Column.Type.INTEGER;
      overruling = overruling.isEmpty() ? Messages.argument(text.name() + "=" + type) : overruling;
    }
  }

  private void noteWithheld() {
    StringJoiner sentences = new StringJoiner(" ");
    if (!withheld.isEmpty()) {
      sentences.add(
          "Withheld %s: not modelled or saved, and samples get stand-ins or blanks. --type %s would model a column, and publish its real values."
              .formatted(String.join(", ", withheld), overruling));
    }
    Set<Double> seen = new HashSet<>();
    if (IntStream.range(0, subject.isEmpty() || parsers.format.isSequential() ? 0 : rows.size())
        .mapToDouble(RowFingerprints.hashes(subject))
        .anyMatch(hash -> !Double.isNaN(hash) && !seen.add(hash))) {
      List<String> names = subject.stream().map(text -> Messages.quoted(text.name())).toList();
      sentences.add(
          "Rows with one %s count as one subject; --subject names another column."
              .formatted(String.join(" and ", names)));
    }
    if (sentences.length() > 0) {
      parsers.notes.accept(sentences.toString());
    }
  }
}
