package org.neboa.internal.serve;

import static org.neboa.internal.serve.Arguments.ROWS;

import com.google.common.collect.ImmutableMap;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.function.IOConsumer;
import org.neboa.Conditional;
import org.neboa.FittedModel;
import org.neboa.FittedModel.Fill;
import org.neboa.api.InputException;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.RowSubset;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.json.JsonOutput;
import org.neboa.internal.config.Choices;
import org.neboa.internal.report.DriftReport;
import org.neboa.internal.verbs.Input;
import org.neboa.internal.verbs.ModelContext;
import org.neboa.internal.verbs.PredictVerb;
import org.neboa.internal.verbs.QueryFields;
import org.neboa.internal.verbs.Results;
import org.neboa.internal.verbs.RowVerb;
import org.neboa.internal.verbs.ScoreVerb;

/** The routes that ask the model something. Each parses a verb's options and writes its results. */
final class Routes {
  /** Each route's keys. */
  static final ImmutableMap<String, List<String>> KEYS =
      ImmutableMap.of(
          "/score", List.of(ROWS),
          "/anomaly", List.of(ROWS, "rate"),
          "/predict", List.of(ROWS, "target", "interval"),
          "/impute", List.of(ROWS, "method", "column", "seed", "skip"),
          "/sample", List.of("n", "given", "seed", "skip"),
          "/query", List.of("event", "column", "given"),
          "/drift", List.of(ROWS, "level"));

  private static final long MOST_SKIPPED = 1L << 40;

  private final FittedModel model;
  private final Limits limits;
  private final TableReader plain;

  /** The columns in which it matters whether a key is null or absent. */
  private final Set<String> informativeBlanks;

  /** Readers are kept, since each indexes the model's labels. */
  private final Map<Input, TableReader> readers = new ConcurrentHashMap<>();

  Routes(FittedModel model, Limits limits, RequestProgress progress) {
    this.model = model;
    this.limits = limits;
    this.plain = new TableReader(TableFormat.DETECTED, progress::note);
    this.informativeBlanks = model.model().informativeBlanks();
  }

  /** Writes the fields of a route's answer. */
  void answer(String path, Arguments asked, JsonOutput out) throws IOException {
    switch (path) {
      case "/impute" -> impute(asked, out);
      case "/sample" -> sample(asked, out);
      case "/query" -> query(asked, out);
      case "/drift" -> drift(asked, out);
      default -> rowByRow(rowVerb(path, asked), asked.rows(), out);
    }
  }

  private RowVerb rowVerb(String path, Arguments asked) {
    double rate = asked.real("rate", ScoreVerb.USUAL_RATE);
    double interval = asked.real("interval", PredictVerb.USUAL_INTERVAL);
    return path.equals("/predict")
        ? new PredictVerb(model.schema(), asked.required("target"), interval)
        : new ScoreVerb(path.equals("/score"), false, 0, path.equals("/anomaly"), rate);
  }

  /** Rows that lack the same keys are answered together. */
  private void rowByRow(RowVerb verb, RequestRows given, JsonOutput out) throws IOException {
    limits.requireRows(given.size(), verb.resultsPerRow());
    Results[] resultsOfRow = new Results[given.size()];
    int[] places = new int[given.size()];
    IOConsumer<TableText> answer =
        text -> {
          // To a check for anomalies, a blank in any column is evidence.
          Set<String> telling =
              verb.input().anyCells() ? Set.copyOf(model.schema().names()) : informativeBlanks;
          for (var group : given.byAbsentKeys(telling).entrySet()) {
            ModelContext own = model.withUnknown(group.getKey()).context();
            RowSubset some = new RowSubset(group.getValue().build().toArray());
            Results results = some.apply(text.table(), rows -> verb.answer(own, rows));
            for (int place = 0; place < some.size(); place++) {
              resultsOfRow[some.index(place)] = results;
              places[some.index(place)] = place;
            }
          }
          out.write(resultsOfRow[0].names(), places.length, r -> resultsOfRow[r].row(places[r]));
        };
    writeRows(given, verb.input(), out, answer);
  }

  private void impute(Arguments asked, JsonOutput out) throws IOException {
    Fill how = Choices.pick("method", asked.text("method").orElse("draw"), List.of(Fill.values()));
    long seed = seed(asked);
    long skip = skip(asked);
    // Draws go by row number, so the rows stay together.
    Set<String> absent = new HashSet<>();
    asked.rows().byAbsentKeys(informativeBlanks).keySet().forEach(absent::addAll);
    FittedModel own = model.withUnknown(absent);
    String[] columns = asked.all("column");
    List.of(columns).forEach(model.schema()::indexOf);
    IOConsumer<TableText> fill =
        text -> text.writeFilled(own.impute(text.table(), how, seed, skip, columns), out);
    writeRows(asked.rows(), Input.STRICT, out, fill);
  }

  private void sample(Arguments asked, JsonOutput out) throws IOException {
    long count = asked.whole("n", 1);
    if (count < 1) {
      throw new InputException("'n' must be at least 1");
    }
    limits.requireRows(count, model.schema().width());
    Conditional rows = model.given(asked.all("given"));
    out.json().writeArrayFieldStart(ROWS);
    out.write(rows.sample((int) count, seed(asked), skip(asked)));
    out.json().writeEndArray();
  }

  private void query(Arguments asked, JsonOutput out) throws IOException {
    Optional<String> column = asked.text("column");
    if (column.isEmpty() == (asked.all("event").length == 0)) {
      throw new InputException("give either 'event' or 'column'");
    }
    Conditional rows = model.given(asked.all("given"));
    Map<String, Object> fields =
        column.isPresent()
            ? QueryFields.of(model.schema(), column.get(), rows.distribution(column.get()))
            : QueryFields.of(rows.probability(asked.all("event")));
    writeFields(fields, out);
  }

  /** A batch is compared as a file would be, so an absent key counts as a blank. */
  private void drift(Arguments asked, JsonOutput out) throws IOException {
    double level =
        ModelContext.requireShare(asked.real("level", DriftReport.USUAL_LEVEL), "the level");
    IOConsumer<TableText> compare =
        text ->
            new DriftReport(model.drift(text.table(), text.names(), false), level)
                .figures()
                .writeFields(out.json());
    read(asked.rows(), Input.ANY_CELLS, compare);
  }

  private long seed(Arguments asked) {
    return asked.whole("seed", model.context().seed());
  }

  private static long skip(Arguments asked) {
    long skip = asked.whole("skip", 0);
    if (skip < 0 || skip > MOST_SKIPPED) {
      throw new InputException("'skip' must be from 0 to " + MOST_SKIPPED);
    }
    return skip;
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

  private void writeRows(RequestRows rows, Input input, JsonOutput out, IOConsumer<TableText> work)
      throws IOException {
    out.json().writeArrayFieldStart(ROWS);
    if (rows.size() > 0) {
      read(rows, input, work);
    }
    out.json().writeEndArray();
  }

  private void read(RequestRows rows, Input input, IOConsumer<TableText> work) throws IOException {
    TableReader reader = readers.computeIfAbsent(input, own -> own.reader(plain, model.model()));
    TableText text = reader.readText(rows, ROWS);
    try {
      work.accept(text);
    } catch (CellException fault) {
      throw text.locate(fault).at(ROWS);
    }
  }
}
