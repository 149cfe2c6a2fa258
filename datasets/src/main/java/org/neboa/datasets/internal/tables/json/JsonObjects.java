package org.neboa.datasets.internal.tables.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.StoredType;

/** Parses objects that follow one another, with or without a list around them. */
public final class JsonObjects {
  /** Python writes NaN and Infinity, which JSON does not have. */
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Line.MAX_CELL_LENGTH).build())
          .build();

  private final JsonParser parser;
  private long line;

  JsonObjects(InputStream in, Charset encoding) throws IOException {
    parser =
        encoding.equals(UTF_8)
            ? FACTORY.createParser(in)
            : FACTORY.createParser(new InputStreamReader(in, encoding));
  }

  /** The line on which the last object started. */
  long line() {
    return line;
  }

  /** Reads the next object's keys and, given a list for them, its values. False at the end. */
  boolean next(List<String> keys, @Nullable List<Cell> values) throws IOException {
    try {
      JsonToken token = parser.nextToken();
      while (token == JsonToken.END_ARRAY || (token == JsonToken.START_ARRAY && line == 0)) {
        token = parser.nextToken();
      }
      if (token == null) {
        return false;
      }
      line = parser.currentTokenLocation().getLineNr();
      if (token != JsonToken.START_OBJECT) {
        throw new InputException(
            "line " + line + ": each row must be a JSON object, such as {\"a\": 1}");
      }
      while (parser.nextToken() == JsonToken.FIELD_NAME) {
        keys.add(parser.currentName());
        parser.nextToken();
        if (values != null) {
          values.add(cell(parser));
        }
        parser.skipChildren();
      }
      return true;
    } catch (JsonProcessingException malformed) {
      throw explain(malformed, parser);
    }
  }

  /** The value at which a parser stands. */
  public static Cell cell(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_NULL -> Cell.BLANK;
      case VALUE_STRING -> Cell.text(StoredType.TEXT, parser.getText());
      case VALUE_TRUE, VALUE_FALSE -> new Cell(StoredType.BOOLEAN, parser.getText());
      case VALUE_NUMBER_INT ->
          parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? new Cell(StoredType.DECIMAL, parser.getText())
              : new Cell(StoredType.INTEGER, parser.getText());
      case VALUE_NUMBER_FLOAT ->
          parser.isNaN()
              ? Cell.real(parser.getDoubleValue())
              : new Cell(StoredType.REAL, withoutPointZero(parser.getText()));
      default -> Cell.NESTED;
    };
  }

  /** As in the other formats, a whole number is spelled the same whichever type holds it. */
  private static String withoutPointZero(String number) {
    return number.endsWith(".0") ? number.substring(0, number.length() - 2) : number;
  }

  /** Jackson's message, without its advice to programmers. */
  public static InputException explain(JsonProcessingException malformed, JsonParser parser) {
    JsonLocation place = requireNonNullElse(malformed.getLocation(), parser.currentLocation());
    String advised = "(?s)(, from `|: enable `| \\(for | \\(start marker).*";
    String own =
        malformed.getOriginalMessage().replaceFirst(advised, "").replaceAll("\\p{Cc}", "?");
    String problem = malformed instanceof JsonEOFException ? "it is cut off" : own;
    String advice = problem.contains("UTF-8") ? "; save it as UTF-8, or give --encoding" : "";
    String line = "line " + place.getLineNr();
    return new InputException(line + ": this is not valid JSON: " + problem + advice, malformed);
  }
}
