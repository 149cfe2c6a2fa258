package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Anomaly;
import org.neboa.api.Family;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.internal.config.Families;

/**
 * Models that earlier versions saved, each beside some rows and the scores that it gave them then.
 * They are never made again.
 */
class SavedModelsTest {
  private static final Path FOLDER = Path.of("src/test/resources/saved");

  static List<Path> models() throws IOException {
    try (Stream<Path> files = Files.walk(FOLDER)) {
      return files.filter(file -> file.toString().endsWith(".neboa")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("models")
  void itOpensAndScoresAsItDid(Path file) {
    Path rows = Path.of(file.toString().replace(".neboa", ".csv"));
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      FittedModel model = neboa.load(file);
      Table scored = neboa.read(rows, TableFormat.DETECTED.ignoring("kind"));

      assertThat(model.score(model.read(rows, TableFormat.DETECTED)).logDensities())
          .containsExactly(scored.column(scored.schema().indexOf("log_density")), within(1e-4));
      Schema sampled =
          (model.schema().inputs().length > 0 ? model.sampleFor(scored) : model.sample(3)).schema();
      if (model.schema().layout().unmodelled().isEmpty()) {
        assertThat(sampled).isEqualTo(model.schema());
      } else {
        assertThat(sampled.columns()).containsSubsequence(model.schema().columns());
        assertThat(sampled.names()).isEqualTo(model.schema().layout().columns());
      }
      assertThat(model.provenance()).isPresent();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"2/table-anomalies", "3/later-rows"})
  void itsAnomalyScoresStayAsTheyWere(String name) {
    Path rows = FOLDER.resolve(name + ".csv");
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      FittedModel model = neboa.load(FOLDER.resolve(name + ".neboa"));
      Table scored = neboa.read(rows);
      List<Anomaly> found = model.anomalies(model.read(rows, TableFormat.DETECTED));
      assertThat(found.stream().mapToDouble(Anomaly::score).toArray())
          .containsExactly(scored.column(scored.schema().indexOf("anomaly_score")), within(0.01));
    }
  }

  @ParameterizedTest
  @MethodSource("models")
  void savedAgainInTheNewestFormatItIsTheSameModel(Path file, @TempDir Path folder) {
    Path again = folder.resolve("again.neboa");
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      FittedModel old = neboa.load(file);
      old.save(again);

      assertThat(neboa.load(again).model().snapshot()).isEqualTo(old.model().snapshot());
    }
  }

  @Test
  void aTableOfFormat2DoesNotClaimToWithholdAndKeepsItsIdentifiers() {
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      FittedModel model = neboa.load(FOLDER.resolve("2/table.neboa"));

      assertThat(model.model().snapshot().settings().asMap()).containsEntry("min-subjects", "1");
      Table sample = model.sample(1);
      assertThat(sample.schema().spell(0, sample.get(0, 0))).isEqualTo("700");
    }
  }

  @Test
  void aTableOfFormat3KeepsItsSubjectAndStandIns() {
    try (Neboa neboa = Neboa.open(Configuration.defaults(), Progress.SILENT)) {
      FittedModel model = neboa.load(FOLDER.resolve("3/table-people.neboa"));
      Table sample = model.sample(1);

      assertThat(model.schema().layout().subject()).containsExactly("email");
      assertThat(IntStream.range(0, 3).mapToObj(i -> sample.schema().spell(i, sample.get(0, i))))
          .containsExactly("Mariana Torp", "heidi.nader29@example.com", "+34 732 311 342");
    }
  }

  @Test
  void everyFamilyHasOne() throws IOException {
    assertThat(models().stream().map(file -> ModelFiles.read(file).snapshot().family()))
        .containsAll(Families.installed().all().stream().map(Family::name).toList());
  }
}
