package org.neboa.datasets.internal.models;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.internal.Messages;

/**
 * The file {@code model.json}. These records are its layout, so changing them changes the format.
 */
record Manifest(ModelJson model, Optional<Provenance> provenance, boolean hasHeldOut) {
  static final int FORMAT_VERSION = 1;

  private static final String VERSION = "format_version";
  private static final String PROVENANCE = "provenance";
  private static final String HELD_OUT = "has_held_out_scores";
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  /** A snapshot, with only the names of its arrays. */
  record ModelJson(
      String family,
      Map<String, String> settings,
      SchemaJson schema,
      List<String> arrays,
      List<ModelJson> children) {
    static ModelJson of(Snapshot snapshot) {
      return new ModelJson(
          snapshot.family(),
          snapshot.settings().asMap(),
          SchemaJson.of(snapshot.schema()),
          List.copyOf(snapshot.arrays().names()),
          snapshot.children().stream().map(ModelJson::of).toList());
    }
  }

  record SchemaJson(
      boolean named,
      List<ColumnJson> columns,
      @JsonSetter(nulls = Nulls.SET) @JsonInclude(JsonInclude.Include.NON_NULL)
          @Nullable Double threshold,
      @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
          List<String> fileColumns) {
    static SchemaJson of(Schema schema) {
      return new SchemaJson(
          schema.named(),
          schema.columns().stream().map(ColumnJson::of).toList(),
          schema.threshold().stream().boxed().findAny().orElse(null),
          schema.fileColumns());
    }

    Schema toSchema() {
      return new Schema(
          columns.stream().map(ColumnJson::toColumn).toList(),
          named,
          threshold == null ? OptionalDouble.empty() : OptionalDouble.of(threshold),
          fileColumns);
    }
  }

  record ColumnJson(
      String name,
      String type,
      @JsonSetter(nulls = Nulls.AS_EMPTY) @JsonInclude(JsonInclude.Include.NON_EMPTY)
          List<String> labels) {
    static ColumnJson of(Column column) {
      return new ColumnJson(column.name(), column.type().toString(), column.labels());
    }

    Column toColumn() {
      for (Column.Type known : Column.Type.values()) {
        if (known.name().equalsIgnoreCase(type)) {
          return new Column(name, known, labels);
        }
      }
      throw new InputException("unknown column type " + Messages.quoted(type) + "; upgrade neboa");
    }
  }

  byte[] encode() throws IOException {
    ObjectNode root = JSON.createObjectNode().put(VERSION, FORMAT_VERSION);
    provenance.ifPresent(known -> root.set(PROVENANCE, JSON.valueToTree(known)));
    root.put(HELD_OUT, hasHeldOut);
    root.setAll(JSON.<ObjectNode>valueToTree(model));
    return JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(root);
  }

  static Manifest decode(byte[] bytes) throws IOException {
    try {
      if (!(JSON.readTree(bytes) instanceof ObjectNode root) || root.path(VERSION).asInt() < 1) {
        throw new InputException("model.json has no " + VERSION);
      }
      int version = root.remove(VERSION).asInt();
      if (version > FORMAT_VERSION) {
        throw new InputException(
            "it has format version %s, but this neboa reads up to version %s; upgrade neboa"
                .formatted(version, FORMAT_VERSION));
      }
      boolean hasHeldOut = root.path(HELD_OUT).asBoolean();
      root.remove(HELD_OUT);
      JsonNode provenance = root.remove(PROVENANCE);
      return new Manifest(
          JSON.treeToValue(root, ModelJson.class),
          provenance == null
              ? Optional.empty()
              : Optional.ofNullable(JSON.treeToValue(provenance, Provenance.class)),
          hasHeldOut);
    } catch (JacksonException malformed) {
      throw new InputException(
          "model.json is malformed: "
              + malformed.getOriginalMessage().lines().findFirst().orElse(""),
          malformed);
    }
  }
}
