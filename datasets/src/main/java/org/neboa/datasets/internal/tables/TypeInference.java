package org.neboa.datasets.internal.tables;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;

/** Gives each column of a training file its type, and names those that no model should be given. */
record TypeInference(Sheet sheet, TableFormat format, NumberColumns numbers) {
  /** Up to this many labels are categories, however few the rows. */
  private static final int FEW_LABELS = 20;

  /** Fewer rows than this may all differ by chance. */
  private static final int LEAST_FOR_AN_IDENTIFIER = 10;

  private static final Pattern IDENTIFIER_NAME =
      Pattern.compile("(?i:(.*[ _.#-])?(id|uuid|key|index)|unnamed: \\d+)|.*\\p{Ll}I[Dd]");

  /** The columns that are not ignored. */
  List<ParsedColumn> columns() {
    Map<Integer, Column.Type> types = new HashMap<>();
    format.types().forEach((name, type) -> types.put(sheet.names().indexOf(name), type));
    Set<Integer> ignored =
        format.ignored().stream().map(sheet.names()::indexOf).collect(Collectors.toSet());
    List<Integer> kept =
        IntStream.range(0, sheet.columns().size())
            .filter(i -> !ignored.contains(i))
            .boxed()
            .toList();
    if (kept.isEmpty()) {
      throw new InputException("every column is ignored");
    }
    refuseUnfit(
        kept.stream().filter(i -> !types.containsKey(i)).map(sheet.columns()::get).toList());
    return kept.stream()
        .map(i -> read(sheet.columns().get(i), Optional.ofNullable(types.get(i))))
        .toList();
  }

  private ParsedColumn read(TextColumn text, Optional<Column.Type> given) {
    Column.Type type = given.orElse(Column.Type.BINARY);
    if (type == Column.Type.BINARY
        && text.filled().findAny().isPresent()
        && text.filled().allMatch(entry -> entry.text.matches("(?i)true|false"))) {
      return LabelColumns.truths(text);
    }
    boolean twoLabels =
        given.isPresent()
            && text.filled().count() == 2
            && text.filled().anyMatch(entry -> !Column.binary("").holds(entry.numeral.value()));
    boolean labelled =
        type == Column.Type.CATEGORICAL
            || (type == Column.Type.BINARY && (isText(text) || twoLabels));
    return labelled
        ? LabelColumns.read(text, given)
        : numbers.read(text, text.name(), given, "correct it, or give another --type");
  }

  /** Mostly words, or digits that are codes rather than amounts. */
  private static boolean isText(TextColumn text) {
    long numeric = text.count(entry -> entry.numeral.exists());
    long words = text.count(entry -> !entry.numeral.exists());
    boolean codes =
        text.filled().anyMatch(entry -> Cells.isCode(entry.text))
            && text.filled()
                .filter(entry -> entry.numeral.exists())
                .allMatch(entry -> entry.text.matches("\\d+"));
    return words > numeric || codes;
  }

  private void refuseUnfit(List<TextColumn> inferred) {
    Map<String, String> unfit = new LinkedHashMap<>();
    inferred.forEach(text -> whyUnfit(text).ifPresent(reason -> unfit.put(text.name(), reason)));
    if (!unfit.isEmpty()) {
      throw new InputException(
          unfit.entrySet().stream()
                  .map(
                      entry ->
                          "the column " + Messages.quoted(entry.getKey()) + " " + entry.getValue())
                  .collect(Collectors.joining("; "))
              + ".\nLeave "
              + (unfit.size() == 1 ? "it" : "them")
              + " out with"
              + unfit.keySet().stream()
                  .map(name -> " --ignore " + Messages.argument(name))
                  .collect(Collectors.joining())
              + ", or give a --type NAME=TYPE");
    }
  }

  private static Optional<String> whyUnfit(TextColumn text) {
    long cells = text.count(entry -> true);
    long different = text.filled().count();
    boolean allDiffer = different == cells && cells >= LEAST_FOR_AN_IDENTIFIER;
    String sample =
        text.filled()
            .findFirst()
            .map(
                entry ->
                    " (" + different + " different, such as " + Messages.quoted(entry.text) + ")")
            .orElse("");
    if (!isText(text)) {
      boolean numbered =
          allDiffer
              && IDENTIFIER_NAME.matcher(text.name()).matches()
              && text.filled().allMatch(entry -> entry.text.matches("\\d+"));
      return Optional.of("looks like an identifier" + sample).filter(reason -> numbered);
    }
    if (2 * text.count(entry -> Cells.isDate(entry.text)) > cells) {
      return Optional.of("holds dates or times" + sample);
    }
    if (!allDiffer && different <= Math.min(Column.MAX_LABELS, Math.max(FEW_LABELS, cells / 2))) {
      return Optional.empty();
    }
    boolean sentences = 2 * text.count(entry -> entry.text.split(" ", -1).length > 2) > cells;
    return Optional.of(
        (sentences
                ? "looks like free text"
                : allDiffer ? "looks like an identifier" : "has too many labels")
            + sample);
  }
}
