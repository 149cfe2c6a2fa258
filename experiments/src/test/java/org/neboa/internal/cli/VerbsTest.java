package org.neboa.internal.cli;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.Prediction;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.tensor.Engine;
import org.neboa.internal.verbs.ImputeVerb;
import org.neboa.internal.verbs.ModelContext;

/** The library and the commands give the same verbs' answers. */
class VerbsTest {
  private static final Neboa NEBOA = Neboa.open(Configuration.defaults(), Progress.SILENT);

  @TempDir static Path folder;

  /** P(A=yes) = 0.3, P(B=yes|A=no) = 0.2 and P(B=yes|A=yes) = 0.4. */
  private static FittedModel network;

  @BeforeAll
  static void load() throws IOException {
    network =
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
  }

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  @Test
  void imputationsAreIndependentDrawsFromTheConditional() {
    Table gap = Table.of(network.schema(), new double[][] {{NaN, 1}});

    List<Table> each = network.imputations(gap, 1000);

    assertThat(each).hasSize(1000).allMatch(filled -> filled.get(0, 1) == 1);
    assertThat(each.stream().mapToDouble(filled -> filled.get(0, 0)).average().orElseThrow())
        .isCloseTo(0.12 / 0.26, within(0.05));
    assertThatThrownBy(() -> network.imputations(gap, 0))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("from 1 to 1000");
  }

  @Test
  void imputationsAreThoseOfTheCommand() throws IOException {
    Path gaps = Files.writeString(folder.resolve("gaps.csv"), "A,B\n" + "?,yes\nno,?\n".repeat(10));

    List<Table> each = network.imputations(network.read(gaps, TableFormat.DETECTED), 3, 7);

    List<String> lines = new ArrayList<>(List.of("row,draw,A,B"));
    for (int row = 0; row < 20; row++) {
      for (int draw = 0; draw < 3; draw++) {
        double[] cells = each.get(draw).row(row);
        lines.add(
            "%s,%s,%s,%s"
                .formatted(
                    row + 1, draw + 1, cells[0] == 1 ? "yes" : "no", cells[1] == 1 ? "yes" : "no"));
      }
    }
    assertThat(run("impute ~/n.bif --data ~/gaps.csv --draws 3 --seed 7").lines()).isEqualTo(lines);
  }

  @Test
  void onlyTheNamedColumnsAreFilled() throws IOException {
    Path gaps = Files.writeString(folder.resolve("some.csv"), "A,B\nNA,?\nyes,\n,yes\n");
    String impute = "impute ~/n.bif --data ~/some.csv --column B";

    assertThat(run(impute + " --method best")).isEqualTo("A,B\nNA,no\nyes,no\n,yes\n");
    assertThat(run(impute + " --column A")).isEqualTo(run("impute ~/n.bif --data ~/some.csv"));
    assertThat(run(impute + " --draws 4").lines().skip(1))
        .hasSize(12)
        .allMatch(line -> line.matches("(1,.,NA|2,.,yes|3,.,),(no|yes)"));
    assertThat(Run.in(folder, impute + "B").err()).contains("did you mean 'B'");
    List<Table> each = network.imputations(network.read(gaps, TableFormat.DETECTED), 1000, "B");
    assertThat(each).allMatch(filled -> Double.isNaN(filled.get(0, 0)));
    assertThat(each.stream().mapToDouble(filled -> filled.get(0, 1)).average().orElseThrow())
        .isCloseTo(0.26, within(0.05));
  }

  @Test
  void aBlankThatTheModelLeavesStaysBlank() {
    record Abstaining(Snapshot snapshot) implements Imputer {
      @Override
      public Table draw(Table rows, long seed, Engine engine) {
        return rows;
      }

      @Override
      public Table guess(Table rows, long seed, Engine engine) {
        return rows;
      }

      @Override
      public Scores score(Table rows, Engine engine) {
        return network.score(rows);
      }
    }
    ModelContext own = network.context();
    ModelContext model =
        new ModelContext(
            new Abstaining(own.model().snapshot()),
            own.provenance(),
            own.baseline(),
            Set.of(),
            own.engine(),
            own.progress(),
            0,
            own.remedies());
    Table gaps = Table.of(network.schema(), new double[][] {{NaN, 1}, {0, NaN}});

    for (boolean draws : new boolean[] {true, false}) {
      assertThat(new ImputeVerb(draws, 0, List.of()).fill(model, gaps, 0)).isEqualTo(gaps);
    }
  }

  @Test
  void classifyIsPredictUnderAnotherName() throws IOException {
    run("sample ~/n.bif -n 300 --out ~/rows.csv");
    run("fit --model bayes-net --label A --data ~/rows.csv --out ~/m.neboa");
    Path later =
        Files.writeString(folder.resolve("later.csv"), "A,B\nno,no\nyes,no\nmaybe,yes\n?,other\n");

    Run classes = Run.in(folder, "classify ~/m.neboa --data ~/later.csv");

    assertThat(classes.succeeded())
        .startsWith("class,p_no,p_yes,kind\n")
        .isEqualTo(
            run("predict ~/m.neboa --data ~/later.csv --target A").replace("prediction", "class"));
    assertThat(classes.err()).contains("Error rate: 66.67% (2 of 3 labelled rows)");
    FittedModel model = NEBOA.load(folder.resolve("m.neboa"));
    Prediction unknown = model.predict(model.read(later, TableFormat.DETECTED), "A").get(3);
    assertThat(unknown.probability(1)).isCloseTo(0.3, within(0.08));
  }

  @Test
  void aClassIsTextInEveryFormat() throws IOException {
    Files.writeString(folder.resolve("paid.csv"), "paid,late\n" + "False,1\nTrue,0\n".repeat(20));
    run("fit --model bayes-net --label paid --data ~/paid.csv --out ~/paid.neboa");

    run("classify ~/paid.neboa --data ~/paid.csv --out ~/classes.jsonl");

    assertThat(Files.readString(folder.resolve("classes.jsonl")))
        .startsWith("{\"class\":\"False\",\"p_False\":0.9");
  }

  @Test
  void aModelAndItsScoresDescribeThemselves() {
    assertThat(network).hasToString("bayes-net model of 2 columns");
    assertThat(NEBOA.fit("gmm", new double[][] {{0.5}, {1.5}, {4}}))
        .hasToString("gmm model of 1 column, fitted on 3 rows");
    // The mean of log 0.56 and log 0.12.
    assertThat(network.score(new double[][] {{0, 0}, {1, 1}}))
        .hasToString("2 rows with a mean log-density of -1.35 (exact)");
    assertThat(network.score(new double[0][])).hasToString("no rows");
  }

  private static String run(String line) {
    return Run.in(folder, line).succeeded();
  }
}
