package org.neboa.internal.serve;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.CharConversionException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.json.JsonObjects;

/** What a request asks: its rows, and the options in its body or in its address's query. */
final class Arguments {
  static final String ROWS = "rows";
  private static final int MOST_VALUES = 1000;

  /** The time to parse a decimal grows with the square of its length. */
  private static final int LONGEST_NUMBER = 1000;

  private final List<String> keys;
  private final Map<String, List<String>> options = new HashMap<>();
  private @Nullable RequestRows rows;

  /** Takes the route's keys, {@code rows} included, and a body: an object, only rows, or empty. */
  Arguments(
      List<String> keys, Map<String, List<String>> query, byte[] body, Schema model, Limits limits)
      throws IOException {
    this.keys = keys;
    query.forEach(this::put);
    try (JsonParser parser = JsonObjects.FACTORY.createParser(body)) {
      try {
        read(parser, model, limits);
      } catch (JsonProcessingException malformed) {
        throw JsonObjects.explain(malformed, parser);
      }
    } catch (CharConversionException misencoded) {
      throw new InputException("the body is not JSON in UTF-8", misencoded);
    }
  }

  RequestRows rows() {
    if (rows == null) {
      throw new InputException(
          "give the rows in the body, as {\"rows\": [{...}, ...]} or as [{...}, ...]");
    }
    return rows;
  }

  String[] all(String key) {
    return options.getOrDefault(key, List.of()).toArray(String[]::new);
  }

  Optional<String> text(String key) {
    if (all(key).length > 1) {
      throw new InputException("give one value for '" + key + "'");
    }
    return Stream.of(all(key)).findFirst();
  }

  String required(String key) {
    return text(key).orElseThrow(() -> new InputException("give '" + key + "'"));
  }

  double real(String key, double usual) {
    return number(key, Double::valueOf, "a number").orElse(usual);
  }

  /** JSON has one type of number, so 2.0 and 2e0 are whole. */
  long whole(String key, long usual) {
    return number(key, text -> new BigDecimal(text).longValueExact(), "a whole number")
        .orElse(usual);
  }

  private <T> Optional<T> number(String key, Function<String, T> parse, String expected) {
    try {
      return text(key).map(own -> own.length() > LONGEST_NUMBER ? "" : own).map(parse);
    } catch (NumberFormatException | ArithmeticException other) {
      String given = Messages.quoted(required(key));
      throw new InputException("'%s' must be %s, not %s".formatted(key, expected, given), other);
    }
  }

  private void read(JsonParser parser, Schema model, Limits limits) throws IOException {
    JsonToken first = parser.nextToken();
    if (first == JsonToken.START_ARRAY) {
      put(ROWS, List.of());
      rows = new RequestRows(parser, model, limits);
    }
    while (first == JsonToken.START_OBJECT && parser.nextToken() == JsonToken.FIELD_NAME) {
      String key = parser.currentName();
      List<String> values = new ArrayList<>();
      put(key, values);
      if (parser.nextToken() != JsonToken.START_ARRAY) {
        add(parser, key, values);
      } else if (key.equals(ROWS)) {
        rows = new RequestRows(parser, model, limits);
      } else {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          add(parser, key, values);
        }
      }
    }
    if (first != null && (first.isScalarValue() || parser.nextToken() != null)) {
      throw new InputException("the body must be one JSON object, or one list of rows");
    }
  }

  private void put(String key, List<String> values) {
    if (!keys.contains(key)) {
      String hint = keys.contains(ROWS) ? ". Rows go in a list, as in {\"rows\": [{...}]}" : "";
      throw new InputException(Messages.unknown("key", key, keys) + hint);
    }
    if (options.put(key, values) != null) {
      throw new InputException("'" + key + "' is given twice");
    }
  }

  private static void add(JsonParser parser, String key, List<String> values) throws IOException {
    if (key.equals(ROWS) || parser.currentToken().isStructStart() || values.size() == MOST_VALUES) {
      String takes = "'" + key + "' takes a text or a number, or a list of up to " + MOST_VALUES;
      throw new InputException(key.equals(ROWS) ? "'rows' must be a list, even of one row" : takes);
    }
    if (parser.currentToken() != JsonToken.VALUE_NULL) {
      values.add(parser.getText());
    }
  }
}
