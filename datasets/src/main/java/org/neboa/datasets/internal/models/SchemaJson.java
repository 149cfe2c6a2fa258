package org.neboa.datasets.internal.models;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.IdFormat;
import org.neboa.api.InputException;
import org.neboa.api.Notation;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.TimeFormat;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;

/**
 * A schema as {@code model.json} lays it out. What format 2 added is written only where it is
 * needed, so that any other model stays in format 1.
 */
record SchemaJson(
    boolean named,
    List<ColumnJson> columns,
    @JsonSetter(nulls = Nulls.SET) @JsonInclude(Include.NON_NULL) @Nullable Double threshold,
    @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(Include.NON_EMPTY) List<String> fileColumns,
    @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(Include.NON_EMPTY)
        List<UnmodelledJson> unmodelled) {

  record ColumnJson(
      String name,
      String type,
      @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(Include.NON_EMPTY) List<String> labels,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(Include.NON_NULL) @Nullable TimeJson time,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(Include.NON_NULL) @Nullable Boolean declaredReal,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(Include.NON_NULL)
          @Nullable SpellingJson spelling) {
    static ColumnJson of(Column column, Schema schema) {
      return new ColumnJson(
          column.name(),
          column.type().toString(),
          column.labels(),
          column.notation().time().map(TimeJson::of).orElse(null),
          (schema.keepsSpelling() && column.notation().declaredReal()) ? true : null,
          schema.keptSpelling(column.name()).map(SpellingJson::of).orElse(null));
    }

    Column toColumn() {
      Notation notation =
          new Notation(
              Optional.ofNullable(time).map(TimeJson::toFormat),
              declaredReal != null && declaredReal);
      return new Column(
          name, constant(Column.Type.values(), "column type", type), labels, notation);
    }

    boolean needsFormat2() {
      return time != null
          || declaredReal != null
          || spelling != null
          || labels.size() > Column.MAX_LABELS;
    }
  }

  record TimeJson(
      String pattern,
      String tick,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(Include.NON_NULL)
          @Nullable Integer offsetSeconds) {
    static TimeJson of(TimeFormat format) {
      return new TimeJson(
          format.pattern(),
          written(format.tick()),
          format.offset().map(ZoneOffset::getTotalSeconds).orElse(null));
    }

    TimeFormat toFormat() {
      try {
        return new TimeFormat(
            pattern,
            constant(ChronoUnit.values(), "tick", tick),
            Optional.ofNullable(offsetSeconds).map(ZoneOffset::ofTotalSeconds));
      } catch (DateTimeException impossible) {
        throw new InputException("no clock is " + offsetSeconds + " seconds from UTC", impossible);
      }
    }
  }

  record SpellingJson(
      String prefix,
      String suffix,
      int leastDecimals,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(Include.NON_NULL) @Nullable Integer mostDecimals,
      String blank) {
    static SpellingJson of(Spelling own) {
      Integer most = own.mostDecimals().stream().boxed().findAny().orElse(null);
      return new SpellingJson(own.prefix(), own.suffix(), own.leastDecimals(), most, own.blank());
    }

    Spelling toSpelling() {
      OptionalInt most = mostDecimals == null ? OptionalInt.empty() : OptionalInt.of(mostDecimals);
      return new Spelling(prefix, suffix, leastDecimals, most, blank);
    }
  }

  record UnmodelledJson(
      String name,
      String reason,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(Include.NON_NULL) @Nullable IdJson ids) {
    static UnmodelledJson of(Unmodelled column) {
      return new UnmodelledJson(
          column.name(), written(column.reason()), column.ids().map(IdJson::of).orElse(null));
    }

    Unmodelled toUnmodelled() {
      return new Unmodelled(
          name,
          constant(Unmodelled.Reason.values(), "reason", reason),
          Optional.ofNullable(ids).map(IdJson::toFormat));
    }
  }

  record IdJson(String style, String prefix, int digits, String suffix, long first) {
    static IdJson of(IdFormat ids) {
      return new IdJson(
          written(ids.style()), ids.prefix(), ids.digits(), ids.suffix(), ids.first());
    }

    IdFormat toFormat() {
      return new IdFormat(
          constant(IdFormat.Style.values(), "identifier style", style),
          prefix,
          digits,
          suffix,
          first);
    }
  }

  static SchemaJson of(Schema schema) {
    return new SchemaJson(
        schema.named(),
        schema.columns().stream().map(column -> ColumnJson.of(column, schema)).toList(),
        schema.threshold().stream().boxed().findAny().orElse(null),
        schema.fileColumns(),
        schema.unmodelled().stream().map(UnmodelledJson::of).toList());
  }

  Schema toSchema() {
    Map<String, Spelling> spellings = new HashMap<>();
    for (ColumnJson column : columns) {
      if (column.spelling != null) {
        spellings.put(column.name, column.spelling.toSpelling());
      }
    }
    return new Schema(
        columns.stream().map(ColumnJson::toColumn).toList(),
        named,
        threshold == null ? OptionalDouble.empty() : OptionalDouble.of(threshold),
        fileColumns,
        unmodelled.stream().map(UnmodelledJson::toUnmodelled).toList(),
        spellings,
        !spellings.isEmpty());
  }

  boolean needsFormat2() {
    return !unmodelled.isEmpty() || columns.stream().anyMatch(ColumnJson::needsFormat2);
  }

  private static String written(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static <E extends Enum<E>> E constant(E[] all, String what, String name) {
    return Stream.of(all)
        .filter(known -> known.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(
            () ->
                new InputException(
                    "unknown " + what + " " + Messages.quoted(name) + "; upgrade neboa"));
  }
}
