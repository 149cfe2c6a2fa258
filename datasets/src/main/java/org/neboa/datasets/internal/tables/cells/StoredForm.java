package org.neboa.datasets.internal.tables.cells;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.layout.Spelling;
import org.neboa.domain.internal.families.table.rules.Rule;

/** The form of numbers or times that a file holds in binary, which need never be text. */
public final class StoredForm extends Form {
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int NANOS = 9;

  /** Decimals, or for a time the digits after the second. */
  private final int scale;

  /** What a cell's digits are a multiple of, for each precision. */
  private final long[] steps;

  private StoredForm(StoredType type, Rule rule, int scale) {
    super(
        type,
        "",
        rule,
        ParsedNumber.withEitherMark(type.isTime() ? Double.NaN : (double) TENS[scale]));
    this.scale = scale;
    long second = TENS[scale];
    if (type == StoredType.DATE) {
      steps = new long[0];
    } else if (type.isTime()) {
      steps =
          LongStream.of(SECONDS_PER_DAY * second, second, second / 1000, second / 1_000_000)
              .filter(step -> step > 1)
              .toArray();
    } else {
      steps = IntStream.range(0, scale).mapToLong(i -> TENS[scale - i]).toArray();
    }
  }

  /** Cells whose digits are the bits of a float64 that is not NaN. */
  public static StoredForm reals(StoredType type) {
    return new StoredForm(type, Rule.BITS, 0);
  }

  /**
   * Cells that count units of {@code 10^-scale}: of a number, or of seconds from the start of 1970.
   * A date counts days. The scale is at most 18, or 9 for a time.
   */
  public static StoredForm counts(StoredType type, int scale) {
    return new StoredForm(type, type.isTime() ? Rule.FIXED : Rule.SCALED, scale);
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
    if (isOnOneClock
        && format.hasDate()
        && format.ticksPerDay() > 0
        && perDay % format.ticksPerDay() == 0) {
      long perTick = perDay / format.ticksPerDay();
      return digits -> (double) Math.floorDiv(digits, perTick);
    }
    return digits -> (double) format.ticksAt(second(digits), nano(digits), offset);
  }

  @Override
  public boolean hasDigits() {
    return true;
  }

  @Override
  int precisions() {
    return rule == Rule.BITS ? Spelling.MAX_DECIMALS + 1 : steps.length;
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

  @Override
  long hash() {
    return hashCode() | Long.MIN_VALUE;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof StoredForm that
        && type == that.type
        && rule == that.rule
        && scale == that.scale;
  }

  @Override
  public int hashCode() {
    return 31 * (31 * type.name().hashCode() + rule.name().hashCode()) + scale;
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
