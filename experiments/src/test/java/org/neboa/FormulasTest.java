package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.neboa.MadeRows.numbers;
import static org.neboa.MadeRows.read;
import static org.neboa.MadeRows.share;
import static org.neboa.MadeRows.text;
import static org.neboa.MadeRows.texts;
import static org.neboa.MadeRows.time;
import static org.neboa.MadeRows.without;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.YearMonth;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.util.MathArrays;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Interval;
import org.neboa.api.Progress;
import org.neboa.api.Table;

/** Formulas and lookups, which the two families for real tables keep with no settings. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FormulasTest {
  private static final int DRAWN = 2000;
  private static final String[] COUNTRIES = {"France", "Germany", "Italy", "Spain", "Poland"};

  private final Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT);

  @AfterAll
  void close() {
    neboa.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void oneHotFlagsAndSharesKeepTheirTotals(String family) {
    Table rows =
        read(
            neboa,
            "a,b,c,d,e,f,g,h,p,q,r,s",
            1500,
            random -> {
              int hot = random.nextInt(8);
              int[] cuts = random.ints(3, 0, 101).sorted().toArray();
              String flags =
                  IntStream.range(0, 8)
                      .mapToObj(i -> i == hot ? "1," : "0,")
                      .collect(Collectors.joining());
              return flags
                  + text(
                      "%.2f,%.2f,%.2f,%.2f",
                      cuts[0] / 100.0,
                      (cuts[1] - cuts[0]) / 100.0,
                      (cuts[2] - cuts[1]) / 100.0,
                      1 - cuts[2] / 100.0);
            });

    List<double[]> drawn = numbers(neboa.fit(family, rows).sample(DRAWN));

    assertThat(drawn).allMatch(row -> Arrays.stream(row, 0, 8).sum() == 1);
    assertThat(drawn).allMatch(row -> Math.abs(Arrays.stream(row, 8, 12).sum() - 1) < 1e-9);
    for (int i = 0; i < 12; i++) {
      int column = i;
      assertThat(share(drawn, row -> row[column] > 0.2))
          .isCloseTo(share(numbers(rows), row -> row[column] > 0.2), within(0.07));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void aRoundedRatioHoldsInSamplesAndFills(String family) {
    Table rows = read(neboa, "height,weight,bmi", 600, MadeRows::body);
    FittedModel model = neboa.fit(family, rows);
    Predicate<double[]> obeys = row -> Math.abs(row[2] - row[1] / Math.pow(row[0] / 100, 2)) < 0.1;

    assertThat(numbers(model.sample(DRAWN))).allMatch(obeys);
    for (FittedModel.Fill how : FittedModel.Fill.values()) {
      assertThat(numbers(model.impute(without(rows.head(40), 2), how))).allMatch(obeys);
      assertThat(numbers(model.impute(without(rows.head(40), 1), how))).allMatch(obeys);
      assertThat(numbers(model.impute(without(rows.head(40), 1, 2), how))).allMatch(obeys);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void aSumWithExceptionsIsKeptAndSoAreItsRoundTotals(String family) {
    int[] made = {0};
    Table rows =
        read(
            neboa,
            "amount,balance,repaid",
            600,
            random -> {
              int amount =
                  random.nextDouble() < 0.78
                      ? 1000 * (1 + random.nextInt(40))
                      : 25 * (41 + random.nextInt(1500));
              double repaid = Math.rint(amount * (2 + 20 * random.nextDouble())) / 100;
              return text("%d,%.2f,%.2f", amount, made[0]++ < 2 ? 0 : amount - repaid, repaid);
            });

    List<double[]> drawn = numbers(neboa.fit(family, rows).sample(DRAWN));

    assertThat(share(drawn, row -> Math.abs(row[0] - row[1] - row[2]) < 1e-6)).isGreaterThan(0.98);
    assertThat(share(drawn, row -> row[0] % 1000 == 0)).isCloseTo(0.78, within(0.06));
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void productsMultiplesAndCopiesHoldAsOftenAsInTheRows(String family) {
    Table rows =
        read(
            neboa,
            "count,price,net,tax,tip,ordered,sent",
            800,
            random -> {
              int count = 1 + random.nextInt(9);
              double price = (100 + random.nextInt(5000)) / 100.0;
              double tip =
                  random.nextDouble() < 0.4 ? 0.15 * count * price : 20 * random.nextDouble();
              int ordered = 1 + random.nextInt(500);
              int sent = random.nextDouble() < 0.7 ? ordered : random.nextInt(ordered);
              return text(
                  "%d,%.2f,%.2f,%.2f,%.2f,%d,%d",
                  count, price, count * price, 0.21 * count * price, tip, ordered, sent);
            });

    List<double[]> drawn = numbers(neboa.fit(family, rows).sample(DRAWN));

    assertThat(drawn).allMatch(row -> Math.abs(row[0] * row[1] - row[2]) < 1e-6);
    assertThat(drawn).allMatch(row -> Math.abs(0.21 * row[2] - row[3]) < 0.0051);
    assertThat(share(drawn, row -> Math.abs(0.15 * row[2] - row[4]) < 0.0051))
        .isCloseTo(0.4, within(0.07));
    assertThat(share(drawn, row -> row[5] == row[6])).isCloseTo(0.7, within(0.07));
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void aLabelOfFewRowsGoesWithItsOwnInSamplesAndInTheBestFill(String family) {
    int[] made = {0};
    Table rows =
        read(
            neboa,
            "town,country,size",
            900,
            random -> {
              int town = made[0] < 540 ? made[0] / 3 : 180 + (made[0] - 540) / 2;
              made[0]++;
              return "Town"
                  + (char) ('a' + town % 26)
                  + (char) ('a' + town / 26)
                  + ","
                  + COUNTRIES[town % 5]
                  + ","
                  + random.nextInt(50);
            });
    FittedModel model = neboa.fit(family, rows);
    Set<List<String>> pairs =
        texts(rows).stream().map(row -> row.subList(0, 2)).collect(Collectors.toSet());

    assertThat(texts(model.sample(DRAWN))).allMatch(row -> pairs.contains(row.subList(0, 2)));
    assertThat(texts(model.impute(without(rows.head(40), 0, 1), FittedModel.Fill.BEST)))
        .allMatch(row -> pairs.contains(row.subList(0, 2)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void aNumberThatAPairOfLabelsDeterminesIsFilledExactly(String family) {
    Table rows =
        read(
            neboa,
            "from,to,miles,delay",
            900,
            random -> {
              int from = random.nextInt(3);
              int to = random.nextInt(12);
              return text(
                  "F%d,T%d,%d,%d",
                  from, to, 200 + 173 * to + (7 * from * to + 5 * from) % 19, random.nextInt(90));
            });

    Table filled = neboa.fit(family, rows).impute(without(rows.head(60), 2), FittedModel.Fill.BEST);

    assertThat(filled.column(2)).isEqualTo(rows.head(60).column(2));
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void thePartsOfATimeAndTheDaysBetweenTwoAgreeWithThem(String family) {
    Table rows =
        read(
            neboa,
            "order_date,placed_at,hour,due,days",
            800,
            random -> {
              LocalDateTime time = time(random);
              int days = random.nextInt(30);
              return text(
                  "%tF,%<tF %<tR,%d,%tF,%d", time, time.getHour(), time.plusDays(days), days);
            });

    for (List<String> row : texts(neboa.fit(family, rows).sample(DRAWN))) {
      LocalDateTime time = LocalDateTime.parse(row.get(1).replace(' ', 'T'));
      assertThat(LocalDate.parse(row.get(0))).isEqualTo(time.toLocalDate());
      assertThat(Integer.parseInt(row.get(2))).isEqualTo(time.getHour());
      assertThat(ChronoUnit.DAYS.between(time.toLocalDate(), LocalDate.parse(row.get(3))))
          .isEqualTo(Long.parseLong(row.get(4)));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void separatePartsMakeRealDatesAndClockTimes(String family) {
    Table rows =
        read(
            neboa,
            "year,month,day,hhmm,hour,minute,other",
            1000,
            random -> {
              LocalDateTime t = time(random);
              return text(
                  "%d,%d,%d,%d,%d,%d,%d",
                  t.getYear(),
                  t.getMonthValue(),
                  t.getDayOfMonth(),
                  100 * t.getHour() + t.getMinute(),
                  t.getHour(),
                  t.getMinute(),
                  100 * random.nextInt(24) + random.nextInt(60));
            });

    assertThat(numbers(neboa.fit(family, rows).sample(DRAWN)))
        .allMatch(row -> YearMonth.of((int) row[0], (int) row[1]).isValidDay((int) row[2]))
        .allMatch(row -> row[3] == 100 * row[4] + row[5] && row[5] < 60 && row[6] % 100 < 60);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void aTimeKeepsItsOrderWithADateAndCodesAreNotInvented(String family) {
    int[] codes = new Random(2).ints(120, 10_000, 100_000).toArray();
    Table rows =
        read(
            neboa,
            "placed,shipped,product",
            1500,
            random -> {
              LocalDateTime time = time(random);
              return text(
                  "%tF %<tR,%tF,%d",
                  time, time.plusDays(random.nextInt(4)), codes[random.nextInt(120)]);
            });

    assertThat(texts(neboa.fit(family, rows).sample(DRAWN)))
        .allMatch(row -> row.get(0).substring(0, 10).compareTo(row.get(1)) <= 0)
        .allMatch(
            row -> Arrays.stream(codes).anyMatch(code -> code == Integer.parseInt(row.get(2))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void aRareClassKeepsItsOwnPlaceAndSpread(String family) {
    int[] made = {0};
    Table rows =
        read(
            neboa,
            "x,y,faulty",
            2000,
            random -> {
              int faulty = made[0]++ % 100 == 0 ? 1 : 0;
              return text(
                  "%.3f,%.3f,%d",
                  random.nextGaussian() + 3 * faulty, random.nextGaussian() - 3 * faulty, faulty);
            });

    Table drawn = neboa.fit(family, rows).given("faulty=1").sample(1000);

    for (int i = 0; i < 2; i++) {
      assertThat(StatUtils.mean(drawn.column(i))).isCloseTo(3 - 6 * i, within(0.5));
      assertThat(Math.sqrt(StatUtils.variance(drawn.column(i)))).isCloseTo(1, within(0.35));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void anOrderThatMayBeAnAccidentCostsLittleToBreak(String family) {
    Table rows =
        read(
            neboa,
            "age,weight",
            800,
            random -> {
              int age = 18 + random.nextInt(48);
              return age
                  + ","
                  + Math.max(
                      age + 1 + random.nextInt(9),
                      Math.round(70 + age / 3.0 + 11 * random.nextGaussian()));
            });

    double[] scores =
        neboa.fit(family, rows).score(new double[][] {{60, 61}, {60, 60}}).logDensities();

    assertThat(scores[0] - scores[1]).isLessThan(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"table", "forest"})
  void aBlankThatARuleExplainsStaysBlankAndAnotherIsFilled(String family) {
    Table rows =
        read(
            neboa,
            "fireplaces,quality,area",
            400,
            random -> {
              int count = random.nextInt(3);
              return count
                  + ","
                  + (count == 0 ? "" : random.nextBoolean() ? "good" : "poor")
                  + ","
                  + (50 + random.nextInt(150));
            });
    FittedModel model = neboa.fit(family, rows);

    for (FittedModel.Fill how : FittedModel.Fill.values()) {
      assertThat(numbers(model.impute(without(rows.head(40), 1), how)))
          .allMatch(row -> Double.isNaN(row[1]) == (row[0] == 0));
    }
  }

  @Test
  void aTermThatIsNearlyAlwaysZeroIsPartOfItsSum() {
    int[] made = {0};
    Table rows =
        read(
            neboa,
            "first,second,attic,total",
            1000,
            random -> {
              int first = 500 + random.nextInt(2000);
              int second = random.nextInt(1500);
              int attic = made[0]++ % 125 == 0 ? 100 + random.nextInt(400) : 0;
              return text("%d,%d,%d,%d", first, second, attic, first + second + attic);
            });

    assertThat(numbers(neboa.fit("forest", rows).sample(DRAWN)))
        .allMatch(row -> row[0] + row[1] + row[2] == row[3]);
  }

  /** An annuity is no formula that is looked for, so the network and the trees must learn it. */
  @Test
  void aSmoothRelationWithSharpStepsIsPredictedToAFewPercentWithHonestIntervals() {
    Table rows =
        read(
            neboa,
            "amount,rate,months,payment",
            1500,
            random -> {
              int amount = 1000 + random.nextInt(30_000);
              double rate = 5 + random.nextInt(20);
              int months = random.nextBoolean() ? 36 : 60;
              double payment = amount * rate / 1200 / (1 - Math.pow(1 + rate / 1200, -months));
              return text("%d,%.0f,%d,%.2f", amount, rate, months, payment);
            });
    Table later = rows.selectRows(IntStream.range(1200, 1500).toArray());
    FittedModel model = neboa.fit(rows.head(1200));
    Table filled = model.impute(without(later, 3), FittedModel.Fill.BEST);

    double error = MathArrays.distance(filled.column(3), later.column(3)) / Math.sqrt(300);
    assertThat(error).isLessThan(0.03 * StatUtils.mean(later.column(3)));
    List<Interval> intervals =
        model.predict(later, "payment").stream().flatMap(each -> each.interval().stream()).toList();
    IntPredicate isHeld =
        r ->
            intervals.get(r).low() <= later.get(r, 3) && later.get(r, 3) <= intervals.get(r).high();
    assertThat(IntStream.range(0, 300).filter(isHeld).count() / 300.0).isCloseTo(0.9, within(0.07));
  }
}
