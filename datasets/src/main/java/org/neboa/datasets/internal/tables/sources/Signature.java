package org.neboa.datasets.internal.tables.sources;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a file's first bytes show it to be. Its name plays no part, since a pipe has none. */
enum Signature {
  PARQUET,
  ZIP,
  /** An .xls workbook, or an .xlsx with a password. */
  OLD_OFFICE,
  ARROW,
  /** Gzip, a NumPy array or IDX. */
  OTHER_BINARY,
  JSON,
  TEXT;

  /**
   * An object, or a list of them. The bytes skipped are those of byte-order marks and UTF-16. A
   * comment above it is skipped too, so that the parser's message names it.
   */
  private static final Pattern OBJECT =
      Pattern.compile(
          "[\\xef\\xbb\\xbf\\xff\\xfe\\s\\x00]*+((#|//|```).*+\\s++)*+(\\[[\\s\\x00]*+)?\\{[\\s\\x00]*+[\"}]");

  private static final Pattern NUMBER = Pattern.compile("(^|[,;|\\s])-?\\d[\\d.]*+([,;|\\s]|$)");

  static Signature of(byte[] head) {
    String start = new String(head, 0, Math.min(head.length, 1024), ISO_8859_1);
    // PAR1 might also start a column's name, but text has no zero bytes. PARE is encrypted Parquet.
    if ((start.startsWith("PAR1") || start.startsWith("PARE")) && start.indexOf(0) > 0) {
      return PARQUET;
    }
    if (start.startsWith("PK\3\4")) {
      return ZIP;
    }
    if (start.startsWith("\320\317\21\340")) {
      return OLD_OFFICE;
    }
    if (start.startsWith("ARROW1\0")) {
      return ARROW;
    }
    if (Stream.of("\37\213", "\223NUMPY", "\0\0").anyMatch(start::startsWith)) {
      return OTHER_BINARY;
    }
    return OBJECT.matcher(start).lookingAt() ? JSON : TEXT;
  }

  /** Whether these lines show a table's layout. A single line of words may be just its header. */
  static boolean showsLayout(byte[] lines) {
    String text = new String(lines, ISO_8859_1).strip();
    return of(lines) != TEXT || text.contains("\n") || NUMBER.matcher(text).find();
  }
}
