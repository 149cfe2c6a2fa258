package org.neboa.datasets.internal.tables.json;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.write.RowOutput;

/** Writes each row as a JSON object. Times are ISO 8601, and an infinity is a string. */
public record JsonOutput(JsonGenerator json) implements RowOutput {
  /** Writes an object on each line or, if {@code asList}, one list of them. */
  public static void write(OutputStream out, boolean asList, RowOutput.Content rows)
      throws IOException {
    JsonGenerator json = JsonObjects.FACTORY.createGenerator(out).setRootValueSeparator(null);
    if (asList) {
      json.writeStartArray();
    }
    rows.writeTo(new JsonOutput(json));
    if (asList) {
      json.writeEndArray();
      json.writeRaw('\n');
    }
    json.close();
  }

  @Override
  public void write(List<String> header, int rows, IntFunction<List<?>> row) throws IOException {
    List<String> keys = RowOutput.withAllNamed(header);
    for (int r = 0; r < rows; r++) {
      List<?> cells = row.apply(r);
      json.writeStartObject();
      for (int i = 0; i < keys.size(); i++) {
        write(keys.get(i), cells.get(i));
      }
      json.writeEndObject();
      if (json.getOutputContext().inRoot()) {
        json.writeRaw('\n');
      }
    }
    json.flush();
  }

  /** Writes one field of the open object. */
  public void write(String key, Object value) throws IOException {
    json.writeFieldName(key);
    Cell cell = Cell.of(value);
    if (cell.isBlank()) {
      json.writeNull();
    } else if (cell.type() == StoredType.BOOLEAN
        || (cell.type().isNumber() && !cell.plain().endsWith("inf"))) {
      json.writeRawValue(cell.plain());
    } else {
      json.writeString(cell.type().isTime() ? cell.plain().replace(' ', 'T') : cell.plain());
    }
  }
}
