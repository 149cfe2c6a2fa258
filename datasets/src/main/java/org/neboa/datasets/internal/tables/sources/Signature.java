package org.neboa.datasets.internal.tables.sources;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a file's first bytes show it to be. Its name plays no part, since a pipe has none. */
enum Signature {
  PARQUET,
  ZIP,
  /** A format that is known, but not read. */
  FOREIGN,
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

  private static final String EXPORT = "; save the table as Parquet or CSV";
  private static final String UNPACK = "; unpack it, or use gzip";

  /** How each foreign format starts. No text starts so. */
  private static final Map<String, String> FOREIGN_STARTS =
      Map.ofEntries(
          entry(
              "\\xd0\\xcf\\x11\\xe0",
              "an .xls workbook, or one with a password; save it as .xlsx with none"),
          entry("ARROW1\\x00", "an Arrow or Feather file; save the table as Parquet"),
          entry("SQLite format 3\\x00", "a SQLite database" + EXPORT),
          entry("(?s).{8}DUCK.\\x00\\x00", "a DuckDB database" + EXPORT),
          entry("ORC[^\\x00]{0,8}\\x00\\x00", "an ORC file" + EXPORT),
          entry("Obj\\x01", "an Avro file" + EXPORT),
          entry("\\x89HDF\\r\\n", "an HDF5 file" + EXPORT),
          entry("\\x80[\\x02-\\x05]", "a Python pickle" + EXPORT),
          entry("<stata_dta>|\\$FL[23]@", "a Stata or SPSS file" + EXPORT),
          entry("\\x28\\xb5\\x2f\\xfd", "compressed with Zstandard" + UNPACK),
          entry("BZh\\d1AY&SY", "compressed with bzip2" + UNPACK),
          entry("\\xfd7zXZ\\x00", "compressed with xz" + UNPACK));

  /** What a foreign file is, and the way out. */
  static Optional<String> foreign(byte[] head) {
    return FOREIGN_STARTS.entrySet().stream()
        .filter(format -> Pattern.compile(format.getKey()).matcher(start(head)).lookingAt())
        .map(Map.Entry::getValue)
        .findAny();
  }

  private static String start(byte[] head) {
    return new String(head, 0, Math.min(head.length, 1024), ISO_8859_1);
  }

  static Signature of(byte[] head) {
    String start = start(head);
    // PAR1 might also start a column's name, but text has no zero bytes. PARE is encrypted Parquet.
    if ((start.startsWith("PAR1") || start.startsWith("PARE")) && start.indexOf(0) > 0) {
      return PARQUET;
    }
    if (start.startsWith("PK\3\4")) {
      return ZIP;
    }
    if (foreign(head).isPresent()) {
      return FOREIGN;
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
