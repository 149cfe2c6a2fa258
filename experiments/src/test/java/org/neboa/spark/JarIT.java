package org.neboa.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.internal.experiment.Cluster;
import org.neboa.internal.experiment.Experiment;
import org.neboa.internal.spark.ExperimentDriver;

/** The one jar, which these tests run from, beside Spark's own libraries. */
class JarIT {
  private static final String JAR = "neboa-spark.jar";

  @Test
  void noClassOfItIsAlsoSparks() throws IOException {
    List<String> path = List.of(System.getProperty("java.class.path").split(File.pathSeparator));
    Set<String> own =
        classesIn(path.stream().filter(jar -> jar.endsWith(JAR)).findFirst().orElseThrow());
    assertThat(own)
        .contains(
            "org/neboa/Neboa.class",
            "org/neboa/shaded/com/fasterxml/jackson/databind/ObjectMapper.class");
    Set<String> others = new HashSet<>();
    for (String jar :
        path.stream().filter(each -> each.endsWith(".jar") && !each.endsWith(JAR)).toList()) {
      others.addAll(classesIn(jar));
    }
    assertThat(others).contains("com/fasterxml/jackson/databind/ObjectMapper.class");
    own.retainAll(others);
    assertThat(own).isEmpty();
  }

  @Test
  void itsNativeLibrariesLoad() {
    double[][] rows = {{0, 1}, {1, 3}, {2, 4}, {3, 8}};
    try (Neboa composed =
        Neboa.open(Configuration.defaults().with("kernels", "composed"), Progress.SILENT)) {
      FittedModel model = LocalSpark.NEBOA.fit("kde", rows);
      assertThat(composed.restore(model.model().snapshot()).score(rows).logDensities())
          .containsExactly(model.score(rows).logDensities(), within(1e-9));
    }
  }

  @Test
  void anExperimentsFitsRunAsTasks(@TempDir Path folder) throws IOException {
    Files.write(
        folder.resolve("rows.csv"),
        IntStream.range(0, 40).mapToObj(row -> row * row % 17 + ".5").toList());
    Path file =
        Files.writeString(
            folder.resolve("grid.yaml"),
            "data: [rows.csv]\nmodels: [{family: gmm, grid: {components: [1, 2, 900]}}]");
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(LocalSpark.SPARK.sparkContext());
    List<String> news = new CopyOnWriteArrayList<>();
    Experiment experiment = new Experiment(file, LocalSpark.NEBOA, Progress.SILENT);
    Cluster cluster = (jobs, ended) -> ExperimentDriver.run(spark, jobs, news::add);
    experiment.fitOn(cluster, folder.resolve("out"));
    assertThat(news)
        .hasSize(4)
        .filteredOn(line -> line.contains("failed"))
        .singleElement()
        .asString()
        .contains("needs at least 900 rows");

    news.clear();
    experiment.fitOn(cluster, folder.resolve("out"));
    assertThat(news).as("the others are kept").singleElement().asString().contains("900");
  }

  private static Set<String> classesIn(String jar) throws IOException {
    try (JarFile file = new JarFile(jar)) {
      return file.stream()
          .map(JarEntry::getName)
          .filter(name -> name.endsWith(".class"))
          .collect(Collectors.toCollection(HashSet::new));
    }
  }
}
