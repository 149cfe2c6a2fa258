package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.internal.serve.Client;

/** One model of orders, asked through every format, an open pipe and HTTP. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FormatsAndServiceTest {
  private static final String FILES = "../datasets/src/test/resources/formats/";
  private static final String FIT =
      "fit --model table --set epochs=1 --set hidden=8 --set layers=0 --valid "
          + FILES
          + "orders.csv --data "
          + FILES;
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir static Path folder;
  private static String scores;

  @BeforeAll
  static void fit() {
    run(FIT + "orders.csv --out ~/m.neboa").succeeded();
    scores = run("score ~/m.neboa --data " + FILES + "orders.csv").succeeded();
  }

  @ParameterizedTest
  @ValueSource(strings = {"orders-parts", "orders-kept.xlsx --sheet Orders", "orders.jsonl"})
  void aFitToAnyFormatGivesTheSameScores(String data) {
    run(FIT + data + " --no-percentiles --out ~/other.neboa").succeeded();

    assertThat(run("score ~/other.neboa --data " + FILES + "orders.csv").succeeded())
        .isEqualTo(scores);
    assertThat(run("score ~/m.neboa --data " + FILES + data).succeeded()).isEqualTo(scores);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "xlsx", "jsonl"})
  void everyCommandWritesTheSameRowsInAnyFormat(String ending) {
    String data = " ~/m.neboa --data " + FILES + "orders.csv";
    TableReader reader =
        new TableReader(TableFormat.DETECTED, note -> {})
            .forModel(ModelFiles.read(folder.resolve("m.neboa")).snapshot().schema());
    for (String command :
        List.of(
            "sample ~/m.neboa -n 30",
            "impute" + data,
            "impute --column due" + data,
            "score --keep" + data,
            "predict --keep --target due" + data)) {
      run(command + " --out ~/out.csv").succeeded();
      run(command + " --out ~/out." + ending).succeeded();

      assertThat(reader.read(folder.resolve("out." + ending)))
          .as(command)
          .isEqualTo(reader.read(folder.resolve("out.csv")));
    }
  }

  @Test
  void anOutputMayNotJoinItsInputsFolder() throws IOException {
    Files.copy(
        Path.of(FILES, "orders.csv"),
        Files.createDirectory(folder.resolve("parts")).resolve("a.csv"));

    assertThat(run("score ~/m.neboa --data ~/parts --out ~/parts/new/b.csv").err())
        .contains("would become a part of the input");
  }

  @Test
  void eachRowOfAnOpenPipeIsAnsweredBeforeTheNextIsSent() throws Exception {
    List<String> rows = Files.readAllLines(Path.of(FILES, "orders.csv"));
    List<String> expected = scores.lines().toList();
    Pipe input = Pipe.open();
    Run.Started score =
        Run.started(folder, "score ~/m.neboa --data -", Channels.newInputStream(input.source()));
    try (PrintStream in = new PrintStream(Channels.newOutputStream(input.sink()), true, UTF_8)) {
      in.println(rows.get(0));
      for (int row = 1; row < 4; row++) {
        in.println(rows.get(row));
        if (row == 1) {
          assertThat(score.out().readLine()).isEqualTo(expected.get(0));
        }
        assertThat(logDensity(score.out().readLine()))
            .isCloseTo(logDensity(expected.get(row)), within(1e-4));
      }
    }
    assertThat(score.status().get()).isZero();
  }

  @Test
  void theServiceGivesWhatTheCommandsGiveAndEndsOnSigterm() throws Exception {
    String data = " --data " + FILES + "orders.jsonl";
    String rows = "[" + String.join(",", Files.readAllLines(Path.of(FILES, "orders.jsonl"))) + "]";
    Run.Started serve =
        Run.started(folder, "serve ~/m.neboa --port 0", InputStream.nullInputStream());
    String address = serve.out().readLine().replace("Listening on ", "");
    Map<String, String> commands =
        Map.of(
            "/score", "score" + data,
            "/predict?target=price&interval=0.5", "predict --target price --interval 0.5" + data,
            "/predict?target=town", "predict --target town" + data,
            "/predict?target=placed", "predict --target placed" + data,
            "/impute?seed=3", "impute --seed 3" + data,
            "/sample?n=9&given=seats%3E4", "sample -n 9 --given seats>4");
    for (Map.Entry<String, String> pair : commands.entrySet()) {
      String body = pair.getKey().startsWith("/sample") ? "" : rows;
      assertThat(Client.ask(address, "POST " + pair.getKey(), body).ok().get("rows"))
          .as(pair.getKey())
          .isEqualTo(written(pair.getValue()));
    }
    assertThat(Client.ask(address, "POST /anomaly", rows).ok().findValues("p_value"))
        .isEqualTo(written("score --anomaly" + data).findValues("p_value"));
    for (String batch : List.of(rows, rows.replaceAll("(\"town\":)[^,]*", "$1\"Ourense\""))) {
      Files.writeString(folder.resolve("batch.json"), batch);
      JsonNode drift = Client.ask(address, "POST /drift?level=0.01", batch).ok();
      assertThat(drift)
          .isEqualTo(
              JSON.readTree(
                  run("drift ~/m.neboa --data ~/batch.json --level 0.01 --json").succeeded()));
      assertThat(drift.get("columns").toString().contains("town")).isEqualTo(!batch.equals(rows));
    }
    assertThat(Client.ask(address, "POST /drift", "[]").error())
        .startsWith("400")
        .contains("no rows");
    assertThat(Client.ask(address, "POST /query?column=price", "").ok().get("quantiles").toString())
        .isEqualTo(
            JSON.readTree(run("query ~/m.neboa --column price --json").succeeded())
                .get("quantiles")
                .toString()
                .replaceAll("\\.0\\b(?!\")", ""));
    assertThat(
            Client.ask(address, "POST /score", "[{'town':'Ourense'}]").ok().get("notes").toString())
        .contains("'town' has a label that the model has not seen in 1 row");
    assertThat(Client.ask(address, "POST /score", "[{'town':'Lugo'}]").ok().has("notes")).isFalse();
    assertThat(run("serve ~/m.neboa --port " + URI.create(address).getPort()).err())
        .contains("cannot listen on port");

    assertThat(serve.terminated()).isZero();
  }

  private static JsonNode written(String command) throws IOException {
    run(command + " ~/m.neboa --out ~/rows.json").succeeded();
    return JSON.readTree(folder.resolve("rows.json").toFile());
  }

  private static double logDensity(String line) {
    return Double.parseDouble(line.substring(0, line.indexOf(',')));
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
