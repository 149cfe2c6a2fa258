package org.neboa.domain.internal.frameworks.tabular;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.frameworks.tabular.columns.Support;

/** What is found in the rows before any training. */
class CodecSearchTest {
  private static final Schema ORDERS =
      Schema.of(
          Column.real("net"),
          Column.real("tax"),
          Column.real("total"),
          Column.integer("used"),
          Column.integer("quota"),
          Column.categorical("city", List.of("a", "b", "c", "d")),
          Column.categorical("country", List.of("x", "y", "z")));

  @Test
  void findsEachKindOfRuleAndNoOther() {
    assertThat(rules(orders(400), column -> true))
        .containsExactlyInAnyOrder(
            "total = net + tax",
            "net < total",
            "tax < total",
            "used <= quota",
            "city determines country");
  }

  @Test
  void aSmallTableInventsNoRules() {
    for (int seed = 0; seed < 50; seed++) {
      Random random = new Random(seed);
      double[][] cells = new double[12][8];
      Arrays.stream(cells).forEach(row -> Arrays.setAll(row, i -> random.nextInt(2 + i * i)));

      assertThat(rules(Table.of(cells), column -> true)).isEmpty();
    }
  }

  @Test
  void aColumnCanBeKeptOutOfTheRules() {
    assertThat(rules(orders(400), column -> column != 2 && column != 5))
        .containsExactly("used <= quota");
  }

  private static List<String> rules(Table rows, IntPredicate ruled) {
    return new CodecSearch(
            rows.schema(),
            rows,
            ruled,
            List.of(),
            List.of(),
            new Support(true, 3, Map.of()),
            ReferenceBackend.engine().backend())
        .of(rows)
        .spelledRules();
  }

  private static Table orders(int count) {
    Random random = new Random(1);
    Table.Builder rows = new Table.Builder(ORDERS);
    for (int r = 0; r < count; r++) {
      int net = 1 + random.nextInt(5000);
      int tax = 1 + random.nextInt(3000);
      int quota = 1000 + random.nextInt(100);
      int city = random.nextInt(4);
      rows.add(
          new double[] {
            net / 100.0,
            tax / 100.0,
            (net + tax) / 100.0,
            1000 + random.nextInt(quota - 999),
            quota,
            city,
            Math.min(2, city)
          });
    }
    return rows.build();
  }
}
