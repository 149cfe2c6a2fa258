package org.neboa.datasets.internal.tables.parquet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.neboa.api.InputException;

/** What pandas notes in a footer, for which Parquet has no place, such as dtypes by name. */
record PandasMetadata(Map<String, String> dtypes, Optional<Range> index) {
  /** A named index of evenly spaced integers, for which no column is stored. */
  record Range(String name, long start, long step) {}

  private static final String KEY = "pandas";

  static PandasMetadata of(FileMetaData footer) {
    JsonNode notes = JsonNodeFactory.instance.missingNode();
    for (KeyValue pair :
        Objects.requireNonNullElse(footer.getKey_value_metadata(), List.<KeyValue>of())) {
      if (pair.getKey().equals(KEY) && pair.isSetValue()) {
        try {
          notes = new ObjectMapper().readTree(pair.getValue());
        } catch (JsonProcessingException damage) {
          throw new InputException("the notes that pandas left in its footer are damaged", damage);
        }
      }
    }
    Map<String, String> dtypes = new HashMap<>();
    for (JsonNode column : notes.path("columns")) {
      dtypes.put(column.path("field_name").asText(), column.path("numpy_type").asText());
    }
    return new PandasMetadata(
        dtypes, range(notes.path("index_columns").path(0), footer.getNum_rows()));
  }

  /** A slice of a table keeps the notes of the whole, so a range of another length is void. */
  private static Optional<Range> range(JsonNode index, long rows) {
    long start = index.path("start").asLong();
    long step = index.path("step").asLong();
    long stop = index.path("stop").asLong();
    return index.hasNonNull("name") && step != 0 && -Math.floorDiv(start - stop, step) == rows
        ? Optional.of(new Range(index.path("name").asText(), start, step))
        : Optional.empty();
  }

  /** Notes for the columns to which pandas would otherwise give another type. */
  static List<KeyValue> describing(List<OutputType> columns) {
    ObjectNode notes = JsonNodeFactory.instance.objectNode();
    notes.putArray("index_columns");
    notes.putArray("column_indexes");
    ArrayNode described = notes.putArray("columns");
    for (OutputType column : columns) {
      if (column.dtype().isPresent()) {
        String name = column.element().getName();
        ObjectNode own = described.addObject().put("name", name).put("field_name", name);
        own.put("pandas_type", "object").put("numpy_type", column.dtype().get());
        own.putNull("metadata");
      }
    }
    return described.isEmpty() ? List.of() : List.of(new KeyValue(KEY).setValue(notes.toString()));
  }
}
