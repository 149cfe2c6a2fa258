package org.neboa.datasets.internal.tables.columns;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextColumn.DistinctCell;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Gives each column of a training file its type, and refuses identifiers, dates and free text. */
public record TypeInference(TableFormat format, NumberColumns numbers, Consumer<String> notes) {
  /** Up to this many distinct values are categories, however few the rows. */
  private static final int FEW_LABELS = 20;

  /** With fewer rows than this, all values may differ by chance. */
  private static final int MIN_IDENTIFIER_ROWS = 10;

  private static final Pattern IDENTIFIER_NAME =
      Pattern.compile("(?i:(.*[ _.#-])?(id|uuid|key|index)|unnamed: \\d+)|.*\\p{Ll}I[Dd]");

  /** Reads the columns that are not ignored. */
  public List<ParsedColumn> read(TextRows rows) {
    Function<String, TextColumn> byName = name -> rows.columns().get(rows.names().indexOf(name));
    Map<TextColumn, Column.Type> types = new HashMap<>();
    format.types().forEach((name, type) -> types.put(byName.apply(name), type));
    List<TextColumn> kept = new ArrayList<>(rows.columns());
    kept.removeAll(format.ignored().stream().map(byName).collect(Collectors.toSet()));
    if (kept.isEmpty()) {
      throw new InputException("every column is ignored");
    }
    refuseUnsuitable(kept.stream().filter(text -> !types.containsKey(text)).toList());
    return kept.stream().map(text -> read(text, Optional.ofNullable(types.get(text)))).toList();
  }

  private ParsedColumn read(TextColumn text, Optional<Column.Type> given) {
    Column.Type type = given.orElse(Column.Type.BINARY);
    if (type == Column.Type.BINARY
        && text.filled().findAny().isPresent()
        && text.filled().allMatch(cell -> cell.text.matches("(?i)true|false"))) {
      return LabelColumns.readBooleans(text);
    }
    boolean twoLabels =
        given.isPresent()
            && text.filled().count() == 2
            && text.filled().anyMatch(cell -> !Column.binary("").holds(cell.number.value()));
    return type == Column.Type.CATEGORICAL
            || (type == Column.Type.BINARY && (isText(text) || twoLabels))
        ? LabelColumns.read(text, given, notes)
        : numbers.read(text, text.name(), given, "correct it, or give another --type");
  }

  /** Mostly words, or digits that are codes rather than amounts. */
  private static boolean isText(TextColumn text) {
    Predicate<DistinctCell> isNumber = cell -> cell.number.isNumber();
    boolean codes =
        text.filled().anyMatch(cell -> Cells.isCode(cell.text))
            && text.filled().filter(isNumber).allMatch(cell -> cell.text.matches("\\d+"));
    return codes || text.count(isNumber.negate()) > text.count(isNumber);
  }

  private static void refuseUnsuitable(List<TextColumn> columns) {
    List<String> reasons = new ArrayList<>();
    StringBuilder flags = new StringBuilder();
    for (TextColumn text : columns) {
      Optional<String> reason = whyUnsuitable(text);
      if (reason.isPresent()) {
        String example = Messages.quoted(text.filled().findFirst().orElseThrow().text);
        reasons.add(
            "the column %s %s (%s different, such as %s)"
                .formatted(
                    Messages.quoted(text.name()), reason.get(), text.filled().count(), example));
        flags.append(" --ignore ").append(Messages.argument(text.name()));
      }
    }
    if (!reasons.isEmpty()) {
      throw new InputException(
          String.join("; ", reasons)
              + ".\n"
              + "Leave %s out with%s, or give a --type NAME=TYPE"
                  .formatted(reasons.size() == 1 ? "it" : "them", flags));
    }
  }

  private static Optional<String> whyUnsuitable(TextColumn text) {
    long cells = text.count(cell -> true);
    long distinct = text.filled().count();
    boolean allDiffer = distinct == cells && cells >= MIN_IDENTIFIER_ROWS;
    if (!isText(text)) {
      boolean isIdentifier =
          allDiffer
              && IDENTIFIER_NAME.matcher(text.name()).matches()
              && text.filled().allMatch(cell -> cell.text.matches("\\d+"));
      return isIdentifier ? Optional.of("looks like an identifier") : Optional.empty();
    }
    if (2 * text.count(cell -> Cells.isDate(cell.text)) > cells) {
      return Optional.of("holds dates or times");
    }
    if (!allDiffer && distinct <= Math.min(Column.MAX_LABELS, Math.max(FEW_LABELS, cells / 2))) {
      return Optional.empty();
    }
    if (2 * text.count(cell -> cell.text.split(" ", -1).length > 2) > cells) {
      return Optional.of("looks like free text");
    }
    return Optional.of(allDiffer ? "looks like an identifier" : "has too many labels");
  }
}
