package org.neboa.datasets.internal.models;

import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.neboa.api.InputException;
import org.neboa.api.Provenance;
import org.neboa.api.Snapshot;

/** The file {@code model.json}. These records are its layout: changing them changes the format. */
record Manifest(ModelJson model, Optional<Provenance> provenance, boolean hasHeldOut) {
  /** The version that is written. Every earlier one is read too. */
  static final int FORMAT_VERSION = 3;

  private static final String VERSION = "format_version";
  private static final String PROVENANCE = "provenance";
  private static final String HELD_OUT = "has_held_out_scores";

  /** A key may be absent only if its component says what it then is. Nulls are left out. */
  static final ObjectMapper JSON =
      new ObjectMapper()
          .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .setDefaultPropertyInclusion(Include.NON_NULL)
          .setDefaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL));

  /** A snapshot, with only the names of its arrays. */
  record ModelJson(
      String family,
      Map<String, String> settings,
      SchemaJson schema,
      List<String> arrays,
      List<ModelJson> children) {
    static ModelJson of(Snapshot snapshot) {
      Map<String, String> settings = snapshot.settings().asMap();
      SchemaJson schema = SchemaJson.of(snapshot.schema());
      List<String> arrays = List.copyOf(snapshot.arrays().names());
      List<ModelJson> children = snapshot.children().stream().map(ModelJson::of).toList();
      return new ModelJson(snapshot.family(), settings, schema, arrays, children);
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
      JsonNode heldOut = root.remove(HELD_OUT);
      Provenance provenance = JSON.treeToValue(root.remove(PROVENANCE), Provenance.class);
      ModelJson model = JSON.treeToValue(root, ModelJson.class);
      boolean hasHeldOut = heldOut != null && heldOut.asBoolean();
      return new Manifest(model, Optional.ofNullable(provenance), hasHeldOut);
    } catch (JacksonException malformed) {
      String reason = malformed.getOriginalMessage().lines().findFirst().orElse("");
      throw new InputException("model.json is malformed: " + reason, malformed);
    }
  }
}
