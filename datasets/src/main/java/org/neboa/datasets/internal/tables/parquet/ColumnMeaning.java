package org.neboa.datasets.internal.tables.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Cells;
import org.neboa.datasets.internal.tables.cells.StoredType;

/**
 * What a Parquet column's integers or bytes stand for.
 *
 * @param scale a decimal's digits after the point, or a time's after the second
 */
record ColumnMeaning(StoredType type, int scale, boolean isUnsigned, boolean isUuid) {
  private static final Cell RAW_BYTES =
      new Cell(StoredType.UNREADABLE, "this column holds raw bytes; store it as text or numbers");

  private static final int NANOS = 9;
  private static final int MAX_SCALE = 1000;

  /** The Julian day of 1 January 1970, from which Spark's INT96 timestamps count. */
  private static final long JULIAN_EPOCH = 2_440_588;

  private ColumnMeaning(StoredType type, int scale) {
    this(type, scale, false, false);
  }

  /** Writers give a logical type, or its older form, or both. */
  static ColumnMeaning of(SchemaElement column) {
    LogicalType logical = column.isSetLogicalType() ? column.getLogicalType() : new LogicalType();
    if (logical.isSetTIMESTAMP()) {
      boolean isInstant = logical.getTIMESTAMP().isIsAdjustedToUTC();
      return new ColumnMeaning(
          isInstant ? StoredType.INSTANT : StoredType.TIMESTAMP,
          scale(logical.getTIMESTAMP().getUnit()));
    }
    if (logical.isSetTIME()) {
      return new ColumnMeaning(StoredType.TIME, scale(logical.getTIME().getUnit()));
    }
    if (logical.isSetDECIMAL()) {
      return decimal(logical.getDECIMAL().getScale());
    }
    if (logical.isSetDATE() || logical.isSetBSON()) {
      return new ColumnMeaning(logical.isSetDATE() ? StoredType.DATE : StoredType.UNREADABLE, 0);
    }
    if (logical.isSetINTEGER()) {
      return new ColumnMeaning(StoredType.INTEGER, 0, !logical.getINTEGER().isIsSigned(), false);
    }
    if (logical.isSetUUID()) {
      return new ColumnMeaning(StoredType.TEXT, 0, false, true);
    }
    if (logical.isSetFLOAT16() || logical.isSetUNKNOWN()) {
      return new ColumnMeaning(logical.isSetFLOAT16() ? StoredType.REAL : StoredType.NONE, 0);
    }
    return column.isSetConverted_type() ? ofOlderForm(column) : ofPhysical(column.getType());
  }

  private static ColumnMeaning ofOlderForm(SchemaElement column) {
    ConvertedType older = column.getConverted_type();
    return switch (older) {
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
    StoredType type =
        switch (physical) {
          case BOOLEAN -> StoredType.BOOLEAN;
          case INT32, INT64 -> StoredType.INTEGER;
          case INT96 -> StoredType.INSTANT;
          case FLOAT, DOUBLE -> StoredType.REAL;
          case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> StoredType.TEXT;
        };
    return new ColumnMeaning(type, 0);
  }

  private static ColumnMeaning decimal(int scale) {
    return new ColumnMeaning(StoredType.DECIMAL, Objects.checkIndex(scale, MAX_SCALE));
  }

  private static int scale(org.apache.parquet.format.TimeUnit unit) {
    return unit.isSetMILLIS() ? 3 : unit.isSetMICROS() ? 6 : NANOS;
  }

  Cell of(long value) {
    return switch (type) {
      case DECIMAL -> new Cell(type, BigDecimal.valueOf(value, scale).toPlainString());
      case DATE -> time(LocalDate.ofEpochDay(value).atStartOfDay());
      case TIME, TIMESTAMP, INSTANT -> {
        long perSecond = (long) Math.pow(10, scale);
        int nanos = (int) (Math.floorMod(value, perSecond) * (long) Math.pow(10, NANOS - scale));
        yield time(
            LocalDateTime.ofEpochSecond(Math.floorDiv(value, perSecond), nanos, ZoneOffset.UTC));
      }
      default ->
          isUnsigned && value < 0
              ? new Cell(StoredType.DECIMAL, Long.toUnsignedString(value))
              : Cell.of(value);
    };
  }

  Cell of(byte[] bytes) {
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return switch (type) {
      case DECIMAL -> new Cell(type, new BigDecimal(new BigInteger(bytes), scale).toPlainString());
      case INSTANT -> {
        long nanos = buffer.order(ByteOrder.LITTLE_ENDIAN).getLong();
        yield time(
            LocalDate.ofEpochDay(buffer.getInt() - JULIAN_EPOCH).atStartOfDay().plusNanos(nanos));
      }
      case REAL -> Cell.real(half(buffer.order(ByteOrder.LITTLE_ENDIAN).getShort()));
      case TEXT ->
          isUuid
              ? new Cell(type, new UUID(buffer.getLong(), buffer.getLong()).toString())
              : text(bytes);
      default -> RAW_BYTES;
    };
  }

  /** The shortest decimal that gives this float32, so that 0.1 is not 0.10000000149. */
  static Cell ofFloat(float value) {
    return Cell.real(Double.parseDouble(NumberOutput.toString(value, true)));
  }

  private Cell time(LocalDateTime time) {
    Optional<ZoneOffset> offset =
        Optional.of(ZoneOffset.UTC).filter(any -> type == StoredType.INSTANT);
    return Cell.time(time, type != StoredType.TIME, type != StoredType.DATE, offset);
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
    double size =
        exponent == 0x1f
            ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
            : Math.scalb(exponent == 0 ? 2.0 * fraction : fraction + 0x400, exponent - 25);
    return bits < 0 ? -size : size;
  }
}
