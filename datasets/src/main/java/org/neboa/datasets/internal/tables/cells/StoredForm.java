package org.neboa.datasets.internal.tables.cells;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.neboa.api.Spelling;
import org.neboa.api.TimeFormat;

/** The form of numbers or times that a file holds in binary, which need never be text. */
public final class StoredForm extends Form {
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int NANOS = 9;

  /** Decimals, or for a time the digits after the second. */
  private final int scale;

  /** What a cell's digits are a multiple of, for each precision. */
  private final long[] steps;

  private StoredForm(Cell key, int precisions, Rule rule, int scale, long... steps) {
    super(key, key.plain().hashCode() | Long.MIN_VALUE, precisions, rule, factor(rule, scale));
    this.scale = scale;
    this.steps = steps;
  }

  private static ParsedNumber factor(Rule rule, int scale) {
    return ParsedNumber.withEitherMark(rule == Rule.FIXED ? Double.NaN : (double) TENS[scale]);
  }

  /** Cells whose digits are the bits of a float64 that is not NaN. */
  public static StoredForm reals(StoredType type) {
    return new StoredForm(new Cell(type, type + " bits"), Spelling.MAX_DECIMALS + 1, Rule.BITS, 0);
  }

  /**
   * Cells that count units of {@code 10^-scale}: of a number, or of seconds from the start of 1970.
   * A date counts days. The scale is at most 18, or 9 for a time.
   */
  public static StoredForm counts(StoredType type, int scale) {
    long second = TENS[scale];
    long day = type == StoredType.DATE ? 1 : SECONDS_PER_DAY * second;
    LongStream units =
        type.isTime()
            ? LongStream.of(day, second, second / 1000, second / 1_000_000)
            : LongStream.iterate(second, unit -> unit / 10).limit(scale);
    long[] steps = units.filter(step -> step > 1).toArray();
    Rule rule = type.isTime() ? Rule.FIXED : Rule.SCALED;
    return new StoredForm(new Cell(type, type + " " + scale), steps.length, rule, scale, steps);
  }

  @Override
  public String text(long digits) {
    if (rule == Rule.BITS) {
      return Cell.real(Double.longBitsToDouble(digits)).plain();
    }
    if (rule == Rule.SCALED) {
      return BigDecimal.valueOf(digits, scale).toPlainString();
    }
    LocalDateTime time = LocalDateTime.ofEpochSecond(second(digits), nano(digits), ZoneOffset.UTC);
    return Cell.time(time, type != StoredType.TIME, type != StoredType.DATE, offset()).plain();
  }

  /** Gives each time's tick in a format. */
  public LongToDoubleFunction ticksIn(TimeFormat format) {
    Optional<ZoneOffset> offset = offset();
    long perDay = type == StoredType.DATE ? 1 : SECONDS_PER_DAY * TENS[scale];
    boolean isOnOneClock =
        offset.isEmpty() || format.offset().isEmpty() || format.offset().equals(offset);
    long ticks = format.ticksPerDay();
    if (isOnOneClock && format.hasDate() && ticks > 0 && perDay % ticks == 0) {
      long perTick = perDay / ticks;
      return digits -> (double) Math.floorDiv(digits, perTick);
    }
    return digits -> (double) format.ticksAt(second(digits), nano(digits), offset);
  }

  @Override
  boolean isWithin(long digits, int precision) {
    if (rule != Rule.BITS) {
      return digits % steps[precision] == 0;
    }
    double value = Double.longBitsToDouble(digits);
    double power = (double) TENS[precision];
    return Math.rint(value * power) / power == value;
  }

  private long second(long digits) {
    return type == StoredType.DATE ? digits * SECONDS_PER_DAY : Math.floorDiv(digits, TENS[scale]);
  }

  private int nano(long digits) {
    return (int) (Math.floorMod(digits, TENS[scale]) * TENS[NANOS - scale]);
  }

  private Optional<ZoneOffset> offset() {
    return Optional.of(ZoneOffset.UTC).filter(any -> type == StoredType.INSTANT);
  }
}
