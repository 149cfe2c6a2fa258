package org.neboa.datasets.internal.tables.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.DoubleStream;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.RawColumn;
import org.neboa.datasets.internal.tables.cells.StoredForm;
import org.neboa.datasets.internal.tables.cells.StoredType;

/** What a Parquet column's values stand for. The scale counts digits after a point or second. */
record ColumnMeaning(StoredType type, int scale, boolean isUnsigned, boolean isUuid) {
  private static final Cell RAW_BYTES =
      new Cell(StoredType.UNREADABLE, "this column holds raw bytes; store it as text or numbers");

  private static final int NANOS = 9;
  private static final int MAX_SCALE = 1000;
  private static final int LONG_DIGITS = 18;

  /** A long counts the nanoseconds of this many days. */
  private static final int DAYS_OF_NANOS = 100_000;

  private static final double[] EXACT_TENS =
      DoubleStream.iterate(1, power -> 10 * power).limit(23).toArray();

  /** The Julian day of 1 January 1970, from which Spark's INT96 timestamps count. */
  private static final long JULIAN_EPOCH = 2_440_588;

  private ColumnMeaning(StoredType type, int scale) {
    this(type, scale, false, false);
  }

  /** Writers give a logical type, or its older form, or both. */
  static ColumnMeaning of(SchemaElement column) {
    LogicalType logical = column.getLogicalType();
    if (logical == null || !logical.isSet()) {
      return ofOlderForm(column);
    }
    return switch (logical.getSetField()) {
      case TIMESTAMP -> {
        TimestampType time = logical.getTIMESTAMP();
        yield timed(
            time.isIsAdjustedToUTC() ? StoredType.INSTANT : StoredType.TIMESTAMP, time.getUnit());
      }
      case TIME -> timed(StoredType.TIME, logical.getTIME().getUnit());
      case DECIMAL -> decimal(logical.getDECIMAL().getScale());
      case DATE -> new ColumnMeaning(StoredType.DATE, 0);
      case BSON -> new ColumnMeaning(StoredType.UNREADABLE, 0);
      case INTEGER ->
          new ColumnMeaning(StoredType.INTEGER, 0, !logical.getINTEGER().isIsSigned(), false);
      case UUID -> new ColumnMeaning(StoredType.TEXT, 0, false, true);
      case FLOAT16 -> new ColumnMeaning(StoredType.REAL, 0);
      case UNKNOWN -> new ColumnMeaning(StoredType.NONE, 0);
      default -> ofOlderForm(column);
    };
  }

  private static ColumnMeaning ofOlderForm(SchemaElement column) {
    if (!column.isSetConverted_type()) {
      return ofPhysical(column.getType());
    }
    return switch (column.getConverted_type()) {
      case DECIMAL -> decimal(column.getScale());
      case DATE -> new ColumnMeaning(StoredType.DATE, 0);
      case TIME_MILLIS -> new ColumnMeaning(StoredType.TIME, 3);
      case TIME_MICROS -> new ColumnMeaning(StoredType.TIME, 6);
      case TIMESTAMP_MILLIS -> new ColumnMeaning(StoredType.INSTANT, 3);
      case TIMESTAMP_MICROS -> new ColumnMeaning(StoredType.INSTANT, 6);
      case UINT_32, UINT_64 -> new ColumnMeaning(StoredType.INTEGER, 0, true, false);
      case BSON, INTERVAL -> new ColumnMeaning(StoredType.UNREADABLE, 0);
      default -> ofPhysical(column.getType());
    };
  }

  private static ColumnMeaning ofPhysical(Type physical) {
    return switch (physical) {
      case BOOLEAN -> new ColumnMeaning(StoredType.BOOLEAN, 0);
      case INT32, INT64 -> new ColumnMeaning(StoredType.INTEGER, 0);
      case INT96 -> new ColumnMeaning(StoredType.INSTANT, 0);
      case FLOAT, DOUBLE -> new ColumnMeaning(StoredType.REAL, 0);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> new ColumnMeaning(StoredType.TEXT, 0);
    };
  }

  private static ColumnMeaning decimal(int scale) {
    return new ColumnMeaning(StoredType.DECIMAL, Objects.checkIndex(scale, MAX_SCALE));
  }

