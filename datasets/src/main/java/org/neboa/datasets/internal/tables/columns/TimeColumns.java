package org.neboa.datasets.internal.tables.columns;

import static java.util.Objects.requireNonNull;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.LongToDoubleFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.TableFormat;
import org.neboa.api.TableFormat.DateOrder;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.DistinctCell;
import org.neboa.datasets.internal.tables.cells.ParsedTime;
import org.neboa.datasets.internal.tables.cells.ParsedTime.Field;
import org.neboa.datasets.internal.tables.cells.StoredForm;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;
import org.neboa.datasets.internal.tables.cells.TextForm;

/** Reads a file's columns of dates and times. What one block shows also holds for later ones. */
final class TimeColumns {
  /** pandas stores dates as midnights, and in JSON gives every time three decimals. */
  private static final Pattern MIDNIGHT = Pattern.compile("[ T]00:00:00(\\.0+)?$");

  private static final Pattern ZERO_FRACTION = Pattern.compile("(?<=:\\d\\d)\\.0+(?!\\d)");
  private static final Pattern ISO_MONTH = Pattern.compile("\\d{4}-\\d\\d");
  private static final int RECENT_DATES = 1 << 12;

  private final Optional<DateOrder> given;
  private final ColumnNotes notes;
  private final boolean isLiteral;
  private final Map<String, DateOrder> orders = new HashMap<>();
  private final Map<String, TimeFormat> formats = new HashMap<>();

  TimeColumns(TableFormat format, ColumnNotes notes) {
    this.given = format.dateOrder();
    this.isLiteral = format.isLiteral();
    this.notes = notes;
  }

  /**
   * Whether most cells have the shape of a time, and at least one is a real time. Cells such as 9am
   * and May 2024 are also common as labels, so then all must be times, and more than two differ.
   */
  static boolean holdsTimes(TextColumn text) {
    long cells = text.count();
    long shaped = 0;
    long others = 0;
    long unmistakable = 0;
    boolean anyReal = false;
    for (DistinctCell cell : text.filled().toList()) {
      ParsedTime time = ParsedTime.of(cell.text, false).orElse(null);
      if (time != null) {
        shaped += cell.count();
        unmistakable += isPlain(time) || ISO_MONTH.matcher(cell.text).matches() ? cell.count() : 0;
        anyReal = anyReal || Stream.of(DateOrder.values()).anyMatch(o -> time.time(o).isPresent());
      } else {
        others += cell.count();
      }
      if (2 * others > cells || (anyReal && 2 * unmistakable > cells)) {
        break;
      }
    }
    return anyReal && (2 * unmistakable > cells || (shaped == cells && text.filled().count() > 2));
  }

  /** Reads a training file's column in its own format, or a later file's in the model's. */
  ParsedColumn read(TextColumn text, Optional<Column> model) {
    String flag = model.isPresent() ? "" : LabelColumns.advice(text);
    String advice = "; correct it or leave it blank" + flag;
    // A sample speaks for the other times of a form only if they are unmistakable.
    Predicate<DistinctCell> isVague =
        cell -> ParsedTime.of(cell.text, false).filter(TimeColumns::isPlain).isEmpty();
    if (text.any(cell -> cell.isExample && isVague.test(cell))) {
      text.listAll();
    }
    Map<DistinctCell, ParsedTime> cells = new LinkedHashMap<>();
    Pattern padding = text.all(TimeColumns::isStoredMidnight) ? MIDNIGHT : ZERO_FRACTION;
    for (DistinctCell cell : text.filled().toList()) {
      boolean isPadded = model.isEmpty() && cell.type != StoredType.NONE;
      String bare = isPadded ? padding.matcher(cell.text).replaceFirst("") : cell.text;
      Optional<ParsedTime> time = ParsedTime.of(bare, true);
      cells.put(cell, time.orElseThrow(() -> text.error(cell, "is not a date or time" + advice)));
    }
    Optional<TimeFormat> known = model.flatMap(column -> column.notation().time());
    DateOrder order = order(text, cells, known);
    Supplier<TimePatterns> patterns = () -> new TimePatterns(List.copyOf(cells.values()), order);
    int firstYear =
        known.isPresent()
            ? known.get().firstYear()
            : isLiteral ? TimeFormat.USUAL_FIRST_YEAR : patterns.get().firstYear(text.name());
    cells.replaceAll((cell, time) -> time.from(firstYear));
    Parser parser = new Parser(text, order, firstYear, advice);
    cells.values().forEach(parser::local);
    if (!cells.isEmpty()) {
      formats.computeIfAbsent(text.name(), name -> patterns.get().format(firstYear));
    }
    TimeFormat written = formats.getOrDefault(text.name(), known.orElse(null));
    if (written == null) {
      throw text.error(text.distinct().get(0), "is blank, as is every time");
    }
    TimeFormat format = known.orElse(written);
    TextColumn.Values ticks =
        text.values(
            cell -> ticks(text, cell, requireNonNull(cells.get(cell)), order, format),
            example -> parser.compiled(example, format));
    if (text.any(cell -> cell.isExample && cell.form instanceof TextForm)) {
      // A parser of text may fail and is for one thread, so it does all its rows at once.
      double[] all = new double[text.size()];
      ticks.accept(all, 0);
      ticks = (into, first) -> System.arraycopy(all, first, into, 0, into.length);
    }
    DoubleFunction<String> writer =
        value -> written.spell((double) written.ticksAt(format.timeAt(value), format.offset()));
    Column column = model.orElse(Column.time(text.name(), format));
    return new ParsedColumn(text, column, ticks, new ParsedColumn.Times(writer, parser::exact));
  }

