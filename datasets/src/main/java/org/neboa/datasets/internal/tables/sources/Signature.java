package org.neboa.datasets.internal.tables.sources;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Map.entry;

import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a file's first bytes show it to be. Its name plays no part, since a pipe has none. */
enum Signature {
  /** PAR1 might also start a column's name, but text has no zero bytes. PARE is encrypted. */
  PARQUET("(?s)PAR[1E].*\\x00"),
  ZIP("PK\\x03\\x04"),
  NPY("\\x93NUMPY"),
  IDX("(?s)\\x00\\x00[\\x08\\x09\\x0b-\\x0e]."),
  /** Gzip, or big-endian UTF-32. */
  OTHER_BINARY("\\x1f\\x8b|\\x00\\x00"),
  /**
   * An object, or a list of them. The bytes skipped are those of byte-order marks and UTF-16. A
   * comment above it is skipped too, so that the parser's message names it.
   */
  JSON(
      "[\\xef\\xbb\\xbf\\xff\\xfe\\s\\x00]*+((#|//|```).*+\\s++)*+(\\[[\\s\\x00]*+)?\\{[\\s\\x00]*+[\"}]"),
  TEXT(""),
  /** A format that is known, but not read. */
  FOREIGN("");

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

  private final Pattern start;

  Signature(String start) {
    this.start = Pattern.compile(start);
  }

  static Signature of(byte[] head) {
    Stream<Signature> fitting = Stream.of(values()).filter(own -> starts(head, own.start));
    return foreign(head).isPresent() ? FOREIGN : fitting.findFirst().orElseThrow();
  }

  /** What a foreign file is, and the way out. */
  static Optional<String> foreign(byte[] head) {
    Predicate<String> fits = start -> starts(head, Pattern.compile(start));
    return FOREIGN_STARTS.keySet().stream().filter(fits).map(FOREIGN_STARTS::get).findAny();
  }

  private static boolean starts(byte[] head, Pattern start) {
    return start.matcher(new String(head, 0, Math.min(head.length, 1024), ISO_8859_1)).lookingAt();
  }

  /** Whether these lines show a table's layout. A single line of words may be just its header. */
  static boolean showsLayout(byte[] lines) {
    String text = new String(lines, ISO_8859_1).strip();
    return of(lines) != TEXT || text.contains("\n") || NUMBER.matcher(text).find();
  }
}
