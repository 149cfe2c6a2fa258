package org.neboa.datasets.internal.tables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;

/**
 * Finds a model's columns in a later file, and reads them by the model's types.
 *
 * @param optional the index of a column that the file may lack
 */
record ModelColumns(Schema model, OptionalInt optional) {
  List<ParsedColumn> in(Sheet sheet, NumberColumns numbers, Consumer<String> notes) {
    Schema file = inTheModelsCase(sheet.names());
    Schema wanted = wanted(file);
    int[] places = wanted.locateIn(file);
    List<String> unknown = new ArrayList<>(sheet.names().names());
    unknown.removeAll(Set.copyOf(model.fileColumns()));
    unknown.removeAll(
        Arrays.stream(places)
            .mapToObj(sheet.columns()::get)
            .map(TextColumn::name)
            .collect(Collectors.toSet()));
    if (sheet.names().named() && !unknown.isEmpty()) {
      notes.accept(
          "Left out the columns that the model does not have: " + Messages.listed(unknown) + ".");
    }
    return IntStream.range(0, places.length)
        .mapToObj(
            i -> read(sheet.columns().get(places[i]), wanted.columns().get(i), numbers, notes))
        .toList();
  }

  /**
   * A name that differs from the model's only in case is that name, if neither side has another
   * like it.
   */
  private Schema inTheModelsCase(Schema file) {
    Map<String, List<String>> ours =
        model.names().stream().collect(Collectors.groupingBy(Cells::folded));
    Map<String, List<String>> theirs =
        file.names().stream().collect(Collectors.groupingBy(Cells::folded));
    return file.map(
        column -> {
          List<String> alike = ours.getOrDefault(Cells.folded(column.name()), List.of());
          return file.named()
                  && alike.size() == 1
                  && theirs.getOrDefault(Cells.folded(column.name()), List.of()).size() == 1
              ? Column.binary(alike.get(0))
              : column;
        });
  }

  private Schema wanted(Schema file) {
    if (optional.isEmpty()) {
      return model;
    }
    String name = model.names().get(optional.getAsInt());
    Schema rest = model.leavingOut(optional.getAsInt());
    List<String> others =
        model.fileColumns().stream().filter(other -> !other.equals(name)).toList();
    boolean byName = file.named() && file.names().containsAll(rest.names());
    boolean lacksIt =
        byName
            ? !file.names().contains(name)
            : file.width() == rest.width()
                || (file.width() == others.size() && file.width() != model.width());
    return lacksIt ? new Schema(rest.columns(), rest.named(), rest.threshold(), others) : model;
  }

  private static ParsedColumn read(
      TextColumn text, Column column, NumberColumns numbers, Consumer<String> notes) {
    return column.isNumeric()
        ? numbers.read(
            text,
            column.name(),
            Optional.of(column.type()),
            "correct it, or fit again with --type "
                + Messages.argument(column.name() + (column.hasStates() ? "=integer" : "=real")))
        : LabelColumns.following(text, column, notes);
  }
}
