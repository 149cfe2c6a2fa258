package org.neboa.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import org.neboa.api.internal.Messages;

/** What to assume about a table file. Whatever is not given is detected. Immutable. */
public final class TableFormat {
  /** UTF-8, with everything else detected. */
  public static final TableFormat DETECTED = new TableFormat();

  /** What a column may hold besides the values of a {@link Column.Type}. */
  public enum Content {
    /** Dates or times. */
    TIME,
    /** Identifiers, which are left out of the density. Samples get stand-ins. */
    ID,
    /** Free text, which is left out of the density and is blank in samples. */
    TEXT;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** The order of day, month and year in a date such as 01/02/03. */
  public enum DateOrder {
    DMY,
    MDY,
    YMD;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  // Set only on a fresh copy, before it is returned.
  private Optional<Character> separator = Optional.empty();
  private Optional<Character> decimal = Optional.empty();
  private Optional<Boolean> header = Optional.empty();
  private Optional<DateOrder> dateOrder = Optional.empty();
  private Optional<String> sheet = Optional.empty();
  private Optional<String> subject = Optional.empty();
  private boolean isSequential;
  private boolean isLiteral;
  private Charset encoding = UTF_8;
  private OptionalDouble threshold = OptionalDouble.empty();
  private final Map<String, Column.Type> types = new LinkedHashMap<>();
  private final Map<String, Content> contents = new LinkedHashMap<>();
  private final Set<String> ignored = new LinkedHashSet<>();
  private final Set<String> blanks = new LinkedHashSet<>();
  private final Set<String> inputs = new LinkedHashSet<>();

  private TableFormat() {}

  /** The character between cells; a space stands for any run of spaces. */
  public TableFormat withSeparator(char given) {
    return changed(copy -> copy.separator = Optional.of(given));
  }

  /** The decimal mark, a point or a comma. The other may then stand between thousands. */
  public TableFormat withDecimal(char given) {
    if (given != '.' && given != ',') {
      throw new InputException(
          "the decimal mark is a point or a comma, not " + Messages.quoted(String.valueOf(given)));
    }
    return changed(copy -> copy.decimal = Optional.of(given));
  }

  /** Whether the first row holds the column names. */
  public TableFormat withHeader(boolean given) {
    return changed(copy -> copy.header = Optional.of(given));
  }

  /** The text's encoding, unless the file starts with a byte-order mark. */
  public TableFormat withEncoding(Charset given) {
    return changed(copy -> copy.encoding = given);
  }

  /** Reads numbers as bits: 1 from this level up. */
  public TableFormat withThreshold(double level) {
    if (!Double.isFinite(level)) {
      throw new InputException("the threshold must be a finite number");
    }
    return changed(copy -> copy.threshold = OptionalDouble.of(level));
  }

  /** The type of a column, which is given by its name or by its index from 0. */
  public TableFormat withType(String column, Column.Type type) {
    return changed(copy -> copy.contents.remove(column))
        .changed(copy -> copy.types.put(column, type));
  }

  /** The same, for a column of times, identifiers or free text. */
  public TableFormat withType(String column, Content content) {
    return changed(copy -> copy.types.remove(column))
        .changed(copy -> copy.contents.put(column, content));
  }

  /** How to read dates that have neither a month's name nor a four-digit year in front. */
  public TableFormat withDateOrder(DateOrder given) {
    return changed(copy -> copy.dateOrder = Optional.of(given));
  }

  /** The sheet of a workbook, which is given by its name or by its number from 1. */
  public TableFormat withSheet(String given) {
    return changed(copy -> copy.sheet = Optional.of(given));
  }

  /** Leaves out a column, which is given by its name or by its index from 0. */
  public TableFormat ignoring(String column) {
    return changed(copy -> copy.ignored.add(column));
  }

  /**
   * The column, by its name or its index from 0, whose rows with one value are about one person or
   * thing. It is left out of the density unless it is given a type.
   */
  public TableFormat withSubject(String column) {
    return changed(copy -> copy.subject = Optional.of(column));
  }

  /** The same, for a subject whose rows follow one another in the file's order. */
  public TableFormat withSequence(String column) {
    return withSubject(column).changed(copy -> copy.isSequential = true);
  }

  /**
   * Reads each cell by its column's type alone, as a private fit needs. Otherwise the other rows
   * decide whether -999 and NA are blanks, the century of a short year, and how true and false are
   * spelled.
   */
  public TableFormat literally() {
    return changed(copy -> copy.isLiteral = true);
  }

  public boolean isLiteral() {
    return isLiteral;
  }

  public boolean isSequential() {
    return isSequential;
  }

  /** One more cell that means a blank in any column, such as -999. A fitted model remembers it. */
  public TableFormat withBlank(String value) {
    return changed(copy -> copy.blanks.add(value.strip()));
  }

  public Set<String> blanks() {
    return Collections.unmodifiableSet(blanks);
  }

  /** Makes a column an input: a fit then models the other columns given it. */
  public TableFormat withInput(String column) {
    return changed(copy -> copy.inputs.add(column));
  }

  public List<String> inputs() {
    return List.copyOf(inputs);
  }

  public Optional<String> subject() {
    return subject;
  }

  public Optional<Character> separator() {
    return separator;
  }

  public Optional<Character> decimal() {
    return decimal;
  }

  public Optional<Boolean> header() {
    return header;
  }

  public Charset encoding() {
    return encoding;
  }

  public OptionalDouble threshold() {
    return threshold;
  }

  public Map<String, Column.Type> types() {
    return Collections.unmodifiableMap(types);
  }

  public Map<String, Content> contents() {
    return Collections.unmodifiableMap(contents);
  }

  public Optional<DateOrder> dateOrder() {
    return dateOrder;
  }

  public Optional<String> sheet() {
    return sheet;
  }

  public Set<String> ignored() {
    return Collections.unmodifiableSet(ignored);
  }

  private TableFormat changed(Consumer<TableFormat> change) {
    TableFormat copy = new TableFormat();
    copy.separator = separator;
    copy.decimal = decimal;
    copy.header = header;
    copy.encoding = encoding;
    copy.threshold = threshold;
    copy.dateOrder = dateOrder;
    copy.sheet = sheet;
    copy.subject = subject;
    copy.isSequential = isSequential;
    copy.isLiteral = isLiteral;
    copy.inputs.addAll(inputs);
    copy.types.putAll(types);
    copy.contents.putAll(contents);
    copy.ignored.addAll(ignored);
    copy.blanks.addAll(blanks);
    change.accept(copy);
    return copy;
  }
}
