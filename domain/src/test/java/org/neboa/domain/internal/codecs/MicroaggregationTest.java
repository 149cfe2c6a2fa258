package org.neboa.domain.internal.codecs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Fingerprints;

class MicroaggregationTest {
  @Test
  void theEndsAreMeansOfThreeSubjectsHoweverManyRowsEachHas() {
    double[] cells = {10, 20, 36, 50, 61, 70, 80, 100, 110, 150, 130};
    double[] subjects = {0, 1, 2, 3, 4, 5, 6, 7, 8, 8, 8};
    Microaggregation groups =
        new Microaggregation(cells, Fingerprints.ofSubjects(row -> subjects[row]), 3);

    assertThat(groups.low(Math::rint)).isEqualTo(22);
    assertThat(groups.high(Math::rint)).isEqualTo(Math.rint((80 + 100 + 130) / 3.0));
  }

  @Test
  void theEndDoesNotTellHowFarOutALoneOutlierLies() {
    assertThat(
            DoubleStream.of(1000, 2_487_311)
                .map(
                    top ->
                        new Microaggregation(
                                new double[] {10, 20, 36, 50, 61, 80, 100, top},
                                Fingerprints.NONE,
                                3)
                            .high(Math::rint)))
        .containsExactly(120.0, 120.0);
  }

  @Test
  void aLoneValueTakesTheNearestCommonOne() {
    Microaggregation groups =
        new Microaggregation(new double[] {0, 0, 0, 7, 9, 9, 9, 250.5}, Fingerprints.NONE, 3);

    assertThat(DoubleStream.of(0, 7, 9, 250.5).map(groups::mean))
        .containsExactly(0.0, 9.0, 9.0, 9.0);
  }

  @Test
  void theMeanOfEvenlySpacedValuesIsNoneOfThem() {
    double[] cells = IntStream.range(0, 30).mapToDouble(i -> 30_000 + 137 * i).toArray();
    Microaggregation groups = new Microaggregation(cells, Fingerprints.NONE, 3);

    assertThat(Arrays.stream(cells).map(x -> groups.mean(x, Math::rint)).toArray())
        .doesNotContain(cells);
  }

  @Test
  void meansKeepTheOrderAndAreValuesOnlyIfEnoughSubjectsHoldThem() {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      int least = 1 + random.nextInt(4);
      double[] pool = random.doubles(1 + random.nextInt(40)).toArray();
      double[] cells =
          random.ints(8 + random.nextInt(60), 0, pool.length).mapToDouble(i -> pool[i]).toArray();
      int people = 4 + random.nextInt(30);
      Microaggregation groups =
          new Microaggregation(cells, Fingerprints.ofSubjects(row -> row % people), least);

      assertThat(Arrays.stream(cells).sorted().map(groups::mean).toArray()).isSorted();
      for (double cell : cells) {
        long holders =
            IntStream.range(0, cells.length)
                .filter(row -> cells[row] == cell)
                .map(row -> row % people)
                .distinct()
                .count();
        assertThat(groups.mean(cell) == cell).isEqualTo(holders >= least);
      }
    }
  }
}
