package org.neboa.datasets.internal.tables;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Spelling;

/**
 * Turns the lines under a heading into a table: bits, grey levels past a threshold, and one label.
 */
final class RowParser {
  /** Numbers in their own order, then words. */
  private static final Comparator<String> LABEL_ORDER =
      Comparator.comparingDouble(Cells::value).thenComparing(Comparator.naturalOrder());

  private final Heading heading;
  private final Schema columns;
  private final boolean headerWasGuessed;
  private final OptionalDouble threshold;
  private final int label;
  private final Set<String> modelLabels = new LinkedHashSet<>();
  private final List<String> labels = new ArrayList<>();
  private final Table.Builder bits;
  private boolean hasGreyLevels;

  /** The label and threshold are the format's, or else those of the model that the rows are for. */
  RowParser(Heading heading, TableFormat format, Optional<Schema> model) {
    this.heading = heading;
    this.headerWasGuessed = format.header().isEmpty();
    this.threshold =
        format.threshold().isPresent()
            ? format.threshold()
            : model.map(Schema::threshold).orElse(OptionalDouble.empty());
    Schema found = heading.schema();
    this.columns =
        new Schema(found.columns(), found.named(), model.map(Schema::threshold).orElse(threshold));
    this.label = model.map(this::labelOf).or(() -> format.label().map(found::indexOf)).orElse(-1);
    this.bits = new Table.Builder(columns);
  }

  void add(Line line) {
    double[] row = new double[columns.width()];
    int width = heading.skipped() + row.length;
    if (line.width() > width || line.written() < width) {
      throw line.fault(
          "%s cells, but %s has %s; every row needs a cell for each column"
              .formatted(
                  line.width(),
                  columns.named() ? "the header" : "line " + heading.firstRows().get(0).number(),
                  width));
    }
    for (int column = 0; column < row.length; column++) {
      String cell = line.cell(heading.skipped() + column);
      if (column == label) {
        labels.add(Cells.isBlank(cell) ? "" : Cells.restored(cell));
      } else {
        row[column] = bit(line, column, cell);
      }
    }
    bits.add(row);
  }

  OptionalDouble threshold() {
    return threshold;
  }

  Table table() {
    if (threshold.orElse(0) > 1 && !hasGreyLevels) {
      throw new InputException(
          "every cell is 0 or 1, so the threshold "
              + CsvOutput.number(threshold.orElseThrow())
              + " would make them all 0; if they are bits, give --binarize 1");
    }
    Table table = bits.build();
    if (label < 0) {
      return table;
    }
    Set<String> all = new LinkedHashSet<>(modelLabels);
    labels.stream()
        .filter(text -> !text.isEmpty())
        .distinct()
        .sorted(LABEL_ORDER)
        .forEach(all::add);
    Column column = Column.categorical(columns.names().get(label), List.copyOf(all));
    if (table.width() == 1 || all.isEmpty()) {
      throw new InputException(
          "a table needs labels in "
              + Spelling.quoted(column.name())
              + ", and another column beside them");
    }
    return table
        .withoutColumn(label)
        .withColumn(
            label,
            column,
            labels.stream()
                .mapToDouble(text -> text.isEmpty() ? Double.NaN : column.labels().indexOf(text))
                .toArray());
  }

  private int labelOf(Schema model) {
    for (int i = 0; i < model.width(); i++) {
      Column column = model.columns().get(i);
      if (column.type() == Column.Type.CATEGORICAL) {
        modelLabels.addAll(column.labels());
        return model.named() && columns.named()
            ? columns.names().indexOf(column.name())
            : columns.width() == model.width() ? i : -1;
      }
    }
    return -1;
  }

  private double bit(Line line, int column, String cell) {
    double value = Cells.value(cell);
    boolean isBit = value == 0 || value == 1;
    if (threshold.isPresent() && Double.isFinite(value)) {
      hasGreyLevels |= !isBit;
      return value >= threshold.getAsDouble() ? 1 : 0;
    }
    if (isBit || Cells.isBlank(cell)) {
      return value;
    }
    boolean mayBeHeader =
        line.equals(heading.firstRows().get(0)) && !columns.named() && headerWasGuessed;
    throw new InputException(
        "line %s, column %s%s: %s is not %s; %s%s"
            .formatted(
                line.number(),
                heading.skipped() + column + 1,
                columns.named() ? " (" + Spelling.quoted(columns.names().get(column)) + ")" : "",
                Spelling.quoted(cell),
                threshold.isPresent() ? "a number" : "0 or 1",
                Double.isFinite(value)
                    ? "correct it, or give --binarize for grey levels"
                    : "correct it, or fit with --label for a column of classes",
                mayBeHeader ? " (if this line names the columns, give --header yes)" : ""));
  }
}
