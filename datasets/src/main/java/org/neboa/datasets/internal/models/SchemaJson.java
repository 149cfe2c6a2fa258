package org.neboa.datasets.internal.models;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static com.fasterxml.jackson.annotation.Nulls.AS_EMPTY;
import static com.fasterxml.jackson.annotation.Nulls.SET;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.InputException;
import org.neboa.api.Notation;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.Spelling.Marks;
import org.neboa.api.StandIn;
import org.neboa.api.TimeFormat;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;

/** A schema as {@code model.json} lays it out. */
record SchemaJson(
    boolean named,
    List<ColumnJson> columns,
    @JsonSetter(nulls = SET) @Nullable Double threshold,
    @JsonSetter(nulls = AS_EMPTY) @JsonInclude(NON_EMPTY) List<String> fileColumns,
    @JsonSetter(nulls = AS_EMPTY) @JsonInclude(NON_EMPTY) List<UnmodelledJson> unmodelled,
    @JsonSetter(nulls = AS_EMPTY) @JsonInclude(NON_EMPTY) List<String> subject,
    @JsonSetter(nulls = AS_EMPTY) @JsonInclude(NON_EMPTY) List<String> inputs,
    @JsonSetter(nulls = AS_EMPTY) @JsonInclude(NON_EMPTY) List<String> sequence) {

  record ColumnJson(
      String name,
      String type,
      @JsonSetter(nulls = AS_EMPTY) @JsonInclude(NON_EMPTY) List<String> labels,
      @JsonSetter(nulls = SET) @Nullable TimeJson time,
      @JsonSetter(nulls = SET) @JsonAlias("declared_real") @Nullable Boolean declared,
      @JsonSetter(nulls = SET) @Nullable SpellingJson spelling,
      @JsonSetter(nulls = SET) @Nullable Marks marks) {
    static ColumnJson of(Column column, Schema schema) {
      return new ColumnJson(
          column.name(),
          column.type().toString(),
          column.labels(),
          column.notation().time().map(TimeJson::of).orElse(null),
          (schema.layout().keepsSpelling() && column.notation().declared()) ? true : null,
          schema.layout().keptSpelling(column.name()).map(SpellingJson::of).orElse(null),
          schema.layout().marks(column.name()).orElse(null));
    }

    Column toColumn() {
      Optional<TimeFormat> format = Optional.ofNullable(time).map(TimeJson::toFormat);
      Notation notation = new Notation(format, declared != null && declared);
      return new Column(name, constant(Column.Type.class, "column type", type), labels, notation);
    }
  }

  record TimeJson(
      String pattern,
      String tick,
      @JsonSetter(nulls = SET) @Nullable Integer offsetSeconds,
      @JsonSetter(nulls = SET) @Nullable Integer firstYear) {
    static TimeJson of(TimeFormat format) {
      Integer offset = format.offset().map(ZoneOffset::getTotalSeconds).orElse(null);
      Integer year = format.firstYear() == TimeFormat.USUAL_FIRST_YEAR ? null : format.firstYear();
      return new TimeJson(format.pattern(), written(format.tick()), offset, year);
    }

    TimeFormat toFormat() {
      try {
        ChronoUnit unit = constant(ChronoUnit.class, "tick", tick);
        int year = Objects.requireNonNullElse(firstYear, TimeFormat.USUAL_FIRST_YEAR);
        ZoneOffset offset = offsetSeconds == null ? null : ZoneOffset.ofTotalSeconds(offsetSeconds);
        return new TimeFormat(pattern, unit, Optional.ofNullable(offset), year);
      } catch (DateTimeException impossible) {
        throw new InputException("no clock is " + offsetSeconds + " seconds from UTC", impossible);
      }
    }
  }

  record SpellingJson(
      String prefix,
      String suffix,
      int leastDecimals,
      @JsonSetter(nulls = SET) @Nullable Integer mostDecimals,
      String blank) {
    static final SpellingJson PLAIN = new SpellingJson("", "", 0, null, "");

    static SpellingJson of(Spelling own) {
      Integer most = own.mostDecimals().stream().boxed().findAny().orElse(null);
      return new SpellingJson(own.prefix(), own.suffix(), own.leastDecimals(), most, own.blank());
    }

    Spelling toSpelling(@Nullable Marks marks) {
      OptionalInt most = mostDecimals == null ? OptionalInt.empty() : OptionalInt.of(mostDecimals);
      return new Spelling(prefix, suffix, leastDecimals, most, blank, Optional.ofNullable(marks));
    }
  }

  record UnmodelledJson(
      String name,
      String reason,
      @JsonSetter(nulls = SET) @Nullable StandIn standIn,
      @JsonSetter(nulls = SET) @Nullable IdJson ids) {
    static UnmodelledJson of(Unmodelled column) {
      return new UnmodelledJson(
          column.name(), written(column.reason()), column.standIn().orElse(null), null);
    }

    Unmodelled toUnmodelled() {
      Unmodelled.Reason why = constant(Unmodelled.Reason.class, "reason", reason);
      return new Unmodelled(
          name, why, Optional.ofNullable(ids == null ? standIn : ids.toStandIn()));
    }
  }

  /** What format 2 has in place of a stand-in. */
  record IdJson(String style, String prefix, int digits, String suffix, long first) {
    StandIn toStandIn() {
      return switch (style) {
        case "counter" -> StandIn.counter(prefix, digits, suffix, first);
        case "uuid" -> new StandIn("{uuid}", first, true, 0);
        case "upper_case_uuid" -> new StandIn("{UUID}", first, true, 0);
        default -> throw new InputException("unknown identifier style " + Messages.quoted(style));
      };
    }
  }

  static SchemaJson of(Schema schema) {
    FileLayout file = schema.layout();
    List<ColumnJson> all = schema.columns().stream().map(c -> ColumnJson.of(c, schema)).toList();
    Double threshold = file.threshold().stream().boxed().findAny().orElse(null);
    List<UnmodelledJson> others = file.unmodelled().stream().map(UnmodelledJson::of).toList();
    return new SchemaJson(
        schema.named(),
        all,
        threshold,
        file.columns(),
        others,
        file.subject(),
        file.inputs(),
        file.sequence());
  }

  Schema toSchema() {
    Map<String, Spelling> spellings = new HashMap<>();
    for (ColumnJson column : columns) {
      if (column.spelling != null || column.marks != null) {
        SpellingJson own = Objects.requireNonNullElse(column.spelling, SpellingJson.PLAIN);
        spellings.put(column.name, own.toSpelling(column.marks));
      }
    }
    List<Column> modelled = columns.stream().map(ColumnJson::toColumn).toList();
    OptionalDouble cut = threshold == null ? OptionalDouble.empty() : OptionalDouble.of(threshold);
    List<Unmodelled> others = unmodelled.stream().map(UnmodelledJson::toUnmodelled).toList();
    boolean isKept = columns.stream().anyMatch(column -> column.spelling != null);
    FileLayout layout =
        new FileLayout(cut, fileColumns, others, subject, inputs, sequence, spellings, isKept);
    return new Schema(modelled, named, layout);
  }

  private static String written(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  private static <E extends Enum<E>> E constant(Class<E> type, String what, String name) {
    if (!EnumUtils.isValidEnumIgnoreCase(type, name)) {
      throw new InputException("unknown " + what + " " + Messages.quoted(name) + "; upgrade neboa");
    }
    return EnumUtils.getEnumIgnoreCase(type, name);
  }
}
