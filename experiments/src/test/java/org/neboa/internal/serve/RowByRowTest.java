package org.neboa.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.Configuration;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;

/** A program's requests: few rows at a time, with only the keys that it knows. */
class RowByRowTest {
  private static final RequestProgress NOTES = new RequestProgress(note -> {});
  private static final Neboa NEBOA = Neboa.open(Configuration.defaults(), NOTES);

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  /** 12% of the customers have left, at any age, and just those have no count of logins. */
  @Test
  void anAbsentKeyIsUnknownAndANullIsABlank() throws IOException {
    Random random = new Random(1);
    Table rows =
        table(
            "age,logins,left",
            1000,
            r -> (20 + r / 25) + (r % 25 < 3 ? ",,yes" : "," + random.nextInt(30) + ",no"));
    try (Service service = serve(NEBOA.fit("table", FitOptions.of(Settings.defaults()), rows))) {
      JsonNode left =
          ask(
              service,
              "/predict?target=left",
              "[{'age':40}, {'age':40,'logins':null}, {'age':40,'logins':7}, {}, [40,null,null]]");
      double[] p = numbers(left, "p_yes");
      assertThat(p).containsExactly(new double[] {0.12, 1, 0, 0.12, 1}, within(0.04));
      // A query draws whole rows, blanks and all, so it sums over them in another way.
      JsonNode drawn = ask(service, "/query", "{'event':'left=yes','given':'age=40'}");
      assertThat(p[0]).isCloseTo(drawn.get("probability").asDouble(), within(0.03));

      String stayed = "[{'age':40,'left':'no'}, {'age':40,'left':'no','logins':null}]";
      double[] scores = numbers(ask(service, "/score", stayed), "log_density");
      assertThat(scores[0]).isCloseTo(Math.log(0.88 / 40), within(0.4));
      assertThat(scores[1]).isLessThan(-10);
      assertThat(ask(service, "/anomaly", stayed).findValuesAsText("flagged"))
          .containsExactly("false", "true");
      String odd =
          "[{'logins':7,'left':'no'}, {'age':null,'logins':7,'left':'no'}, {'age':'ERR','logins':7,'left':'no'}, {'age':[1],'logins':7,'left':'no'}]";
      assertThat(ask(service, "/anomaly", odd).findValuesAsText("flagged"))
          .containsExactly("false", "true", "true", "true");
      assertThat(ask(service, "/drift", odd).findValuesAsText("change"))
          .contains("cannot be read: 50.0%, was 0.0%");
    }
  }

  /** Half have left. Their plan says nothing of that, until it is known whether logins is blank. */
  @Test
  void soItIsToAClassifier() throws IOException {
    List<String> kinds = List.of("free,,yes", "paid,%d,yes", "paid,,no", "free,%d,no");
    Table rows = table("plan,logins,left", 800, r -> kinds.get(r % 4).formatted(r / 4 % 5));
    FitOptions options = FitOptions.of(Settings.defaults()).withLabel("left").withoutPercentiles();
    try (Service service = serve(NEBOA.fit("table", options, rows))) {
      JsonNode left =
          ask(service, "/predict?target=left", "[{'plan':'free'}, {'plan':'free','logins':null}]");

      assertThat(numbers(left, "p_yes")).containsExactly(new double[] {0.5, 1}, within(0.1));
    }
  }

  /**
   * The amounts have a deviation of 300, whatever x is. Only each request's last row is counted.
   */
  @ParameterizedTest
  @CsvSource({"table, 1", "table, 20", "gmm, 1", "gmm, 3", "deep-nade, 1"})
  void eachRequestHasDrawsOfItsOwn(String family, int rowsInRequest) throws IOException {
    Random random = new Random(2);
    Table rows =
        table(
            "x,amount",
            500,
            r ->
                String.format(
                    Locale.ROOT,
                    "%.2f,%.2f",
                    random.nextGaussian(),
                    1000 + 300 * random.nextGaussian()));
    FitOptions options = FitOptions.of(Settings.of("epochs", 5)).withoutPercentiles();
    try (Service service = serve(NEBOA.fit(family, options, rows))) {
      double[] fills = new double[100];
      for (int i = 0; i < fills.length; i++) {
        String row = "{'x':" + (i - 50) / 100.0 + "}";
        String body = "[" + (row + ",").repeat(rowsInRequest - 1) + row + "]";
        fills[i] = numbers(ask(service, "/impute", body), "amount")[rowsInRequest - 1];
      }
      double mean = Arrays.stream(fills).average().orElseThrow();
      double variance =
          Arrays.stream(fills).map(x -> (x - mean) * (x - mean)).average().orElseThrow();

      assertThat(mean).isCloseTo(1000, within(100.0));
      assertThat(Math.sqrt(variance)).isCloseTo(300, within(70.0));
      assertThat(ask(service, "/impute", "[{'x':0.5}]"))
          .isEqualTo(ask(service, "/impute", "[{'x':0.5}]"));
    }
  }

  private static Table table(String header, int rows, IntFunction<String> row) {
    String csv = IntStream.range(0, rows).mapToObj(row).collect(joining("\n", header + "\n", "\n"));
    return NEBOA.read(new ByteArrayInputStream(csv.getBytes(UTF_8)), "rows", TableFormat.DETECTED);
  }

  private static Service serve(FittedModel model) {
    Limits limits = new Limits(2000, 50, 1, 4, Duration.ofMinutes(2));
    return new Service(model, new Access("127.0.0.1", Optional.empty()), 0, limits, NOTES);
  }

  private static JsonNode ask(Service service, String route, String body) throws IOException {
    return Client.ask(service.address(), "POST " + route, body).ok();
  }

  private static double[] numbers(JsonNode answer, String field) {
    return answer.findValues(field).stream().mapToDouble(JsonNode::asDouble).toArray();
  }
}
