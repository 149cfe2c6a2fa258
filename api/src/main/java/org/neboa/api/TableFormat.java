package org.neboa.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What to assume about a table file. The separator and header are worked out if left empty.
 *
 * @param separator between cells; a space stands for any run of spaces
 * @param header whether the first row holds the column names
 * @param encoding of the text, unless the file starts with a byte-order mark
 * @param label the name or index of a column that holds classes rather than bits
 * @param threshold reads any number as a bit: 1 from this level up
 */
public record TableFormat(
    Optional<Character> separator,
    Optional<Boolean> header,
    Charset encoding,
    Optional<String> label,
    OptionalDouble threshold) {
  /** Bits in UTF-8, with the separator and the header worked out. */
  public static final TableFormat DETECTED =
      new TableFormat(
          Optional.empty(), Optional.empty(), UTF_8, Optional.empty(), OptionalDouble.empty());

  public TableFormat {
    if (!Double.isFinite(threshold.orElse(0))) {
      throw new InputException("the threshold must be a finite number");
    }
  }

  public TableFormat withSeparator(char given) {
    return new TableFormat(Optional.of(given), header, encoding, label, threshold);
  }

  public TableFormat withHeader(boolean given) {
    return new TableFormat(separator, Optional.of(given), encoding, label, threshold);
  }

  public TableFormat withEncoding(Charset given) {
    return new TableFormat(separator, header, given, label, threshold);
  }

  public TableFormat withLabel(String column) {
    return new TableFormat(separator, header, encoding, Optional.of(column), threshold);
  }

  public TableFormat withThreshold(double level) {
    return new TableFormat(separator, header, encoding, label, OptionalDouble.of(level));
  }
}
