package org.neboa.datasets.internal.tables;

import java.util.function.ToDoubleFunction;
import org.neboa.api.Column;

/** A column of text with its type, and the value of each of its different texts. */
final class ParsedColumn {
  final TextColumn text;
  final Column column;

  /** The decimal mark of a numeric column. */
  final char decimal;

  private final double[] values;

  ParsedColumn(
      TextColumn text, Column column, char decimal, ToDoubleFunction<TextColumn.Entry> value) {
    this.text = text;
    this.column = column;
    this.decimal = decimal;
    this.values =
        text.entries().stream()
            .mapToDouble(entry -> entry.isBlank ? Double.NaN : value.applyAsDouble(entry))
            .toArray();
  }

  double at(int row) {
    return values[text.indexAt(row)];
  }
}
