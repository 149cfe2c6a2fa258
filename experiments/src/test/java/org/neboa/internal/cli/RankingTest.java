package org.neboa.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.Comparison;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.Ranking;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.testing.BitTables;

/** Ranking in {@code compare} and {@code run}, through a plug-in that uses only public types. */
class RankingTest {
  @TempDir Path folder;

  /** Gives every row one score, of the kind and with the error that its settings say. */
  public static final class Claims implements Family {
    private static final Setting<Double> SCORE =
        Setting.real("score", x -> true, "any", "").byDefault(-9.0);
    private static final Setting<Double> ERROR =
        Setting.real("error", x -> true, "any", "").byDefault(0.0);
    private static final Setting<Kind> KIND =
        Setting.choice("kind", List.of(Kind.values()), "").byDefault(Kind.EXACT);
    private static final Setting<Double> MIN_SCALE = Setting.share("min-scale", "");

    @Override
    public String name() {
      return "CLAIMS";
    }

    @Override
    public String summary() {
      return "Scores as it is told";
    }

    @Override
    public List<Setting<?>> settings() {
      return List.of(SCORE, ERROR, KIND, MIN_SCALE);
    }

    @Override
    public Settings settingsForComparison() {
      return Settings.of("score", -0.1);
    }

    @Override
    public Optional<String> unsuitedTo(Table rows) {
      return Optional.of("it is for pairs").filter(reason -> rows.width() != 2);
    }

    @Override
    public Estimator estimator(Settings settings) {
      return (train, context) ->
          restore(new Snapshot(name(), settings, train.schema(), Named.none()));
    }

    @Override
    public Model restore(Snapshot snapshot) {
      return new Claim(snapshot);
    }
  }

  private record Claim(Snapshot snapshot) implements Model {
    @Override
    public Scores score(Table rows, Engine engine) {
      Settings settings = snapshot.settings();
      double[] scores = new double[rows.rows()];
      Arrays.fill(scores, settings.get(Claims.SCORE));
      return new Scores(
          scores, row -> settings.get(Claims.KIND), Interval.around(0, settings.get(Claims.ERROR)));
    }

    @Override
    public Table sample(int count, long seed, Engine engine) {
      return Table.of(schema(), new double[count][schema().width()]);
    }
  }

