package org.neboa.internal.report;

import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.neboa.api.Difference;
import org.neboa.api.Evaluation;
import org.neboa.api.Figure;
import org.neboa.api.Interval;
import org.neboa.api.internal.Messages;

/** Named results, printed as aligned lines or as one JSON object. */
public record Figures(@JsonValue ObjectNode figures) {
  private static final JsonMapper JSON =
      JsonMapper.builder().propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE).build();

  public Figures() {
    this(JSON.createObjectNode());
  }

  /** The figures nested under a name, which is added if it is new. */
  public Figures in(String name) {
    return new Figures(figures.withObjectProperty(name));
  }

  /** Any plain data, or other figures. JSON has no infinity, so that is a string. */
  public Figures with(String name, Object value) {
    Object plain = value instanceof Double x && !Double.isFinite(x) ? Messages.number(x) : value;
    figures.set(name, JSON.valueToTree(plain));
    return this;
  }

  public Figures with(String name, OptionalDouble value) {
    value.ifPresentOrElse(known -> with(name, known), () -> figures.putNull(name));
    return this;
  }

  public Figures with(String name, Figure figure) {
    with(name, figure.value()).withErrors(name + "_", figure);
    return with(name + "_kind", figure.kind().toString());
  }

  /** Adds a figure's standard error and interval, if it has them, but not its value. */
  Figures withErrors(String prefix, Figure figure) {
    figure.stdError().ifPresent(error -> with(prefix + "std_error", error));
    return withInterval(prefix, figure.interval());
  }

  private Figures withInterval(String prefix, Optional<Interval> interval) {
    interval.ifPresent(own -> with(prefix + "low", own.low()).with(prefix + "high", own.high()));
    return this;
  }

  public Figures with(Evaluation evaluation) {
    with("mean_log_density", evaluation.meanLogDensity()).with("std_error", evaluation.stdError());
    with("rows", evaluation.rows()).with("zero_density_rows", evaluation.zeroDensityRows());
    return with("kind", evaluation.kind().toString()).withInterval("", evaluation.interval());
  }

  /** The mean of an ensemble's members' own figures. */
  public Figures withOverMembers(Evaluation evaluation) {
    return with("mean_over_members", evaluation.meanLogDensity())
        .with("mean_over_members_std_error", evaluation.stdError());
  }

  public Figures with(Difference difference) {
    with("difference", difference.mean()).with("difference_std_error", difference.stdError());
    return with("noise", difference.isNoise());
  }

  /** A value for a cell of CSV, which is empty if there is none. */
  public Object cell(String name) {
    JsonNode value = figures.path(name);
    return value.isDouble() ? value.doubleValue() : value.asText("");
  }

  public String json(boolean indented) {
    return (indented ? figures.toPrettyString() : figures.toString()) + "\n";
  }

  /** Adds these figures to an object that is being written. */
  public void writeFields(JsonGenerator json) throws IOException {
    for (Map.Entry<String, JsonNode> figure : figures.properties()) {
      json.writeFieldName(figure.getKey());
      json.writeRawValue(figure.getValue().toString());
    }
  }

  /** Each name beside its value. */
  public List<List<String>> lines() {
    return figures.propertyStream().map(e -> List.of(e.getKey(), shown(e.getValue()))).toList();
  }

  private static String shown(JsonNode value) {
    if (value.isDouble()) {
      return TextTable.fixed(value.asDouble(), 6);
    }
    return value.isNull() ? "undefined" : value.asText();
  }
}
