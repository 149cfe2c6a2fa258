package org.neboa.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Optional;

/**
 * What to assume about a table file. Whatever is left empty is worked out from the file.
 *
 * @param separator between cells; a space stands for any run of spaces
 * @param header whether the first row holds the column names
 * @param encoding of the text, unless the file starts with a byte-order mark
 */
public record TableFormat(
    Optional<Character> separator, Optional<Boolean> header, Charset encoding) {
  /** UTF-8, with the separator and the header worked out. */
  public static final TableFormat DETECTED =
      new TableFormat(Optional.empty(), Optional.empty(), UTF_8);

  public TableFormat withSeparator(char given) {
    return new TableFormat(Optional.of(given), header, encoding);
  }

  public TableFormat withHeader(boolean given) {
    return new TableFormat(separator, Optional.of(given), encoding);
  }

  public TableFormat withEncoding(Charset given) {
    return new TableFormat(separator, header, given);
  }
}
