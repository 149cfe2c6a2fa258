package org.neboa.datasets.internal.tables.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.StoredType;

/** The narrowest Parquet type that holds the cells of a column, and how each is stored in it. */
final class OutputType {
  // The most digits that Spark's decimals have, and the bytes that hold them.
  private static final int PRECISION = 38;
  private static final int DECIMAL_BYTES = 16;
  private static final int LONG_DIGITS = 19;

  private static final Map<StoredType, String> NULLABLE =
      Map.of(StoredType.INTEGER, "Int64", StoredType.BOOLEAN, "boolean");

  private final String name;
  private StoredType widest = StoredType.NONE;
  private int wholeDigits;
  private int scale;
  private boolean isNullable;

  /** Present while every cell is a duration, or a period, of the input's type. */
  private Optional<PandasCount> counts;

  /** {@code dtype} is the type in pandas of the input's column of this name, or empty. */
  OutputType(String name, String dtype) {
    this.name = name;
    this.isNullable = dtype.matches("U?Int\\d+|boolean");
    this.counts = PandasCount.of(dtype);
  }

  /** Widens the type for a cell, and returns the cell as {@link #write} must be given it. */
  Cell take(Cell given) {
    // A filled month is a date, and only its text is spelled as the period is.
    Cell cell = counts.isPresent() && given.type().isTime() ? Cell.of(given.text()) : given;
    counts = counts.filter(own -> cell.isBlank() || own.count(cell).isPresent());
    isNullable |= cell.isBlank();
    widest = widest.and(cell.type());
    if (cell.type() == StoredType.DECIMAL && !cell.isBlank()) {
      BigDecimal number = new BigDecimal(cell.plain());
      wholeDigits = Math.max(wholeDigits, number.precision() - number.scale());
      scale = Math.max(scale, number.scale());
    } else if (cell.type() == StoredType.INTEGER) {
      wholeDigits = Math.max(wholeDigits, LONG_DIGITS);
    }
    return cell;
  }

  /** The type that pandas must be told, or it would make floats of integers that have blanks. */
  Optional<String> dtype() {
    Optional<String> nullable = Optional.ofNullable(isNullable ? NULLABLE.get(widest) : null);
    return counts.isPresent() ? counts.map(PandasCount::dtype) : nullable;
  }

  SchemaElement element() {
    TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
    return switch (type()) {
      case BOOLEAN -> element(Type.BOOLEAN);
      case INTEGER -> element(Type.INT64);
      case REAL, PERCENT -> element(Type.DOUBLE);
      case DECIMAL -> {
        LogicalType meaning = LogicalType.DECIMAL(new DecimalType(scale, PRECISION));
        SchemaElement bytes = element(Type.FIXED_LEN_BYTE_ARRAY, ConvertedType.DECIMAL, meaning);
        yield bytes.setType_length(DECIMAL_BYTES).setScale(scale).setPrecision(PRECISION);
      }
      case DATE -> element(Type.INT32, ConvertedType.DATE, LogicalType.DATE(new DateType()));
      case TIME ->
          element(
              Type.INT64, ConvertedType.TIME_MICROS, LogicalType.TIME(new TimeType(false, micros)));
      case TIMESTAMP, INSTANT -> {
        TimestampType clock = new TimestampType(type() == StoredType.INSTANT, micros);
        yield element(Type.INT64, ConvertedType.TIMESTAMP_MICROS, LogicalType.TIMESTAMP(clock));
      }
      default -> element(Type.BYTE_ARRAY, ConvertedType.UTF8, LogicalType.STRING(new StringType()));
    };
  }

  private SchemaElement element(Type stored) {
    return new SchemaElement(name).setRepetition_type(FieldRepetitionType.OPTIONAL).setType(stored);
  }

  /** Old readers know only the converted type. */
  private SchemaElement element(Type stored, ConvertedType converted, LogicalType meaning) {
    return element(stored).setConverted_type(converted).setLogicalType(meaning);
  }

  /** Stores a cell that is not blank. */
  void write(Cell cell, ValuesWriter values) {
    switch (type()) {
      case BOOLEAN -> values.writeBoolean(Boolean.parseBoolean(cell.plain()));
      case INTEGER ->
          values.writeLong(
              counts.isPresent()
                  ? counts.get().count(cell).orElseThrow()
                  : Long.parseLong(cell.plain()));
      case REAL, PERCENT -> values.writeDouble(cell.number());
      case DECIMAL -> values.writeBytes(decimal(cell));
      case DATE -> values.writeInteger((int) cell.moment().toLocalDate().toEpochDay());
      case TIME, TIMESTAMP, INSTANT -> {
        OffsetDateTime moment = cell.moment();
        values.writeLong(
            moment.toEpochSecond() * 1_000_000 + moment.get(ChronoField.MICRO_OF_SECOND));
      }
      default -> values.writeBytes(Binary.fromConstantByteArray(cell.plain().getBytes(UTF_8)));
    }
  }

  private StoredType type() {
    boolean isTooLong = widest == StoredType.DECIMAL && wholeDigits + scale > PRECISION;
    return counts.isPresent() ? StoredType.INTEGER : isTooLong ? StoredType.TEXT : widest;
  }

  private Binary decimal(Cell cell) {
    BigInteger unscaled = new BigDecimal(cell.plain()).setScale(scale).unscaledValue();
    ByteBuffer bytes = ByteBuffer.allocate(DECIMAL_BYTES);
    bytes.putLong(unscaled.shiftRight(Long.SIZE).longValue()).putLong(unscaled.longValue());
    return Binary.fromConstantByteArray(bytes.array());
  }
}
