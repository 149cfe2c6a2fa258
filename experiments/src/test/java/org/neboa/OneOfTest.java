package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Column;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.domain.internal.evaluation.Candidate;

/** Conditions with {@code in} and {@code not in}, against counts and sums of scores. */
class OneOfTest {
  private static final Neboa NEBOA = Neboa.open(Configuration.defaults(), Progress.SILENT);

  /** The labels have 1, 2, 4, 8 and 16 rows, so a count of rows tells which were meant. */
  private static final FittedModel PLACES =
      NEBOA.fit(
          "bayes-net",
          Settings.of("smoothing", 0),
          Table.of(
              Schema.of(
                  Column.categorical(
                      "born in", List.of("Paris", "Texas", "Paris,Texas", "in 't Veld", "x=1")),
                  Column.categorical("born", List.of("(early)", "(late)"))),
              IntStream.range(1, 32)
                  .mapToObj(r -> new double[] {31 - Integer.numberOfLeadingZeros(r), r % 2})
                  .toArray(double[][]::new)));

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "born in in Paris,Texas                  | 3",
        "born in in Texas , Paris, Texas         | 3",
        "born in in \"Paris,Texas\"              | 4",
        "born in IN ('Paris,Texas', 'Paris')     | 5",
        "born in in [x=1, in 't Veld]            | 24",
        "born in not in Paris,x=1                | 14",
        "born in not in Paris,NA                 | 30",
        "born in=in 't Veld                      | 8",
        "0 in x=1,Texas                          | 18",
        "born in (late)                          | 16",
        "born in (early),(late)                  | 31",
        "born not in (early),(late)              | 0"
      })
  void aListIsReadAsItWasMeant(String event, int rows) {
    assertThat(PLACES.given().probability(event).value()).isCloseTo(rows / 31.0, within(1e-9));
  }

  @Test
  void aBadListIsToldWhy() {
    assertThatThrownBy(() -> PLACES.given("born in in Paris,Texs"))
        .hasMessageContaining("did you mean 'Texas'");
    assertThatThrownBy(() -> PLACES.given("born in in Paris,")).hasMessageContaining("a blank");
    assertThatThrownBy(() -> PLACES.given("born in in " + "Paris,".repeat(1000) + "Texas"))
        .hasMessageContaining("up to 1000");
    String many = IntStream.range(0, 101).mapToObj(i -> "" + i).collect(Collectors.joining(","));
    assertThatThrownBy(() -> fit("gmm", reals()).given("x0 in " + many, "x1 in " + many).sample(1))
        .hasMessageContaining("10000 combinations");
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "bayes-net", "markov-net", "latent-tree", "deep-nade"})
  void labelsAgreeWithEnumeration(String family) {
    Random random = new Random(1);
    List<String> labels = List.of("a", "b", "c", "d");
    double[][] rows = new double[600][];
    for (int r = 0; r < rows.length; r++) {
      int first = Math.min(3, random.nextInt(6));
      rows[r] = new double[] {first, random.nextBoolean() ? first : random.nextInt(4)};
    }
    Schema schema = Schema.of(Column.categorical("u", labels), Column.categorical("v", labels));
    FittedModel model = fit(family, Table.of(schema, rows));
    double given = mass(model, new double[] {0, 3}, new double[] {0, 1, 2, 3});
    Conditional among = model.given("u in a,d");

    assertThat(among.probability("v not in b,d").value())
        .isCloseTo(mass(model, new double[] {0, 3}, new double[] {0, 2}) / given, within(0.02));
    Table drawn = among.sample(3000);
    assertThat(drawn.known(0)).containsOnly(0.0, 3.0);
    assertThat(drawn.known(0).average().orElseThrow() / 3)
        .isCloseTo(mass(model, new double[] {3}, new double[] {0, 1, 2, 3}) / given, within(0.025));
  }

  /** Each listed real counts by its density, which is found by quadrature. */
  @ParameterizedTest
  @ValueSource(strings = {"gmm", "gaussian-net", "kde", "histogram", "rnade"})
  void givenRealsAreWeighedByTheirDensities(String family) {
    FittedModel model = fit(family, reals());
    double[] line = IntStream.range(-300, 300).mapToDouble(i -> (i + 0.5) / 50).toArray();
    double[] listed = {-0.25, 1.5};
    double total = mass(model, line, listed);
    double share = mass(model, line, new double[] {1.5}) / total;
    Conditional among = model.given("x1 in -0.25,1.5");

    assertThat(among.probability("x1>1").value()).isCloseTo(share, within(0.02));
    assertThat(among.probability("x0>0").value())
        .isCloseTo(mass(model, Arrays.copyOfRange(line, 300, 600), listed) / total, within(0.03));
    Table drawn = among.sample(2000);
    assertThat(drawn.known(1)).containsOnly(-0.25, 1.5);
    assertThat(drawn.known(1).filter(x -> x > 1).count() / 2000.0).isCloseTo(share, within(0.03));
  }

  /** Its density of one cell is not quite the integral of its density of both. */
  @Test
  void deepNadeWeighsGivenRealsByItsOwnScores() {
    FittedModel model = fit("deep-nade", reals());
    double[] blank = {Double.NaN};
    double share =
        mass(model, blank, new double[] {1.5}) / mass(model, blank, new double[] {-0.25, 1.5});

    assertThat(model.given("x1 in -0.25,1.5").probability("x1>1").value())
        .isCloseTo(share, within(1e-5));
  }

  @Test
  void timesAndRoundedNumbersAddUpTheirSingleValues(@TempDir Path folder) throws IOException {
    Random random = new Random(2);
    StringBuilder text = new StringBuilder("day,seats,price\n");
    for (int r = 0; r < 600; r++) {
      text.append(
          "2025-03-0%s,%s,%s.5\n"
              .formatted(1 + random.nextInt(9), random.nextInt(7), random.nextInt(8)));
    }
    FittedModel model = fit("table", NEBOA.read(Files.writeString(folder.resolve("t.csv"), text)));

    for (String list : List.of("day 2025-03-02 2025-03-07", "seats 2 3", "price 0.5 6.5")) {
      String[] word = list.split(" ");
      double first = model.given().probability(word[0] + "=" + word[1]).value();
      double second = model.given().probability(word[0] + "=" + word[2]).value();
      String either = word[0] + " in " + word[1] + "," + word[2];

      assertThat(first).isGreaterThan(0.05);
      assertThat(model.given().probability(either).value()).isCloseTo(first + second, within(0.01));
      assertThat(model.given().probability(either.replace(" in", " not in")).value())
          .isCloseTo(1 - first - second, within(0.01));
      Table drawn = model.given(either).sample(200);
      int column = drawn.schema().indexOf(word[0]);
      assertThat(drawn.known(column).mapToObj(x -> drawn.schema().spell(column, x)))
          .containsOnly(word[1], word[2]);
    }
  }

  private static Table reals() {
    Random random = new Random(3);
    double[][] rows = new double[500][];
    for (int r = 0; r < rows.length; r++) {
      double x = random.nextGaussian();
      rows[r] = new double[] {x, 0.8 * x + 0.6 * random.nextGaussian()};
    }
    return Table.of(rows);
  }

  private static FittedModel fit(String family, Table rows) {
    Settings small = Settings.of("hidden", 16).with("epochs", 40).with("learning-rate", 0.02);
    Settings own = Candidate.withItsOwn(NEBOA.family(family), small).settings();
    return NEBOA.fit(family, FitOptions.of(own).withoutPercentiles(), rows);
  }

  /** The sum of the densities on a grid. */
  private static double mass(FittedModel model, double[] firsts, double[] seconds) {
    double[][] grid =
        Arrays.stream(firsts)
            .boxed()
            .flatMap(x -> Arrays.stream(seconds).mapToObj(y -> new double[] {x, y}))
            .toArray(double[][]::new);
    return Arrays.stream(model.score(grid).logDensities()).map(Math::exp).sum();
  }
}