  /** Reads the cells of a column whose order and century are settled. */
  private record Parser(TextColumn text, DateOrder order, int firstYear, String advice) {
    ParsedTime parse(DistinctCell cell) {
      return ParsedTime.of(cell.text, true).orElseThrow().from(firstYear);
    }

    Cell exact(DistinctCell cell) {
      ParsedTime time = parse(cell);
      return Cell.time(local(time), time.has(Field.YEAR), time.has(Field.HOUR), time.offset());
    }

    /** Reads the cells of one form by the places of an example's fields. Dates often repeat. */
    LongToDoubleFunction compiled(DistinctCell example, TimeFormat format) {
      if (example.form instanceof StoredForm stored) {
        return stored.ticksIn(format);
      }
      ParsedTime time = parse(example);
      long[] recent = new long[time.has(Field.HOUR) ? 1 : RECENT_DATES];
      double[] ticks = new double[recent.length];
      Arrays.fill(recent, -1);
      return digits -> {
        int slot = (int) ((digits * 0x9E3779B97F4A7C15L) >>> 40) & (recent.length - 1);
        if (recent[slot] != digits) {
          ticks[slot] =
              (double) format.ticksAt(local(time.overwritten(example.form, digits)), time.offset());
          recent[slot] = digits;
        }
        return ticks[slot];
      };
    }

    /** If there is no such time, the error is at the column's first that is impossible. */
    LocalDateTime local(ParsedTime time) {
      Optional<LocalDateTime> local = time.time(order);
      for (int row = 0; local.isEmpty(); row++) {
        DistinctCell cell = text.at(row);
        if (!cell.isBlank() && parse(cell).time(order).isEmpty()) {
          String read =
              parse(cell).has(Field.FIRST) ? " in the order " + order + " (see --dates)" : "";
          throw text.error(cell, "is not a possible date or time" + read + advice);
        }
      }
      return local.get();
    }
  }

  /** Whether a cell is a possible time of a format's kind. */
  boolean canRead(DistinctCell cell, TimeFormat format) {
    DateOrder order = given.or(() -> orderOf(format)).orElse(DateOrder.DMY);
    return ParsedTime.of(cell.text, true)
        .map(time -> time.from(format.firstYear()))
        .filter(time -> time.time(order).isPresent() && isLike(time, format))
        .isPresent();
  }

  private static boolean isLike(ParsedTime time, TimeFormat format) {
    boolean lacksDay = format.hasDate() && format.ticksPerDay() > 0 && !time.hasDay();
    return time.has(Field.YEAR) == format.hasDate() && !lacksDay;
  }

  private static boolean isPlain(ParsedTime time) {
    return time.has(Field.MINUTES) || time.hasDay();
  }

  private static boolean isStoredMidnight(DistinctCell cell) {
    return cell.type == StoredType.DATE
        || (cell.type != StoredType.NONE && MIDNIGHT.matcher(cell.text).find());
  }