  @BeforeEach
  void write() throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("plugin/META-INF/services"))
            .resolve(Family.class.getName()),
        Claims.class.getName());
    Files.writeString(folder.resolve("rows.csv"), "a,b\n" + "0,0\n0,1\n1,0\n1,1\n".repeat(50));
  }

  /** The exact figure is near -ln 4, or -1.39. */
  @ParameterizedTest
  @CsvSource({
    "estimate, 9, 1, bayes-net",
    "estimate, -1.2, 0.1, bayes-net",
    "estimate, -1.0, 0.1, bayes-net",
    "estimate, 9, 0.001, bayes-net",
    "estimate, -1.0, 0, bayes-net",
    "upper-bound, -1.0, 0, bayes-net",
    "approximate, -1.0, 0, bayes-net",
    "lower-bound, -1.0, 0, CLAIMS"
  })
  void onlyAReliableFigureOutranksAnExactOne(
      String kind, double score, double error, String winner) {
    run("compare --data ~/rows.csv --models CLAIMS,bayes-net --out ~/best.neboa --set kind=%s --set score=%s --set error=%s"
            .formatted(kind, score, error))
        .succeeded();

    assertThat(run("info ~/best.neboa").succeeded()).containsPattern("family +" + winner);
  }

  /** With no memory for a junction tree, log Z is annealed. The rival knows no dependence. */
  @Test
  void anAnnealedEstimateWinsOnlyByItsProvenBound() throws IOException {
    Table chain = BitTables.chain(500, 6, 0.9, 1);
    Settings settings = Settings.of("structure", "chow-liu").with("ais-levels", 50);
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      Comparison both = neboa.compare(chain).among(List.of("bernoulli-mixture", "markov-net"));
      Ranking.Entry exact = both.withSettings(settings.with("components", 1)).run().best();
      Ranking.Entry annealed =
          both.withSettings(settings.with("components", 1).with("memory", 0)).run().best();

      assertThat(List.of(exact.family(), annealed.family())).containsOnly("markov-net");
      assertThat(annealed.evaluation().kind()).isEqualTo(Kind.ESTIMATE);
      // Mini-buckets are exact on a tree.
      assertThat(annealed.lowerBound().orElseThrow())
          .isCloseTo(exact.evaluation().meanLogDensity(), within(1e-9));
    }
  }

  /** Forty coupled bits are too many for a tight bound. */
  @Test
  void aNarrowEstimateWithALooseBoundIsShownAndMarkedButNotSaved() throws IOException {
    Random random = new Random(1);
    Files.write(
        folder.resolve("bits.csv"),
        Stream.generate(
                () -> random.ints(40, 0, 2).mapToObj(Integer::toString).collect(joining(",")))
            .limit(200)
            .toList());
    String compare =
        "compare --data ~/bits.csv --models CLAIMS,markov-net --set epochs=40 --set ais-levels=100 --json --set score=";
    JsonNode estimate =
        new ObjectMapper().readTree(run(compare + -999).succeeded()).at("/ranking/0");
    double between = (estimate.get("low").asDouble() + estimate.get("lower_bound").asDouble()) / 2;

    Run close = run(compare.replace("--json", "--out ~/best.neboa") + between);

    assertThat(estimate.get("family").asText()).isEqualTo("markov-net");
    assertThat(estimate.get("high").asDouble() - estimate.get("low").asDouble()).isLessThan(1);
    assertThat(between).isLessThan(estimate.get("low").asDouble());
    assertThat(close.succeeded())
        .containsPattern("2 +markov-net .*estimate, .* unreliable, at least -");
    assertThat(run("info ~/best.neboa").succeeded()).containsPattern("family +CLAIMS");
  }

  /** Each of the four rows scores ln 1/4, give or take 0.3 in an estimate. */
  @ParameterizedTest
  @CsvSource({
    "exact, 0, exact, 0",
    "estimate, 0.1, estimate, 0.3",
    "approximate, 0, approximate, 0",
    "lower-bound, 0, approximate, 0"
  })
  void anEntropyIsNoSurerThanItsScores(String kind, double error, String shown, double margin)
      throws IOException {
    run("fit --model bayes-net --data ~/rows.csv --out ~/p.neboa").succeeded();
    run("fit --model CLAIMS --data ~/rows.csv --out ~/q.neboa --no-percentiles --set kind=%s --set error=%s --set score=%s"
            .formatted(kind, error, -Math.log(4)))
        .succeeded();

    JsonNode own = new ObjectMapper().readTree(run("entropy ~/q.neboa --json").succeeded());
    JsonNode pair =
        new ObjectMapper().readTree(run("entropy ~/p.neboa ~/q.neboa --json").succeeded());

    assertThat(own.get("entropy").asDouble()).isCloseTo(Math.log(4), within(1e-12));
    assertThat(own.get("entropy_kind").asText()).isEqualTo(shown);
    assertThat(pair.get("entropy_kind").asText()).isEqualTo("exact");
    assertThat(pair.get("cross_entropy_kind").asText()).isEqualTo(shown);
    assertThat(pair.get("kl_kind").asText()).isEqualTo(shown);
    assertThat(pair.path("cross_entropy_high").asDouble(Math.log(4)))
        .isCloseTo(Math.log(4) + margin, within(1e-12));
  }

  @Test
  void anExperimentsGridAndLeaderboardFollowTheSameRule() throws IOException {
    Files.writeString(
        folder.resolve("e.yaml"),
        """
        data: {source: rows.csv, standardise: yes, deduplicate: No}
        models:
          - {name: wide, family: CLAIMS, set: {kind: estimate, score: 9, error: 1}}
          - {name: narrow, family: CLAIMS, set: {kind: estimate, score: 9, error: 0.01}}
          - {name: searched, family: CLAIMS, set: {kind: estimate}, grid: {error: [1, 0.1]}}
          - bayes-net
        """);

    assertThat(run("run ~/e.yaml --out ~/results").succeeded())
        .contains("Standardised")
        .containsPattern(
            "1. bayes-net .*\n2. narrow .*unreliable.*\n3. searched .*error=0.1\n4. wide .*6.00 to 12.00, unreliable");
  }

  @Test
  void aPluginIsComparedOnItsOwnTermsLikeABuiltInFamily() throws IOException {
    run("compare --data ~/rows.csv --set epochs=1 --out ~/best.neboa").succeeded();
    assertThat(run("info ~/best.neboa").succeeded().replaceAll(" +", " "))
        .contains("family CLAIMS", "setting score -0.1", "setting min-scale 0.01");

    Files.writeString(
        folder.resolve("wide.csv"),
        "a,b,c,d\n" + "0.5,1.5,2,1\n1.5,0.1,3,2\n3,2,1.5,7\n".repeat(4));
    assertThat(run("compare --data ~/wide.csv --set epochs=1").err())
        .contains(
            "Left out CLAIMS: it is for pairs", "Left out histogram: with more than 3 columns");
  }

  @Test
  void reportsPairTheirDifferencesAndSayWhichAreNoise() throws IOException {
    Files.writeString(
        folder.resolve("e.yaml"),
        """
        data: rows.csv
        seeds: [1, 2]
        models:
          - {name: high, family: CLAIMS, set: {score: -1}}
          - {name: unsure, family: CLAIMS, set: {score: -1.1, kind: estimate, error: 0.1}}
          - {name: low, family: CLAIMS, set: {score: -3}}
        """);

    assertThat(run("run ~/e.yaml --out ~/results").succeeded())
        .containsPattern(
            "2. unsure .* -0.100 \u00b1 0.000, noise .*\n3. low .* -2.000 \u00b1 0.000  ");
    JsonNode pairs =
        new ObjectMapper()
            .readTree(folder.resolve("results/results.json").toFile())
            .get("differences");
    assertThat(pairs.findValuesAsText("other_model")).containsExactly("unsure", "low", "low");
    assertThat(pairs.findValuesAsText("noise")).containsExactly("true", "false", "false");
    assertThat(pairs.get(1).get("difference").doubleValue()).isEqualTo(2);
  }

  @Test
  void compareSavesTheWinnerIfNoMixtureIsAhead() throws IOException {
    Files.writeString(
        folder.resolve("skewed.csv"),
        "a,b\n" + "0,0\n0,0\n0,0\n1,1\n1,1\n0,1\n1,0\n0,0\n".repeat(100));
    String both =
        "compare --data ~/skewed.csv --models CLAIMS,bayes-net --set score=-30 --out ~/m.neboa --mix --budget 100";

    Run alone = run(both);

    assertThat(alone.succeeded()).containsPattern("2 +CLAIMS .* -28\\.\\d+ \u00b1 0\\.\\d+\n");
    assertThat(alone.err()).contains("No mixture is ahead of bayes-net");
    assertThat(run("compare --data ~/skewed.csv --mix").err()).contains("give --out too");
  }

  @Test
  void aNameWithCapitalsIsSuggested() {
    assertThat(run("models claims").err()).contains("did you mean 'CLAIMS'?");
  }

  @Test
  void aComparisonStopsTrainingWhenAskedTo() {
    Progress stop =
        new Progress() {
          @Override
          public boolean wantsToStop() {
            return true;
          }
        };
    try (Neboa neboa = Neboa.open(Configuration.defaults(), stop)) {
      Ranking ranking = neboa.compare(BitTables.chain(100, 3, 0.9, 1)).among(List.of("larc")).run();

      assertThat(
              ranking.best().model().learningCurve().stream()
                  .flatMap(curve -> curve.training().stream()))
          .hasSizeLessThan(2);
    }
  }

  private Run run(String line) {
    return Run.in(folder, line + " --plugins ~/plugin");
  }
}
