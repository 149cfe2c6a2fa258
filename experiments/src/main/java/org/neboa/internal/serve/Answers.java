package org.neboa.internal.serve;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.Conditional;
import org.neboa.FittedModel;
import org.neboa.Prediction;
import org.neboa.api.Anomaly;
import org.neboa.api.CellDistribution;
import org.neboa.api.CellException;
import org.neboa.api.Column;
import org.neboa.api.Figure;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.json.JsonOutput;
import org.neboa.internal.config.Choices;
import org.neboa.internal.monitoring.AnyValues;
import org.neboa.internal.questions.SomeRows;

/** The routes that ask the model something. Their fields are the columns of the same commands. */
final class Answers {
  /** A route's keys, and how it writes the fields of its answer. */
  record Route(List<String> keys, Writer writer) {}

  @FunctionalInterface
  interface Writer {
    void write(Question question, JsonOutput out) throws IOException;
  }

  /** For a block of rows, each field's value by the row. */
  @FunctionalInterface
  private interface Fields {
    void add(FittedModel model, Table rows, Map<String, IntFunction<Object>> fields);

    default Map<String, IntFunction<Object>> of(FittedModel model, Table rows) {
      Map<String, IntFunction<Object>> fields = new LinkedHashMap<>();
      add(model, rows, fields);
      return fields;
    }
  }

  @FunctionalInterface
  private interface RowWork {
    void accept(TableText rows) throws IOException;
  }

  private static final double[] QUANTILES = {0.01, 0.05, 0.25, 0.5, 0.75, 0.95, 0.99};
  private static final long MOST_SKIPPED = 1L << 40;

  private final FittedModel model;
  private final Schema schema;

  /** The columns in which it matters whether a key is null or absent. */
  private final Set<String> telling;

  private final long seed;
  private final Limits limits;

  /** Readers are kept, since each indexes the model's labels. */
  private final TableReader reader;

  private final TableReader anyValuesReader;
  private final Map<Integer, TableReader> targetReaders = new ConcurrentHashMap<>();

  Answers(FittedModel model, long seed, Limits limits, RequestNotes notes) {
    this.model = model;
    this.schema = model.schema();
    this.telling = model.model().informativeBlanks();
    this.seed = seed;
    this.limits = limits;
    reader = new TableReader(TableFormat.DETECTED, notes::note).forModel(schema);
    anyValuesReader = reader.forModel(AnyValues.lenient(schema));
  }

  Map<String, Route> routes() {
    Map<String, Route> routes = new LinkedHashMap<>();
    routes.put("/score", new Route(List.of(Question.ROWS), this::score));
    routes.put("/anomaly", new Route(List.of(Question.ROWS, "rate"), this::anomaly));
    routes.put("/predict", new Route(List.of(Question.ROWS, "target", "interval"), this::predict));
    routes.put(
        "/impute", new Route(List.of(Question.ROWS, "method", "seed", "skip"), this::impute));
    routes.put("/sample", new Route(List.of("n", "given", "seed", "skip"), this::sample));
    routes.put("/query", new Route(List.of("event", "column", "given"), this::query));
    return routes;
  }

  private void score(Question question, JsonOutput out) throws IOException {
    writeFields(
        question,
        reader,
        out,
        (model, rows, fields) -> {
          Scores scores = model.score(rows);
          fields.put("log_density", scores::logDensity);
          fields.put("kind", scores::kind);
          if (scores.error().high() > 0) {
            fields.put("low", row -> scores.logDensity(row) + scores.error().low());
            fields.put("high", row -> scores.logDensity(row) + scores.error().high());
          }
        });
  }

  private void anomaly(Question question, JsonOutput out) throws IOException {
    double rate = question.real("rate", 0.01);
    writeFields(
        question,
        anyValuesReader,
        out,
        (model, rows, fields) -> {
          List<Anomaly> found = model.anomalies(rows, rate);
          fields.put("anomaly_score", row -> found.get(row).score());
          fields.put("p_value", row -> found.get(row).pValue());
          fields.put("flagged", row -> found.get(row).flagged());
          fields.put("column", row -> found.get(row).column().orElse(""));
          fields.put("expected", row -> found.get(row).expected().orElse(""));
        });
  }

  private void predict(Question question, JsonOutput out) throws IOException {
    int index = schema.indexOf(question.required("target"));
    Column target = schema.columns().get(index);
    double interval = question.real("interval", 0.9);
    limits.requireRows(question.rows().size(), target.states() + 1);
    writeFields(
        question,
        targetReaders.computeIfAbsent(index, this::readerIgnoringTarget),
        out,
        (model, rows, fields) -> {
          List<Prediction> each = model.predict(rows, target.name(), interval);
          fields.put("prediction", row -> value(index, each.get(row).value()));
          if (target.hasStates()) {
            IntStream.range(0, target.states())
                .forEach(
                    i -> fields.put("p_" + target.spell(i), row -> each.get(row).probability(i)));
          } else {
            fields.put("low", row -> value(index, each.get(row).interval().orElseThrow().low()));
            fields.put("high", row -> value(index, each.get(row).interval().orElseThrow().high()));
          }
          fields.put("kind", row -> each.get(row).kind());
        });
  }

