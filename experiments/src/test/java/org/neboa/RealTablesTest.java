package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.neboa.api.Column;
import org.neboa.api.Findings;
import org.neboa.api.Kind;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;

/** The default fit, on columns as people have them. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RealTablesTest {
  private static final DateTimeFormatter SPELLING = DateTimeFormatter.ofPattern("dd/MM/uuuu HH:mm");
  private static final String HEADER = "price,share,refund,total,plan,seats,start,end";

  private final Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT);
  private final Table rows = read(HEADER, 800, RealTablesTest::order);
  private final FittedModel model = neboa.fit(rows);
  private final Table drawn = model.sample(3000);

  @AfterAll
  void close() {
    neboa.close();
  }

  @Test
  void samplesKeepTheRoundingTheRangeAndAMass() {
    assertThat(model.model().snapshot().family()).isEqualTo("table");
    assertThat(texts(drawn, 0)).allMatch(price -> price.matches("\\d+\\.\\d\\d"));
    assertThat(drawn.known(0).distinct().count()).isGreaterThan(1000);
    assertThat(drawn.known(1)).allMatch(share -> share >= 0 && share <= 1);
    assertThat(drawn.known(2)).allMatch(refund -> refund >= 0);
    assertThat(drawn.known(2).filter(refund -> refund == 0).count() / 3000.0)
        .isCloseTo(0.85, within(0.03));
  }

  @Test
  void blanksFallWhereTheyDidAndOnlyThoseThatARuleExplainsStay() {
    int free = drawn.schema().columns().get(4).labels().indexOf("free");

    assertThat(IntStream.range(0, 3000))
        .allMatch(r -> Double.isNaN(drawn.get(r, 5)) == (drawn.get(r, 4) == free));
    assertThat(model.score(drawn).kind()).isEqualTo(Kind.EXACT);
    for (FittedModel.Fill how : FittedModel.Fill.values()) {
      Table filled = model.impute(rows.head(30), how);
      assertThat(IntStream.range(0, 30))
          .allMatch(r -> Double.isNaN(filled.get(r, 5)) == (filled.get(r, 4) == free));
    }
  }

  @Test
  void timesComeBackInTheirSpellingAndOrderWithTheirDailyPattern() {
    List<LocalDateTime> starts =
        texts(drawn, 6).stream().map(text -> LocalDateTime.parse(text, SPELLING)).toList();
    List<LocalDateTime> ends =
        texts(drawn, 7).stream().map(text -> LocalDateTime.parse(text, SPELLING)).toList();

    assertThat(
            IntStream.range(0, 3000)
                .mapToLong(r -> Duration.between(starts.get(r), ends.get(r)).toMinutes()))
        .allMatch(minutes -> minutes >= 1 && minutes <= 60);
    assertThat(starts)
        .allMatch(start -> start.getYear() == 2025 && start.getHour() >= 8 && start.getHour() < 18);
  }

  @Test
  void aSumHoldsInEverySampleAndARowThatBreaksItScoresLowButFinite() {
    double[] broken = rows.row(0);
    broken[3] += 0.01;

    assertThat(IntStream.range(0, 3000))
        .allMatch(r -> Math.abs(drawn.get(r, 0) + drawn.get(r, 2) - drawn.get(r, 3)) < 1e-9);
    assertThat(model.score(new double[][] {broken}).logDensity(0))
        .isFinite()
        .isLessThan(model.score(rows.head(1)).logDensity(0) - 15);
  }

  @Test
  void aFillUsesWhatIsMeasuredFromTheBlank() {
    double[][] gaps = IntStream.range(0, 50).mapToObj(rows::row).toArray(double[][]::new);
    Arrays.stream(gaps).forEach(row -> IntStream.of(0, 6).forEach(i -> row[i] = Double.NaN));

    for (FittedModel.Fill how : FittedModel.Fill.values()) {
      Table filled = model.impute(Table.of(rows.schema(), gaps), how);

      assertThat(filled.column(0)).isEqualTo(rows.head(50).column(0));
      assertThat(IntStream.range(0, 50).mapToDouble(r -> filled.get(r, 7) - filled.get(r, 6)))
          .allMatch(minutes -> minutes >= 1 && minutes <= 60);
    }
  }

  @Test
  void newRowsHaveMiddlingPercentilesAndAnOddCellIsNamed() {
    Table later = read(HEADER, 300, random -> order(new Random(random.nextLong())));
    double[] odd = rows.row(0);
    odd[1] = 40;

    assertThat(Arrays.stream(model.percentiles(later)).average().orElseThrow())
        .isBetween(40.0, 60.0);
    double[] nats = model.surprises(Table.of(rows.schema(), new double[][] {odd})).toDoubles();
    assertThat(nats[1]).isEqualTo(Arrays.stream(nats).max().orElseThrow()).isGreaterThan(10);
  }

  @Test
  void manyLabelsArePooledAndWithAnUnseenOneTheirProbabilitiesSumToOne() {
    Table shops = read("shop", 6000, random -> "s" + (int) Math.pow(4000, random.nextDouble()));
    FittedModel fitted = neboa.fit("table", Settings.of("epochs", 1), shops);
    List<String> labels =
        Stream.concat(shops.schema().columns().get(0).labels().stream(), Stream.of("new")).toList();
    Table every =
        Table.of(
            Schema.of(Column.categorical("shop", labels)),
            IntStream.range(0, labels.size())
                .mapToObj(i -> new double[] {i})
                .toArray(double[][]::new));

    Scores scores = fitted.score(every);

    assertThat(labels.size()).isGreaterThan(Column.MAX_LABELS);
    assertThat(scores.kind()).isEqualTo(Kind.EXACT);
    assertThat(Arrays.stream(scores.logDensities()).map(Math::exp).sum())
        .isCloseTo(1, within(1e-6));
    // The labels that were withheld, and the new one, share what such labels had of the rows.
    List<String> kept = fitted.schema().columns().get(0).labels();
    double rare =
        shops
            .known(0)
            .map(label -> kept.contains(labels.get((int) label)) ? 0 : 1)
            .average()
            .orElseThrow();
    assertThat(Math.exp(scores.logDensity(labels.size() - 1)) * (labels.size() - kept.size()))
        .isCloseTo(rare, within(0.01));
  }

  @Test
  void probabilitiesSumToOneUnderRules() {
    Table small =
        read(
            "low,high,kind",
            400,
            random -> {
              int high = random.nextInt(5);
              return random.nextInt(high + 1) + "," + high + "," + (high < 2 ? "a" : "b");
            });
    FittedModel fitted = neboa.fit("table", Settings.of("epochs", 5).with("orderings", 1), small);
    double[][] every =
        IntStream.range(0, 2 * 101 * 101)
            .mapToObj(i -> new double[] {i % 101 - 50, i / 101 % 101 - 50, i / 101 / 101})
            .toArray(double[][]::new);

    assertThat(((Findings) fitted.model()).findings())
        .contains("Rule: low <= high", "Rule: high determines kind");
    assertThat(Arrays.stream(fitted.score(every).logDensities()).map(Math::exp).sum())
        .isCloseTo(1, within(1e-4));
  }

  @Test
  void theDensityOfUnroundedNumbersIntegratesToOne() {
    FittedModel fitted =
        neboa.fit(
            "table",
            Settings.of("epochs", 5),
            read("x", 300, random -> String.valueOf(Math.exp(random.nextGaussian() / 2))));
    double[][] line =
        IntStream.range(-20_000, 60_000)
            .mapToObj(i -> new double[] {i * 5e-4})
            .toArray(double[][]::new);

    assertThat(Arrays.stream(fitted.score(line).logDensities()).map(Math::exp).sum() * 5e-4)
        .isCloseTo(1, within(1e-3));
    assertThat(fitted.score(new double[][] {{-1e300}, {1e300}}).logDensities())
        .satisfies(
            far ->
                assertThat(Arrays.stream(far))
                    .allMatch(score -> score < -100 && Double.isFinite(score)));
  }

  @Test
  void settingsThatOnlyAnEarlierDefaultTakesStillChooseIt() {
    Table reals = read("x,y", 40, random -> random.nextGaussian() + "," + random.nextGaussian());

    assertThat(
            neboa
                .fit(FitOptions.of(Settings.of("covariance", "diagonal")), reals)
                .model()
                .snapshot()
                .family())
        .isEqualTo("gmm");
    assertThat(
            neboa.fit(FitOptions.of(Settings.of("epochs", 1)), reals).model().snapshot().family())
        .isEqualTo("table");
  }

  private static String order(Random random) {
    long price = Math.round(2000 * Math.exp(random.nextGaussian()));
    long refund =
        random.nextDouble() < 0.85 ? 0 : Math.round(-5000 * Math.log(random.nextDouble()));
    String plan = List.of("free", "team", "firm").get(random.nextInt(3));
    LocalDateTime start =
        LocalDateTime.of(2025, 1, 1, 8, 0)
            .plusDays(random.nextInt(365))
            .plusMinutes(random.nextInt(600));
    return String.format(
        Locale.ROOT,
        "%.2f,%.3f,%.2f,%.2f,%s,%s,%s,%s",
        price / 100.0,
        Math.sqrt(random.nextDouble()),
        refund / 100.0,
        (price + refund) / 100.0,
        plan,
        plan.equals("free") ? "" : 1 + random.nextInt(20),
        SPELLING.format(start),
        SPELLING.format(start.plusMinutes(1 + random.nextInt(60))));
  }

  private Table read(String header, int count, Function<Random, String> line) {
    Random random = new Random(1);
    String text =
        header
            + "\n"
            + Stream.generate(() -> line.apply(random))
                .limit(count)
                .collect(Collectors.joining("\n"));
    return neboa.read(
        new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8)),
        "rows",
        TableFormat.DETECTED);
  }

  private static List<String> texts(Table table, int column) {
    return Arrays.stream(table.column(column))
        .mapToObj(value -> table.schema().spell(column, value))
        .toList();
  }
}
