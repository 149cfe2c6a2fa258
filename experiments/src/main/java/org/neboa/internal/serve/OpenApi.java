package org.neboa.internal.serve;

import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.internal.config.Version;

/** The OpenAPI description: a fixed one, completed with the model's columns and the limits. */
final class OpenApi {
  /** Longer lists of labels are left out. */
  private static final int MOST_LABELS = 100;

  private OpenApi() {}

  static byte[] describe(Schema model, Limits limits, boolean needsToken) {
    try (InputStream in = OpenApi.class.getResourceAsStream("openapi.yaml")) {
      JsonMapper json = new JsonMapper();
      ObjectNode all = json.valueToTree(new org.yaml.snakeyaml.Yaml().load(in));
      ObjectNode most = all.withObject("/info").put("version", Version.NEBOA).putObject("x-limits");
      most.put("body_bytes", limits.bodyBytes()).put("rows", limits.rows(model.width()));
      most.put("workers", limits.workers()).put("queue", limits.queue());
      most.put("seconds", limits.patience().toSeconds());
      all.withObject("/components/schemas/Rows").put("maxItems", limits.rows(model.width()));
      ObjectNode columns = all.withObject("/components/schemas/Row/properties");
      model.columns().forEach(column -> describe(column, columns.putObject(column.name())));
      if (needsToken) {
        all.putArray("security").addObject().putArray("token");
      }
      return json.writerWithDefaultPrettyPrinter().writeValueAsBytes(all);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static void describe(Column column, ObjectNode property) {
    StoredType type = Cell.of(column, 0, "").type();
    String number = type == StoredType.INTEGER ? "integer" : "number";
    String name = type == StoredType.BOOLEAN ? "boolean" : type.isNumber() ? number : "string";
    property.putArray("type").add(name).add("null");
    if (type.isTime()) {
      property.put("description", "A date or time in ISO 8601, or as the training file wrote it.");
    }
    // These are not an enum, since a label that the fit never saw is allowed.
    if (type == StoredType.TEXT && column.labels().size() <= MOST_LABELS) {
      column.labels().forEach(property.putArray("examples")::add);
    }
  }
}