  private void impute(Question question, JsonOutput out) throws IOException {
    FittedModel.Fill method =
        Choices.pick(
            "method", question.text("method").orElse("draw"), List.of(FittedModel.Fill.values()));
    long own = question.whole("seed", seed);
    long skip = skip(question);
    writeRows(
        question,
        reader,
        out,
        text -> {
          // Draws go by row number, so the rows stay together.
          Set<String> absent = new HashSet<>();
          byAbsentKeys(question.rows()).keySet().forEach(absent::addAll);
          text.writeFilled(model.withUnknown(absent).impute(text.table(), method, own, skip), out);
        });
  }

  private void sample(Question question, JsonOutput out) throws IOException {
    long count = question.whole("n", 1);
    if (count < 1) {
      throw new InputException("'n' must be at least 1");
    }
    limits.requireRows(count, schema.width());
    long own = question.whole("seed", seed);
    String[] given = question.all("given");
    Table rows =
        given.length == 0
            ? model.sample((int) count, own, skip(question))
            : model.given(given).sample((int) count, own, skip(question));
    out.json().writeArrayFieldStart(Question.ROWS);
    out.write(rows);
    out.json().writeEndArray();
  }

  private void query(Question question, JsonOutput out) throws IOException {
    Optional<String> column = question.text("column");
    if (column.isPresent() == (question.all("event").length > 0)) {
      throw new InputException("give either 'event' or 'column'");
    }
    Conditional given = model.given(question.all("given"));
    if (column.isPresent()) {
      writeDistribution(schema.indexOf(column.get()), given.distribution(column.get()), out);
      return;
    }
    Figure probability = given.probability(question.all("event"));
    out.write("probability", probability.value());
    out.write("low", probability.interval().map(Interval::low).orElse(probability.value()));
    out.write("high", probability.interval().map(Interval::high).orElse(probability.value()));
    out.write("kind", probability.kind());
  }

  private void writeDistribution(int index, CellDistribution cell, JsonOutput out)
      throws IOException {
    Column column = schema.columns().get(index);
    out.write("column", column.name());
    out.write("kind", cell.kind());
    if (column.hasStates()) {
      double[] probabilities = cell.probabilities(column.states());
      out.json().writeObjectFieldStart("probabilities");
      for (int state = 0; state < probabilities.length; state++) {
        out.write(column.spell(state), probabilities[state]);
      }
    } else {
      out.write("mean", value(index, cell.mean()));
      out.json().writeObjectFieldStart("quantiles");
      for (double share : QUANTILES) {
        out.write(Messages.number(share), value(index, cell.quantile(share)));
      }
    }
    out.json().writeEndObject();
  }

  /** A label, a time, or a number with all its digits. */
  private Object value(int index, double value) {
    Column column = schema.columns().get(index);
    return column.hasStates() || column.notation().time().isPresent()
        ? Cell.of(schema, index, Math.rint(value))
        : (Object) value;
  }

  /** The rows' own targets are not used, so none of them may stop the request. */
  private TableReader readerIgnoringTarget(int index) {
    List<Column> columns = new ArrayList<>(schema.columns());
    columns.set(index, AnyValues.lenient(schema).columns().get(index));
    return reader.forModel(schema.withColumns(columns));
  }

  private static long skip(Question question) {
    long skip = question.whole("skip", 0);
    if (skip < 0 || skip > MOST_SKIPPED) {
      throw new InputException("'skip' must be from 0 to " + MOST_SKIPPED);
    }
    return skip;
  }

  /** Rows that lack the same keys are answered together. */
  private void writeFields(Question question, TableReader reader, JsonOutput out, Fields wanted)
      throws IOException {
    writeRows(
        question,
        reader,
        out,
        text -> {
          List<Map<String, IntFunction<Object>>> fieldsOfRow =
              new ArrayList<>(Collections.nCopies(text.table().rows(), Map.of()));
          int[] places = new int[fieldsOfRow.size()];
          for (Map.Entry<Set<String>, List<Integer>> group :
              byAbsentKeys(question.rows()).entrySet()) {
            SomeRows some = new SomeRows(group.getValue().stream().mapToInt(row -> row));
            Map<String, IntFunction<Object>> fields =
                some.apply(
                    text.table(), rows -> wanted.of(model.withUnknown(group.getKey()), rows));
            for (int place = 0; place < some.size(); place++) {
              fieldsOfRow.set(some.index(place), fields);
              places[some.index(place)] = place;
            }
          }
          out.write(
              List.copyOf(fieldsOfRow.get(0).keySet()),
              places.length,
              row ->
                  fieldsOfRow.get(row).values().stream()
                      .map(field -> field.apply(places[row]))
                      .toList());
        });
  }

  private Map<Set<String>, List<Integer>> byAbsentKeys(RequestRows rows) {
    return IntStream.range(0, rows.size())
        .boxed()
        .collect(
            Collectors.groupingBy(
                row -> rows.absent(row, telling), LinkedHashMap::new, Collectors.toList()));
  }

  private static void writeRows(Question question, TableReader reader, JsonOutput out, RowWork work)
      throws IOException {
    out.json().writeArrayFieldStart(Question.ROWS);
    if (question.rows().size() > 0) {
      TableText text = reader.readText(question.rows(), Question.ROWS);
      try {
        work.accept(text);
      } catch (CellException fault) {
        throw text.locate(fault).at(Question.ROWS);
      }
    }
    out.json().writeEndArray();
  }
}