  private double ticks(
      TextColumn text, DistinctCell cell, ParsedTime parsed, DateOrder order, TimeFormat format) {
    LocalDateTime time = parsed.time(order).orElseThrow();
    double ticks = (double) format.ticksAt(time, parsed.offset());
    if (!isLike(parsed, format) || Math.abs(ticks) > 0x1p53) {
      throw text.error(
          cell, "is not a time like " + format.spell(0) + "; correct it or leave it blank");
    }
    if (parsed.has(Field.ZONE) != format.offset().isPresent() && parsed.has(Field.HOUR)) {
      notes.add(
          text, "times with and without an offset from UTC are taken to be on the same clock");
    } else if (!parsed.offset().equals(format.offset()) && parsed.has(Field.ZONE)) {
      notes.add(text, "times are converted to the offset " + format.offset().orElseThrow());
    } else if (format.hasDate() && !format.timeAt(ticks).equals(time)) {
      notes.add(
          text, "times are cut to whole " + format.tick().toString().toLowerCase(Locale.ROOT));
    }
    return ticks;
  }

  /** The order that is given, or that the cells prove, or else that the model's file had. */
  private DateOrder order(
      TextColumn text, Map<DistinctCell, ParsedTime> cells, Optional<TimeFormat> model) {
    Optional<DateOrder> settled = given.or(() -> Optional.ofNullable(orders.get(text.name())));
    List<ParsedTime> open = cells.values().stream().filter(time -> time.has(Field.FIRST)).toList();
    if (settled.isPresent() || open.isEmpty()) {
      return settled.orElse(DateOrder.DMY);
    }
    Optional<DateOrder> usual = model.flatMap(TimeColumns::orderOf);
    Map<DateOrder, Long> possible = new EnumMap<>(DateOrder.class);
    // Nearly any date with a short year also reads year first, so that needs days that vary.
    boolean endsVary = variety(open, Field.YEAR) > variety(open, Field.FIRST);
    for (DateOrder order : DateOrder.values()) {
      if (order != DateOrder.YMD || endsVary || usual.equals(Optional.of(order))) {
        possible.put(order, open.stream().filter(time -> time.time(order).isPresent()).count());
      }
    }
    long most = Collections.max(possible.values());
    possible.values().removeIf(count -> count < most);
    List<DateOrder> best = List.copyOf(possible.keySet());
    DateOrder order = usual.filter(best::contains).orElse(best.get(0));
    if (most == open.size() && usual.filter(best::contains).isEmpty()) {
      cells.forEach((cell, time) -> refuseIfAmbiguous(text, cell, time, best));
      String note = "dates are read as %s, not the model's %s";
      usual.ifPresent(other -> notes.add(text, note.formatted(order, other)));
    }
    if (best.size() == 1 || usual.isPresent()) {
      orders.put(text.name(), order);
    }
    return order;
  }

  private static void refuseIfAmbiguous(
      TextColumn text, DistinctCell cell, ParsedTime time, List<DateOrder> orders) {
    DateTimeFormatter inWords = DateTimeFormatter.ofPattern("d MMMM uuuu", Locale.ENGLISH);
    Stream<LocalDateTime> possible = orders.stream().flatMap(order -> time.time(order).stream());
    List<String> readings = possible.map(inWords::format).distinct().toList();
    if (readings.size() > 1) {
      String flags = String.join(" or ", orders.stream().map(order -> "--dates " + order).toList());
      throw text.error(cell, "may be " + String.join(" or ", readings) + "; give " + flags);
    }
  }

  /** The ticks of one time that a user typed. */
  static double ticks(String text, TimeFormat format) {
    DateOrder order = orderOf(format).orElse(DateOrder.YMD);
    ParsedTime time =
        ParsedTime.of(text, true).map(own -> own.from(format.firstYear())).orElse(null);
    if (time == null || time.has(Field.YEAR) != format.hasDate() || time.time(order).isEmpty()) {
      throw new InputException(Messages.quoted(text) + " is not a time like " + format.spell(0));
    }
    return (double) format.ticksAt(time.time(order).orElseThrow(), time.offset());
  }

  /** The order in a format's dates, if they leave it open. */
  private static Optional<DateOrder> orderOf(TimeFormat format) {
    String pattern = format.pattern();
    if (ParsedTime.of(format.spell(0), true).filter(time -> time.has(Field.FIRST)).isEmpty()) {
      return Optional.empty();
    }
    boolean dayFirst = pattern.indexOf('d') < pattern.indexOf('M');
    boolean yearFirst = pattern.indexOf('u') < pattern.indexOf('M');
    return Optional.of(dayFirst ? DateOrder.DMY : yearFirst ? DateOrder.YMD : DateOrder.MDY);
  }

  private static long variety(List<ParsedTime> times, Field field) {
    return times.stream().map(time -> time.get(field)).distinct().count();
  }
}