  private static ColumnMeaning timed(StoredType type, TimeUnit unit) {
    return new ColumnMeaning(type, unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : NANOS);
  }

  /** The form of the values that are a count within 64 bits, if the column may have such. */
  Optional<StoredForm> form(Type physical) {
    if (physical == Type.INT96) {
      return Optional.of(StoredForm.counts(StoredType.INSTANT, NANOS));
    }
    boolean isNumber = type == StoredType.INTEGER || type == StoredType.DECIMAL;
    boolean isCount = type == StoredType.DATE ? physical == Type.INT32 : type.isTime() || isNumber;
    boolean fits = isCount && scale <= LONG_DIGITS;
    return fits ? Optional.of(StoredForm.counts(type, scale)) : Optional.empty();
  }

  /** An integer that has no {@link #form}. */
  Cell of(long value) {
    if (type == StoredType.DECIMAL) {
      return new Cell(type, BigDecimal.valueOf(value, scale).toPlainString());
    }
    boolean isHuge = isUnsigned && value < 0;
    return isHuge ? new Cell(StoredType.DECIMAL, Long.toUnsignedString(value)) : Cell.of(value);
  }

  /** Sets a cell from its bytes. {@code form} is the index of its {@link #form}, or -1. */
  void set(RawColumn into, int row, int form, byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    switch (type) {
      case DECIMAL -> {
        BigInteger digits = new BigInteger(bytes);
        if (form >= 0 && digits.abs().bitLength() < Long.SIZE - 1) {
          into.set(row, form, digits.longValue());
        } else {
          into.set(row, new Cell(type, new BigDecimal(digits, scale).toPlainString()));
        }
      }
      case INSTANT -> {
        long nanos = buffer.order(ByteOrder.LITTLE_ENDIAN).getLong();
        long day = buffer.getInt() - JULIAN_EPOCH;
        if (Math.abs(day) < DAYS_OF_NANOS) {
          into.set(row, form, day * Duration.ofDays(1).toNanos() + nanos);
        } else {
          LocalDateTime time = LocalDate.ofEpochDay(day).atStartOfDay().plusNanos(nanos);
          into.set(row, Cell.time(time, true, true, Optional.of(ZoneOffset.UTC)));
        }
      }
      case REAL -> into.set(row, Cell.real(half(buffer.order(ByteOrder.LITTLE_ENDIAN).getShort())));
      case TEXT ->
          into.set(
              row, isUuid ? Cell.of(new UUID(buffer.getLong(), buffer.getLong())) : text(bytes));
      default -> into.set(row, RAW_BYTES);
    }
  }

  /** The shortest decimal that gives this float32, so that 0.1 is not 0.10000000149. */
  static double ofFloat(float value) {
    if (value == (short) value || !Float.isFinite(value)) {
      return value;
    }
    // Any six digits survive in a float32, and nine tell all apart.
    int decimals = 5 - (int) Math.floor(Math.log10(Math.abs(value)));
    for (; decimals >= 0 && decimals < EXACT_TENS.length; decimals++) {
      double rounded = Math.rint(value * EXACT_TENS[decimals]) / EXACT_TENS[decimals];
      if ((float) rounded == value) {
        return rounded;
      }
    }
    return Double.parseDouble(NumberOutput.toString(value, true));
  }

  /** Older writers do not mark their text as text, so any bytes that are UTF-8 count. */
  private static Cell text(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    boolean isText =
        !Cells.isMisdecoded(text)
            || (text.indexOf(0) < 0 && Arrays.equals(text.getBytes(UTF_8), bytes));
    return isText ? Cell.text(StoredType.TEXT, text) : RAW_BYTES;
  }

  /** A float16, which has a sign, 5 bits of exponent and 10 of fraction. */
  private static double half(short bits) {
    int exponent = (bits >> 10) & 0x1f;
    int fraction = bits & 0x3ff;
    double special = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
    double significand = exponent == 0 ? 2.0 * fraction : fraction + 0x400;
    double size = exponent == 0x1f ? special : Math.scalb(significand, exponent - 25);
    return bits < 0 ? -size : size;
  }
}
