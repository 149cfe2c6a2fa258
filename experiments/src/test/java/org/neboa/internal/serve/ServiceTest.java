package org.neboa.internal.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.internal.serve.Client.Reply;

/** Serves a network with P(A=yes) = 0.3, P(B=yes|A=no) = 0.2 and P(B=yes|A=yes) = 0.4. */
@Timeout(120)
class ServiceTest {
  private static final String TOKEN = "0123456789abcdef";
  private static final Limits LIMITS = new Limits(2000, 50, 2, 30, Duration.ofSeconds(30));
  private static final RequestProgress NOTES = new RequestProgress(note -> {});
  private static final Neboa NEBOA = Neboa.open(Configuration.defaults(), NOTES);

  private static FittedModel model;
  private static Service service;

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    model =
        NEBOA.load(
            Files.writeString(
                folder.resolve("n.bif"),
                """
                network n {}
                variable A { type discrete [2] {no, yes}; }
                variable B { type discrete [2] {no, yes}; }
                probability (A) { table 0.7, 0.3; }
                probability (B | A) { (no) 0.8, 0.2; (yes) 0.6, 0.4; }
                """));
    service = start(Optional.empty(), LIMITS);
  }

  @AfterAll
  static void stop() {
    service.close();
    NEBOA.close();
  }

  @Test
  void answersAreTheClosedForms() throws IOException {
    JsonNode scores =
        ask("POST /score", "[{'B':'yes'}, {'a':'yes','B':'no','id':7}, ['no',null], {}]", 200);
    assertThat(scores.findValues("log_density").stream().mapToDouble(JsonNode::asDouble).toArray())
        .containsExactly(
            new double[] {Math.log(0.26), Math.log(0.18), Math.log(0.7), 0}, within(1e-12));
    assertThat(ask("POST /predict?target=A", "[{'B':'yes'}]", 200).at("/rows/0/p_yes").asDouble())
        .isCloseTo(0.12 / 0.26, within(1e-12));
    assertThat(
            ask("POST /query", "{'event':'A=yes','given':['B=no']}", 200)
                .get("probability")
                .asDouble())
        .isCloseTo(0.18 / 0.74, within(1e-12));
    assertThat(ask("POST /query?column=B", "", 200).at("/probabilities/yes").asDouble())
        .isCloseTo(0.26, within(1e-12));
    assertThat(
            ask("POST /impute", "{'method':'best','rows':[{'A':'yes','B':null,'id':7}]}", 200)
                .get("rows"))
        .hasToString("[{\"A\":\"yes\",\"B\":\"no\",\"id\":7}]");
    assertThat(ask("POST /sample", "{'n':50,'given':'B=yes'}", 200).findValuesAsText("B"))
        .hasSize(50)
        .containsOnly("yes");
    assertThat(ask("POST /impute?method=best&column=B", "[{'A':null,'B':null}]", 200).get("rows"))
        .hasToString("[{\"A\":null,\"B\":\"no\"}]");
    assertThat(
            ask("POST /query", "{'event':'A in yes','given':'B in no,yes'}", 200)
                .get("probability")
                .asDouble())
        .isCloseTo(0.3, within(1e-12));
    assertThat(ask("POST /score", "[]", 200)).hasToString("{\"rows\":[]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "POST /score         | [{'A':'maybe'}]       | 400 rows: row 1, column 1 ('A')",
        "POST /score         | [{'AA':'yes'}]        | 400 unknown column 'AA'; did you mean 'A'?",
        "POST /score         | [{'A':['yes']}]       | 400 rows: row 1, column 1 ('A'): this column is nested",
        "POST /score         | [{'A':'no','a':'no'}] | 400 row 1: the key 'a' comes twice",
        "POST /score         | [['no']]              | 400 row 1: 1 cell, but the model has 2 columns",
        "POST /score         | [1]                   | 400 row 1: each row must be an object",
        "POST /score         | {'A':'no'}            | 400 unknown key 'A'",
        "POST /score         | {'rows':{'A':'no'}}   | 400 'rows' must be a list",
        "POST /score         | [{'A':                | 400 line 1: this is not valid JSON: it is cut off",
        "POST /score         | [{}] [{}]             | 400 the body must be one JSON object",
        "POST /score         | ``                    | 400 give the rows in the body",
        "POST /predict       | [{}]                  | 400 give 'target'",
        "POST /impute?column=AA | []                 | 400 unknown column 'AA'; did you mean 'A'?",
        "POST /sample?n=1    | {'n':2}               | 400 'n' is given twice",
        "POST /sample?n=1.5  | ``                    | 400 'n' must be a whole number, not '1.5'",
        "POST /sample        | {'n':1e999999999}     | 400 'n' must be a whole number",
        "POST /sample?n=%zz  | ``                    | 400 ",
        "POST /sample?out=x  | ``                    | 400 unknown key 'out'",
        "POST /query         | {'given':'A=no'}      | 400 give either 'event' or 'column'",
        "POST /drift?level=2 | [{}]                  | 400 the level must lie between 0 and 1, not 2",
        "POST /drift         | [{}]                  | 400 this model keeps no summary of its training rows",
        "POST /scores        | ``                    | 404 unknown route '/scores'; did you mean '/score'?",
        "GET /pom.xml        | ``                    | 404 unknown route",
        "GET /score          | ``                    | 405 this route takes POST",
        "POST /sample?n=51   | ``                    | 413 a request may have at most 50 rows"
      })
  void aBadRequestIsToldWhy(String line, String body, String error) throws IOException {
    assertThat(Client.ask(service.address(), line, body).error()).startsWith(error);
  }

  @Test
  void aWholeNumberMayHaveAPointOrAnExponent() throws IOException {
    assertThat(ask("POST /sample", "{'n':20.0,'seed':3e0,'skip':1.0E1}", 200))
        .isEqualTo(ask("POST /sample", "{'n':20,'seed':3,'skip':10}", 200));
  }

  @Test
  void tooMuchIsRefusedBeforeItHasAllBeenSent() throws IOException {
    try (Client declared = new Client(service.address(), "POST /score", "Content-Length: 2001");
        Client chunked =
            new Client(service.address(), "POST /score", "Transfer-Encoding: chunked")) {
      assertThat(declared.reply().error()).startsWith("413 a body may have at most 2000 bytes");
      assertThat(chunked.send("7d1\r\n" + " ".repeat(2001) + "\r\n").reply().status())
          .isEqualTo(413);
    }
    assertThat(ask("POST /score", "[" + "{},".repeat(49) + "{}]", 200).get("rows")).hasSize(50);
    assertThat(ask("POST /score", "[" + "{},".repeat(50) + "{}]", 413).toString())
        .contains("50 rows");
  }

  @Test
  void aFullQueueRefusesAtOnceAndStillGivesHealth() throws IOException {
    try (Service small = start(Optional.empty(), new Limits(2000, 50, 1, 1, LIMITS.patience()));
        Client first = Client.admitted(small.address());
        Client second = Client.admitted(small.address())) {
      Reply refused = Client.ask(small.address(), "POST /sample", "");

      assertThat(refused.error()).startsWith("503 the queue is full");
      assertThat(refused.headers()).contains("Retry-After: 1");
      Client.ask(small.address(), "GET /health", "").ok();
      assertThat(first.send("{]").reply().status()).isEqualTo(400);
      second.send("{}").reply().ok();
      Client.ask(small.address(), "POST /sample", "").ok();
    }
  }

  @Test
  void aBodyThatStallsLosesItsPlace() throws IOException {
    try (Service small =
            start(Optional.empty(), new Limits(2000, 50, 1, 0, Duration.ofSeconds(1)));
        Client stalled = Client.admitted(small.address())) {
      assertThat(stalled.reply().status()).isEqualTo(408);
      Client.admitted(small.address()).close();
    }
  }

  @Test
  void aStopRefusesNewRequestsAndAnswersThoseUnderWay() throws Exception {
    Service stopping = start(Optional.empty(), LIMITS);
    String address = stopping.address();
    CompletableFuture<Void> stopped;
    try (Client underWay = Client.admitted(address)) {
      stopped = CompletableFuture.runAsync(stopping::close);
      while (isHealthy(address)) {
        Thread.onSpinWait();
      }

      assertThat(stopped).isNotDone();
      assertThat(underWay.send("{}").reply().ok().get("rows")).hasSize(1);
    }
    stopped.get();
  }

  @Test
  void withNoTokenOnlyProgramsOnThisMachineAreAnswered() throws IOException {
    assertThat(
            Client.ask(service.address(), "POST /sample", "", "Origin: http://page.test").status())
        .isEqualTo(403);
    assertThat(Client.ask(service.address(), "GET /openapi.json", "", "Host: page.test").status())
        .isEqualTo(403);
    assertThatThrownBy(() -> new Access("0.0.0.0", Optional.empty()))
        .hasMessageContaining("needs a token");
    assertThatThrownBy(() -> new Access("127.0.0.1", Optional.of("short")))
        .hasMessageContaining("16 or more");
  }

  @Test
  void aTokenGuardsEveryRouteButHealth() throws IOException {
    try (Service guarded = start(Optional.of(TOKEN), LIMITS)) {
      String address = guarded.address();
      for (String line : List.of("POST /sample", "GET /openapi.json", "GET /unknown")) {
        assertThat(Client.ask(address, line, "").status()).isEqualTo(401);
        assertThat(Client.ask(address, line, "", "Authorization: Bearer " + TOKEN + "0").status())
            .isEqualTo(401);
      }
      Client.ask(address, "GET /health", "").ok();
      assertThat(
              Client.ask(
                      address,
                      "GET /openapi.json",
                      "",
                      "Authorization: bearer " + TOKEN,
                      "Host: models.test")
                  .ok()
                  .get("security"))
          .hasToString("[{\"token\":[]}]");
    }
  }

  @Test
  void theDescriptionHasEachRouteWithItsKeys() throws IOException {
    JsonNode description = ask("GET /openapi.json", "", 200);
    Map<String, List<String>> routes = Routes.KEYS;
    assertThat(description.get("paths")).hasSize(routes.size() + 2);
    routes.forEach(
        (path, keys) ->
            assertThat(
                    description
                        .get("paths")
                        .get(path)
                        .at("/post/requestBody/content/application~1json/schema/properties")
                        .fieldNames())
                .toIterable()
                .isEqualTo(keys));
    assertThat(description.findValuesAsText("$ref"))
        .isNotEmpty()
        .allMatch(target -> description.at(target.substring(1)).isObject());
    assertThat(description.at("/components/schemas/Row/properties/B/examples"))
        .hasToString("[\"no\",\"yes\"]");
  }

  @Test
  void clientsAtOnceEachGetTheirOwnAnswer() throws Exception {
    ExecutorService clients = Executors.newFixedThreadPool(16);
    try {
      List<Callable<JsonNode>> calls =
          IntStream.range(0, 160)
              .<Callable<JsonNode>>mapToObj(
                  i -> () -> ask("POST /sample", "{'n':20,'seed':" + i % 8 + "}", 200))
              .toList();
      List<Future<JsonNode>> answers = clients.invokeAll(calls);
      for (int i = 0; i < answers.size(); i++) {
        assertThat(answers.get(i).get().findValuesAsText("B"))
            .isEqualTo(
                Arrays.stream(model.sample(20, i % 8).column(1))
                    .mapToObj(state -> state == 1 ? "yes" : "no")
                    .toList());
      }
    } finally {
      clients.shutdown();
    }
  }

  private static boolean isHealthy(String address) {
    try {
      return Client.ask(address, "GET /health", "").status() == 200;
    } catch (IOException closed) {
      return false;
    }
  }

  private static Service start(Optional<String> token, Limits limits) {
    return new Service(model, new Access("127.0.0.1", token), 0, limits, NOTES);
  }

  private static JsonNode ask(String line, String body, int status) throws IOException {
    Reply reply = Client.ask(service.address(), line, body);
    assertThat(reply.status()).as(reply.error()).isEqualTo(status);
    return reply.json();
  }
}
