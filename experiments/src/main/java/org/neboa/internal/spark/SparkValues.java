package org.neboa.internal.spark;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Shorts;
import com.google.common.primitives.SignedBytes;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.util.SparkDateTimeUtils$;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.TableFormat;
import org.neboa.api.TimeFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.ParsedNumber;
import org.neboa.datasets.internal.tables.cells.ParsedTime;
import org.neboa.datasets.internal.tables.cells.StoredType;

/**
 * Converts between Spark's values and a table's cells. The session's rows hold {@code java.time} or
 * {@code java.sql} values, and its zone reads a timestamp when the model's clock has no offset.
 */
record SparkValues(ZoneId zone, boolean javaTime) implements Serializable {
  static SparkValues of(SparkSession spark) {
    return new SparkValues(
        SparkDateTimeUtils$.MODULE$.getZoneId(spark.conf().get("spark.sql.session.timeZone")),
        Boolean.parseBoolean(spark.conf().get("spark.sql.datetime.java8API.enabled")));
  }

  /** The type of a column that neboa writes by itself, as in a sample. */
  static DataType typeOf(Schema schema, int index) {
    return switch (Cell.of(schema, index, 0).type()) {
      case BOOLEAN -> DataTypes.BooleanType;
      case INTEGER -> DataTypes.LongType;
      case REAL, DECIMAL -> DataTypes.DoubleType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampNTZType;
      case INSTANT -> DataTypes.TimestampType;
      default -> DataTypes.StringType;
    };
  }

  static boolean isTime(DataType type) {
    return type instanceof DateType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType;
  }

  static boolean isFlat(DataType type) {
    return type instanceof NumericType
        || type instanceof StringType
        || type instanceof BooleanType
        || type instanceof NullType
        || isTime(type);
  }

  /** Refuses a column whose cells are not single numbers, texts, truth values or times. */
  static void requireFlat(StructField field) {
    DataType type = field.dataType();
    if (!isFlat(type)) {
      throw new InputException(
          "the column %s has the type %s, but a cell must be one number, text, truth value or time; leave it out, or split it into columns"
              .formatted(Messages.quoted(field.name()), type.simpleString()));
    }
  }

  /** A float stands for the decimal that it prints as, so that 0.1 keeps its one decimal. */
  static double number(@Nullable Object value) {
    if (value instanceof Float narrow) {
      return Double.parseDouble(narrow.toString());
    }
    return value == null ? Double.NaN : ((Number) value).doubleValue();
  }

  double ticks(@Nullable Object value, TimeFormat format) {
    if (value == null) {
      return Double.NaN;
    }
    return (double) format.ticksAt(local(value), instant(value).map(OffsetDateTime::getOffset));
  }

  /** A value as a typed file gives it. */
  Cell cell(@Nullable Object value) {
    if (value == null) {
      return Cell.BLANK;
    }
    if (value instanceof String || value instanceof Boolean) {
      return Cell.of(value);
    }
    if (value instanceof BigDecimal decimal) {
      return new Cell(StoredType.DECIMAL, decimal.toPlainString());
    }
    if (value instanceof Number number) {
      boolean isReal = number instanceof Double || number instanceof Float;
      return isReal ? Cell.real(number(number)) : Cell.of(number.longValue());
    }
    boolean hasClock = !(value instanceof LocalDate || value instanceof java.sql.Date);
    return Cell.time(local(value), true, hasClock, instant(value).map(OffsetDateTime::getOffset));
  }

  private Optional<OffsetDateTime> instant(Object value) {
    Object modern = value instanceof Timestamp old ? old.toInstant() : value;
    return modern instanceof Instant instant
        ? Optional.of(instant.atZone(zone).toOffsetDateTime())
        : Optional.empty();
  }

  private LocalDateTime local(Object value) {
    Object modern = value instanceof java.sql.Date old ? old.toLocalDate() : value;
    if (modern instanceof LocalDate date) {
      return date.atStartOfDay();
    }
    Optional<LocalDateTime> zoned = instant(modern).map(OffsetDateTime::toLocalDateTime);
    return zoned.orElseGet(() -> (LocalDateTime) modern);
  }

  /** A cell as a value of a given type. A number is rounded to the nearest that the type holds. */
  @Nullable Object value(Schema schema, int index, double cell, DataType type) {
    if (Double.isNaN(cell) || type instanceof NullType) {
      return null;
    }
    Column column = schema.columns().get(index);
    if (type instanceof StringType) {
      return schema.spell(index, cell);
    }
    if (isTime(type)) {
      return time(column, cell, type);
    }
    if (type instanceof BooleanType) {
      return column.isNumeric() ? cell >= 0.5 : column.spell(cell).matches("(?i)true|1");
    }
    // A date such as 20240115 is that number, and not its ticks.
    boolean isPlain = column.isNumeric() && column.notation().time().isEmpty();
    double number = isPlain ? cell : ParsedNumber.of(column.spell(cell)).value();
    if (Double.isNaN(number)) {
      String label = Messages.quoted(column.spell(cell));
      throw new InputException(
          "the model's label %s does not fit the column %s, of type %s; cast the column to string"
              .formatted(label, Messages.quoted(column.name()), type.simpleString()));
    }
    return number(number, type);
  }

  private Object time(Column column, double cell, DataType type) {
    Optional<TimeFormat> format = column.notation().time();
    // A family of categories has made each time a label.
    Optional<ZonedDateTime> ticked = format.map(own -> zoned(own.timeAt(cell), own.offset()));
    ZonedDateTime time = ticked.orElseGet(() -> labelled(column.spell(cell)));
    if (type instanceof DateType) {
      return javaTime ? time.toLocalDate() : java.sql.Date.valueOf(time.toLocalDate());
    }
    if (type instanceof TimestampType) {
      return javaTime ? time.toInstant() : Timestamp.from(time.toInstant());
    }
    return format.map(own -> own.timeAt(cell)).orElse(time.toLocalDateTime());
  }

  private ZonedDateTime labelled(String label) {
    Optional<ParsedTime> parsed = ParsedTime.of(label, false);
    Optional<LocalDateTime> time = parsed.flatMap(own -> own.time(TableFormat.DateOrder.YMD));
    if (time.isEmpty()) {
      String problem = "the model's label " + Messages.quoted(label) + " is not a time";
      throw new InputException(problem + "; cast its column to string");
    }
    return zoned(time.get(), parsed.flatMap(ParsedTime::offset));
  }

  private ZonedDateTime zoned(LocalDateTime time, Optional<ZoneOffset> offset) {
    return time.atZone(offset.isPresent() ? offset.get() : zone);
  }

  private static Object number(double number, DataType type) {
    if (type instanceof DecimalType decimal) {
      int scale = decimal.scale();
      BigDecimal most = new BigDecimal("9".repeat(decimal.precision())).movePointLeft(scale);
      BigDecimal near = BigDecimal.valueOf(number).setScale(scale, RoundingMode.HALF_EVEN);
      return near.min(most).max(most.negate());
    }
    long whole = Math.round(number);
    return switch (type.typeName()) {
      case "byte" -> (Object) SignedBytes.saturatedCast(whole);
      case "short" -> (Object) Shorts.saturatedCast(whole);
      case "integer" -> (Object) Ints.saturatedCast(whole);
      case "long" -> (Object) whole;
      case "float" -> (Object) (float) number;
      default -> (Object) number;
    };
  }
}
