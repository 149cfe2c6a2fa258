package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.domain.AutoregressiveFamily;
import org.neboa.domain.Conditionals;
import org.neboa.domain.Parameter;

/** Plug-ins, and {@code verify} on one that is wrong. */
class PluginTest {
  @TempDir Path folder;

  /** Its logits shift a little each time that they are traced, as if backends disagreed. */
  public static class Fickle extends AutoregressiveFamily {
    private int traces;

    @Override
    public String name() {
      return "fickle";
    }

    @Override
    public String summary() {
      return "Never the same twice";
    }

    @Override
    protected List<Setting<?>> ownSettings() {
      return List.of();
    }

    @Override
    protected List<Parameter> parameters(Settings settings, int columns) {
      return List.of(Parameter.zeros("b", columns));
    }

    @Override
    protected Conditionals conditionals(Settings settings) {
      return (p, v) -> p.get("b").plus(1e-6 * traces++).broadcastTo(v.shape());
    }
  }

  /** Each logit reads its own bit. */
  public static final class Leaky extends Fickle {
    @Override
    protected Conditionals conditionals(Settings settings) {
      return (p, v) -> v.times(p.get("b").plus(1));
    }
  }

  /** Trains sound conditionals and scores by leaky ones, so that only {@code verify} can tell. */
  public static final class LeakyOnceTrained extends Fickle {
    private int uses;

    @Override
    protected Conditionals conditionals(Settings settings) {
      return uses++ % 2 == 0 ? (p, v) -> p.get("b") : new Leaky().conditionals(settings);
    }
  }

  /** Two rows, all zeros and all ones, are equally likely. Its sampler has the given fault. */
  public static final class Twins implements Family {
    private enum Fault {
      NONE,
      ZEROS,
      INDEPENDENT,
      THROWS
    }

    private static final Setting<Fault> FAULT =
        Setting.choice("fault", List.of(Fault.values()), "").byDefault(Fault.THROWS);

    @Override
    public String name() {
      return "twins";
    }

    @Override
    public String summary() {
      return "Every bit is the same";
    }

    @Override
    public List<Setting<?>> settings() {
      return List.of(FAULT);
    }

    @Override
    public Table reads(Table rows, Settings settings) {
      return ColumnTypes.asBits(rows, name());
    }

    @Override
    public Estimator estimator(Settings settings) {
      return (train, context) ->
          restore(new Snapshot(name(), settings, train.schema(), Named.none()));
    }

    @Override
    public Model restore(Snapshot snapshot) {
      return new TwinsModel(snapshot);
    }
  }

  private record TwinsModel(Snapshot snapshot) implements Model {
    @Override
    public Scores score(Table rows, Engine engine) {
      return new Scores(
          IntStream.range(0, rows.rows())
              .mapToDouble(
                  r -> Math.log(Arrays.stream(rows.row(r)).distinct().count() == 1 ? 0.5 : 0))
              .toArray(),
          Kind.EXACT);
    }

    @Override
    public Table sample(int count, long seed, Engine engine) {
      Random random = new Random(seed);
      double[][] rows = new double[count][schema().width()];
      for (double[] row : rows) {
        int first = random.nextInt(2);
        Arrays.setAll(
            row,
            i ->
                switch (snapshot.settings().get(Twins.FAULT)) {
                  case NONE -> first;
                  case ZEROS -> 0;
                  case INDEPENDENT -> random.nextInt(2);
                  case THROWS -> throw new UnsupportedOperationException("not yet");
                });
      }
      return Table.of(schema(), rows);
    }
  }

  @ParameterizedTest
  @CsvSource({"none, 0, 0.0\\d+", "zeros, 1, 0.500 FAILS", "independent, 1, 0.2\\d+ FAILS"})
  void verifyHoldsSamplesToTheScores(String fault, int status, String gap) throws IOException {
    register(Twins.class.getName());

    Run run = run("verify twins --plugins ~/plugin --set fault=" + fault);

    assertThat(run.status()).as(run.err()).isEqualTo(status);
    assertThat(run.out()).containsPattern("twins +1.000 +- +" + gap + "\n");
  }

  @Test
  void verifyGoesOnAfterAFamilyThatThrows() throws IOException {
    register(Twins.class.getName());

    Run run = run("verify twins larc --plugins ~/plugin");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).containsPattern("twins +FAILS").containsPattern("larc +1.000 +yes");
    assertThat(run.err()).contains("twins: java.lang.UnsupportedOperationException: not yet");
  }

  @Test
  void aLeakingMaskStopsAFitAndFailsVerify() throws IOException {
    register(Leaky.class.getName());
    Files.writeString(folder.resolve("rows.csv"), "0,1\n1,1\n".repeat(10));

    Run fit = run("fit --model fickle --data ~/rows.csv --out ~/m.neboa --plugins ~/plugin");
    Run verify = run("verify fickle --plugins ~/plugin");

    assertThat(List.of(fit.status(), verify.status())).containsOnly(1);
    assertThat(List.of(fit.err(), verify.err()))
        .allMatch(err -> err.contains("is not autoregressive"));
    assertThat(folder.resolve("m.neboa")).doesNotExist();
  }

  @Test
  void verifySumsProbabilitiesAndChecksCausality() throws IOException {
    register(LeakyOnceTrained.class.getName());

    Run run = run("verify rnade fickle --plugins ~/plugin");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .containsPattern("rnade +(1.00|0.99)\\d +yes")
        .containsPattern("fickle +\\d.\\d+ FAILS +no FAILS");
  }

  @Test
  void aPluginsFamilyIsListedAndFittedAndItsModelAsksForIt() throws IOException {
    register(Fickle.class.getName());
    Files.writeString(folder.resolve("rows.csv"), "0,1\n1,1\n".repeat(10));

    assertThat(run("models --plugins ~/plugin").succeeded()).contains("fickle: Never");
    run("fit --model fickle --set epochs=1 --data ~/rows.csv --out ~/m.neboa --plugins ~/plugin")
        .succeeded();
    assertThat(run("sample ~/m.neboa -n 3 --plugins ~/plugin").succeeded()).hasLineCount(4);
    assertThat(run("sample ~/m.neboa -n 3").err()).contains("needs --plugins");
  }

  @Test
  void verifyPassesASoundFamilyAndFailsAFickleOne() throws IOException {
    register(Fickle.class.getName());

    Run run = run("verify larc fickle --plugins ~/plugin");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out())
        .containsPattern("larc +tensorflow")
        .containsPattern("fickle +tensorflow.*FAILS")
        .doesNotContainPattern("larc.*FAILS");
    assertThat(run("verify larc").status()).isZero();
  }

  @Test
  void aPluginThatCannotServeSaysWhy() throws IOException {
    assertThat(run("models --plugins ~/absent.jar").err()).contains("no such file");
    assertThat(run("models --plugins ~").err()).contains("META-INF/services");
    register("org.example.Missing");
    assertThat(run("models --plugins ~/plugin").err()).contains("cannot be loaded", "Missing");
  }

  private void register(String name) throws IOException {
    Files.writeString(
        Files.createDirectories(folder.resolve("plugin/META-INF/services"))
            .resolve(Family.class.getName()),
        name);
  }

  private Run run(String line) {
    return Run.in(folder, line);
  }
}
