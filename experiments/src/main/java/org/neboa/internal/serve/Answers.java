package org.neboa.internal.serve;

import static org.neboa.internal.serve.Question.ROWS;

import java.io.IOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.FittedModel;
import org.neboa.api.CellException;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.json.JsonOutput;
import org.neboa.internal.config.Choices;
import org.neboa.internal.report.DriftReport;
import org.neboa.internal.verbs.AnomalyVerb;
import org.neboa.internal.verbs.DriftVerb;
import org.neboa.internal.verbs.Input;
import org.neboa.internal.verbs.PredictVerb;
import org.neboa.internal.verbs.QueryVerb;
import org.neboa.internal.verbs.Results;
import org.neboa.internal.verbs.RowVerb;
import org.neboa.internal.verbs.SampleVerb;
import org.neboa.internal.verbs.ScoreVerb;

/** The routes that ask the model something. Their fields are the columns of the same commands. */
final class Answers {
  /** A route's keys, and how it writes the fields of its answer. */
  record Route(List<String> keys, Writer writer) {}

  @FunctionalInterface
  interface Writer {
    void write(Question question, JsonOutput out) throws IOException;
  }

  @FunctionalInterface
  private interface RowWork {
    void accept(TableText rows) throws IOException;
  }

  private static final long MOST_SKIPPED = 1L << 40;

  private final FittedModel model;
  private final Schema schema;

  /** The columns in which it matters whether a key is null or absent. */
  private final Set<String> telling;

  private final long seed;
  private final Limits limits;

  private final TableReader plain;

  /** Readers are kept, since each indexes the model's labels. */
  private final Map<Input, TableReader> readers = new ConcurrentHashMap<>();

  Answers(FittedModel model, long seed, Limits limits, RequestNotes notes) {
    this.model = model;
    this.schema = model.schema();
    this.telling = model.model().informativeBlanks();
    this.seed = seed;
    this.limits = limits;
    this.plain = new TableReader(TableFormat.DETECTED, notes::note);
  }

  Map<String, Route> routes() {
    Map<String, Route> routes = new LinkedHashMap<>();
    routes.put("/score", rowByRow(List.of(ROWS), question -> new ScoreVerb()));
    routes.put(
        "/anomaly",
        rowByRow(
            List.of(ROWS, "rate"),
            question -> new AnomalyVerb(question.real("rate", AnomalyVerb.USUAL_RATE))));
    routes.put("/predict", rowByRow(List.of(ROWS, "target", "interval"), this::prediction));
    routes.put("/impute", new Route(List.of(ROWS, "method", "seed", "skip"), this::impute));
    routes.put("/sample", new Route(List.of("n", "given", "seed", "skip"), this::sample));
    routes.put("/query", new Route(List.of("event", "column", "given"), this::query));
    routes.put("/drift", new Route(List.of(ROWS, "level"), this::drift));
    return routes;
  }

  private RowVerb prediction(Question question) {
    return new PredictVerb(
        schema, question.required("target"), question.real("interval", PredictVerb.USUAL_INTERVAL));
  }

  private void impute(Question question, JsonOutput out) throws IOException {
    FittedModel.Fill method =
        Choices.pick(
            "method", question.text("method").orElse("draw"), List.of(FittedModel.Fill.values()));
    long own = question.whole("seed", seed);
    long skip = skip(question);
    writeRows(
        question,
        Input.STRICT,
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
    SampleVerb verb = new SampleVerb(question.all("given"), question.whole("seed", seed));
    out.json().writeArrayFieldStart(ROWS);
    out.write(verb.draw(model.context(), (int) count, skip(question)));
    out.json().writeEndArray();
  }

  private void query(Question question, JsonOutput out) throws IOException {
    Optional<String> column = question.text("column");
    if (column.isEmpty() == question.all("event").isEmpty()) {
      throw new InputException("give either 'event' or 'column'");
    }
    QueryVerb query = new QueryVerb(model.context(), question.all("given"));
    writeFields(
        column
            .map(name -> query.fields(name, query.distribution(name)))
            .orElseGet(() -> QueryVerb.fields(query.probability(question.all("event")))),
        out);
  }

  /** A batch is compared as a file would be, so an absent key counts as a blank. */
  private void drift(Question question, JsonOutput out) throws IOException {
    DriftVerb verb = new DriftVerb(question.real("level", DriftVerb.USUAL_LEVEL));
    if (question.rows().size() == 0) {
      throw new InputException("there are no rows to compare");
    }
    read(
        question,
        Input.ANY_NUMBERS,
        text ->
            new DriftReport(model.drift(text.table()), verb.level())
                .figures()
                .writeFields(out.json()));
  }

  private static void writeFields(Map<?, ?> fields, JsonOutput out) throws IOException {
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      if (field.getValue() instanceof Map<?, ?> nested) {
        out.json().writeObjectFieldStart(field.getKey().toString());
        writeFields(nested, out);
        out.json().writeEndObject();
      } else {
        out.write(field.getKey().toString(), field.getValue());
      }
    }
  }

  private static long skip(Question question) {
    long skip = question.whole("skip", 0);
    if (skip < 0 || skip > MOST_SKIPPED) {
      throw new InputException("'skip' must be from 0 to " + MOST_SKIPPED);
    }
    return skip;
  }

  private Route rowByRow(List<String> keys, Function<Question, RowVerb> parse) {
    return new Route(
        keys,
        (question, out) -> {
          RowVerb verb = parse.apply(question);
          limits.requireRows(question.rows().size(), verb.resultsPerRow());
          writeRows(
              question,
              verb.input(),
              out,
              text -> answer(verb, question.rows(), text.table(), out));
        });
  }

  /** Rows that lack the same keys are answered together. */
  private void answer(RowVerb verb, RequestRows given, Table table, JsonOutput out)
      throws IOException {
    Results[] resultsOfRow = new Results[table.rows()];
    int[] places = new int[table.rows()];
    byAbsentKeys(given)
        .forEach(
            (absent, group) -> {
              RowSubset some = new RowSubset(group.stream().mapToInt(row -> row));
              Results results =
                  some.apply(table, rows -> verb.answer(model.withUnknown(absent).context(), rows));
              for (int place = 0; place < some.size(); place++) {
                resultsOfRow[some.index(place)] = results;
                places[some.index(place)] = place;
              }
            });
    out.write(resultsOfRow[0].names(), places.length, row -> resultsOfRow[row].row(places[row]));
  }

  private Map<Set<String>, List<Integer>> byAbsentKeys(RequestRows rows) {
    return IntStream.range(0, rows.size())
        .boxed()
        .collect(
            Collectors.groupingBy(
                row -> rows.absent(row, telling), LinkedHashMap::new, Collectors.toList()));
  }

  private void writeRows(Question question, Input input, JsonOutput out, RowWork work)
      throws IOException {
    out.json().writeArrayFieldStart(ROWS);
    if (question.rows().size() > 0) {
      read(question, input, work);
    }
    out.json().writeEndArray();
  }

  private void read(Question question, Input input, RowWork work) throws IOException {
    TableText text =
        readers
            .computeIfAbsent(input, own -> own.reader(plain, model.model()))
            .readText(question.rows(), ROWS);
    try {
      work.accept(text);
    } catch (CellException fault) {
      throw text.locate(fault).at(ROWS);
    }
  }
}
