package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model of 1,200 orders from January to June goes on with 400 of July, half on a new plan. */
class GoingOnTest {
  private static final String HEADER = "id,email,day,plan,price";
  private static final String FROM = "fit --from ~/old.neboa --set epochs=150 --no-percentiles";

  @TempDir static Path folder;

  @BeforeAll
  static void fit() throws IOException {
    Random random = new Random(1);
    List<String> old = new ArrayList<>(List.of(HEADER));
    List<String> july = new ArrayList<>(List.of(HEADER));
    for (int r = 0; r < 1600; r++) {
      int plan = r >= 1200 && r % 2 == 0 ? 3 : random.nextInt(3);
      // One customer has a plan of her own, twelve times.
      boolean isOwn = r >= 1576 && plan != 3;
      String line =
          "A%04d,c%03d@example.org,%s,%s,$%s.%s0"
              .formatted(
                  r,
                  isOwn ? 999 : random.nextInt(300),
                  LocalDate.ofYearDay(2025, r < 1200 ? 1 + r % 181 : 182 + random.nextInt(31)),
                  isOwn ? "bespoke" : List.of("free", "basic", "express", "team").get(plan),
                  20 * plan + random.nextInt(10),
                  random.nextInt(10));
      (r < 1200 ? old : july).add(line);
    }
    Files.write(folder.resolve("old.csv"), old);
    Files.write(folder.resolve("july.csv"), july);
    Files.write(
        folder.resolve("nameless.csv"),
        july.stream().map(line -> line.replaceFirst(",[^,]*", "")).toList());
    run("fit --data ~/old.csv --subject email --set epochs=150 --no-percentiles --out ~/old.neboa");
  }

  @Test
  void newLabelsDatesAndNumbersJoinTheOldOnes() throws IOException {
    run(FROM + " --data ~/july.csv --out ~/both.neboa");

    List<String> rows = sample("both");
    assertThat(share(rows, row -> row.contains("2025-07"))).isCloseTo(0.25, within(0.03));
    assertThat(share(rows, row -> row.contains("2025-01"))).isCloseTo(217 / 1600.0, within(0.03));
    assertThat(share(rows, row -> row.contains("team"))).isCloseTo(0.125, within(0.03));
    List<String> real = new ArrayList<>(Files.readAllLines(folder.resolve("old.csv")));
    real.addAll(Files.readAllLines(folder.resolve("july.csv")));
    Predicate<String> isFree = row -> row.contains("free");
    assertThat(share(rows, isFree)).isCloseTo(share(real, isFree), within(0.04));
    List<String> team = rows.stream().filter(row -> row.contains("team")).toList();
    assertThat(share(team, row -> row.matches(".*2025-07.*\\$6.*"))).isGreaterThan(0.85);
    assertThat(rows).allMatch(row -> row.matches("A\\d+,\\S+@\\S+,2025-\\S+,\\w+,\\$\\d+\\.\\d0"));
    assertThat(rows.stream().map(row -> row.split(",")[0])).doesNotHaveDuplicates();
    assertThat(rows).noneMatch(row -> row.contains("bespoke"));
    assertThat(run("info ~/both.neboa")).contains("1600").doesNotContain("bespoke");
  }

  @Test
  void withNothingRememberedOnlyTheNewRowsCount() {
    run(FROM + " --data ~/july.csv --remember 0 --out ~/july.neboa");

    List<String> rows = sample("july");
    assertThat(rows).allMatch(row -> row.contains("2025-07") && !row.contains("bespoke"));
    assertThat(share(rows, row -> row.contains("team"))).isCloseTo(0.5, within(0.05));
  }

  @Test
  void rowsThatLackTheirSubjectPublishNoNewLabel() {
    Run run = Run.in(folder, FROM + " --data ~/nameless.csv --out ~/nameless.neboa");

    run.succeeded();
    assertThat(run.err()).contains("lack the model's subject");
    assertThat(sample("nameless")).noneMatch(row -> row.matches(".*(bespoke|team).*"));
  }

  private static List<String> sample(String model) {
    List<String> lines = run("sample ~/" + model + ".neboa -n 4000").lines().toList();
    assertThat(lines.get(0)).isEqualTo(HEADER);
    return lines.subList(1, lines.size());
  }

  private static double share(List<String> rows, Predicate<String> test) {
    return (double) rows.stream().filter(test).count() / rows.size();
  }

  private static String run(String line) {
    return Run.in(folder, line).succeeded();
  }
}
