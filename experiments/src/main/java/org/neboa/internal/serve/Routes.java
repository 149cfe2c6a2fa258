package org.neboa.internal.serve;

import static org.neboa.internal.serve.Arguments.ROWS;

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
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.IOConsumer;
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

/** The routes that ask the model something. Each parses a verb's options and writes its results. */
final class Routes {
  /** A route's keys, and how it writes the fields of its answer. */
  record Route(List<String> keys, IOBiConsumer<Arguments, JsonOutput> writer) {}

  private static final long MOST_SKIPPED = 1L << 40;

  private final FittedModel model;
  private final Schema schema;

  /** The columns in which it matters whether a key is null or absent. */
  private final Set<String> informativeBlanks;

  private final Limits limits;

  private final TableReader plain;

  /** Readers are kept, since each indexes the model's labels. */
  private final Map<Input, TableReader> readers = new ConcurrentHashMap<>();

  Routes(FittedModel model, Limits limits, RequestProgress progress) {
    this.model = model;
    this.schema = model.schema();
    this.informativeBlanks = model.model().informativeBlanks();

    this.limits = limits;
    this.plain = new TableReader(TableFormat.DETECTED, progress::note);
  }

  Map<String, Route> routes() {
    Map<String, Route> routes = new LinkedHashMap<>();
    routes.put("/score", rowByRow(List.of(ROWS), arguments -> new ScoreVerb()));
    routes.put(
        "/anomaly",
        rowByRow(
            List.of(ROWS, "rate"),
            arguments -> new AnomalyVerb(arguments.real("rate", AnomalyVerb.USUAL_RATE))));
    routes.put("/predict", rowByRow(List.of(ROWS, "target", "interval"), this::prediction));
    routes.put("/impute", new Route(List.of(ROWS, "method", "seed", "skip"), this::impute));
    routes.put("/sample", new Route(List.of("n", "given", "seed", "skip"), this::sample));
    routes.put("/query", new Route(List.of("event", "column", "given"), this::query));
    routes.put("/drift", new Route(List.of(ROWS, "level"), this::drift));
    return routes;
  }

  private RowVerb prediction(Arguments arguments) {
    return new PredictVerb(
        schema,
        arguments.required("target"),
        arguments.real("interval", PredictVerb.USUAL_INTERVAL));
  }

  private void impute(Arguments arguments, JsonOutput out) throws IOException {
    FittedModel.Fill method =
        Choices.pick(
            "method", arguments.text("method").orElse("draw"), List.of(FittedModel.Fill.values()));
    long own = arguments.whole("seed", model.context().seed());
    long skip = skip(arguments);
    writeRows(
        arguments,
        Input.STRICT,
        out,
        text -> {
          // Draws go by row number, so the rows stay together.
          Set<String> absent = new HashSet<>();
          byAbsentKeys(arguments.rows()).keySet().forEach(absent::addAll);
          text.writeFilled(model.withUnknown(absent).impute(text.table(), method, own, skip), out);
        });
  }

  private void sample(Arguments arguments, JsonOutput out) throws IOException {
    long count = arguments.whole("n", 1);
    if (count < 1) {
      throw new InputException("'n' must be at least 1");
    }
    limits.requireRows(count, schema.width());
    SampleVerb verb =
        new SampleVerb(arguments.all("given"), arguments.whole("seed", model.context().seed()));
    out.json().writeArrayFieldStart(ROWS);
    out.write(verb.draw(model.context(), (int) count, skip(arguments)));
    out.json().writeEndArray();
  }

  private void query(Arguments arguments, JsonOutput out) throws IOException {
    Optional<String> column = arguments.text("column");
    if (column.isEmpty() == arguments.all("event").isEmpty()) {
      throw new InputException("give either 'event' or 'column'");
    }
    QueryVerb query = new QueryVerb(model.context(), arguments.all("given"));
    writeFields(
        column
            .map(name -> query.fields(name, query.distribution(name)))
            .orElseGet(() -> QueryVerb.fields(query.probability(arguments.all("event")))),
        out);
  }

  /** A batch is compared as a file would be, so an absent key counts as a blank. */
  private void drift(Arguments arguments, JsonOutput out) throws IOException {
    DriftVerb verb = new DriftVerb(arguments.real("level", DriftVerb.USUAL_LEVEL));

    read(
        arguments,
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

  private static long skip(Arguments arguments) {
    long skip = arguments.whole("skip", 0);
    if (skip < 0 || skip > MOST_SKIPPED) {
      throw new InputException("'skip' must be from 0 to " + MOST_SKIPPED);
    }
    return skip;
  }

  private Route rowByRow(List<String> keys, Function<Arguments, RowVerb> parse) {
    return new Route(
        keys,
        (arguments, out) -> {
          RowVerb verb = parse.apply(arguments);
          limits.requireRows(arguments.rows().size(), verb.resultsPerRow());
          writeRows(
              arguments,
              verb.input(),
              out,
              text -> answer(verb, arguments.rows(), text.table(), out));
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
                row -> rows.absent(row, informativeBlanks),
                LinkedHashMap::new,
                Collectors.toList()));
  }

  private void writeRows(
      Arguments arguments, Input input, JsonOutput out, IOConsumer<TableText> work)
      throws IOException {
    out.json().writeArrayFieldStart(ROWS);
    if (arguments.rows().size() > 0) {
      read(arguments, input, work);
    }
    out.json().writeEndArray();
  }

  private void read(Arguments arguments, Input input, IOConsumer<TableText> work)
      throws IOException {
    TableText text =
        readers
            .computeIfAbsent(input, own -> own.reader(plain, model.model()))
            .readText(arguments.rows(), ROWS);
    try {
      work.accept(text);
    } catch (CellException fault) {
      throw text.locate(fault).at(ROWS);
    }
  }
}
