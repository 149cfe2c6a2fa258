package org.neboa.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleNameEndingWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.CompositeArchRule;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The architecture, for a project whose packages start with {@code root}. */
record Rules(String root) {
  private static final List<String> EVERYWHERE = List.of("java..", "javax..", "org.jspecify..");

  /** The domain's statistics, which experiments wires and presents. */
  private static final List<String> OPEN_TO_EXPERIMENTS =
      List.of(
          "~.domain.internal.conditioning..",
          "~.domain.internal.distributed",
          "~.domain.internal.evaluation..",
          "~.domain.internal.monitoring..",
          "~.domain.internal.operations",
          "~.domain.internal.privacy",
          "~.domain.internal.quality..",
          "~.domain.internal.verification..");

  /** These show that a plug-in could have been written so. */
  private static final List<String> ON_PUBLIC_TYPES =
      List.of("~.domain.internal.families.vae", "~.domain.internal.families.dbm");

  Map<String, ArchRule> all() {
    Map<String, ArchRule> rules = new LinkedHashMap<>();
    addModuleTable(rules);
    addModuleBorders(rules);
    rules.put("only the Spark adapter uses Spark", onlyTheAdapterUsesSpark());
    rules.put(
        "no package cycles", slices().assignedFrom(new Folders(root)).should().beFreeOfCycles());
    addLayers(rules);
    addDomainBorders(rules);
    addPurity(rules);
    return rules;
  }

  private void addModuleTable(Map<String, ArchRule> rules) {
    rules.put("api", module(List.of("~.api.."), List.of()));
    rules.put(
        "domain",
        module(
            List.of("~.domain.."),
            List.of(
                "~.api..",
                "org.hipparchus..",
                "org.apache.commons.numbers..",
                "com.ezylang.evalex..",
                "com.google.common.graph",
                "com.google.common.collect",
                "com.google.common.primitives")));
    rules.put(
        "nd4j",
        module(
            List.of("~.nd4j.."),
            List.of(
                "~.api..",
                "org.nd4j..",
                "org.bytedeco..",
                "jdk.incubator.vector",
                "com.sun.management")));
    rules.put(
        "tensorflow",
        module(
            List.of("~.tensorflow.."),
            List.of("~.api..", "org.tensorflow..", "org.bytedeco..", "com.google.protobuf")));
    rules.put(
        "datasets",
        module(
            List.of("~.datasets.."),
            List.of(
                "~.api..",
                "com.fasterxml.jackson..",
                "de.siegmar.fastcsv..",
                "net.datafaker..",
                "org.apache.commons..",
                "org.apache.parquet..",
                "io.airlift.compress..",
                "org.dhatim.fastexcel..",
                "org.xml.sax..")));
    rules.put(
        "experiments",
        module(
            List.of("~", "~.spark", "~.internal.."),
            List.of(
                "~.api..",
                "~.domain..",
                "~.datasets..",
                "com.google.inject..",
                "jakarta.inject",
                "com.fasterxml.jackson..",
                "org.yaml.snakeyaml..",
                "com.samskivert.mustache",
                "picocli",
                "me.tongfei..",
                "org.eclipse.jetty..",
                "org.apache.commons.io..",
                "org.apache.spark..",
                "org.apache.hadoop..",
                "scala..",
                "com.google.common.base",
                "com.google.common.collect",
                "com.google.common.primitives",
                "org.hipparchus..",
                "org.knowm.xchart..")));
  }

  private void addModuleBorders(Map<String, ArchRule> rules) {
    rules.put(
        "every class is in a module",
        classes()
            .should()
            .resideInAnyPackage(
                in(
                    List.of(
                        "~",
                        "~.internal..",
                        "~.spark",
                        "~.api..",
                        "~.domain..",
                        "~.nd4j..",
                        "~.tensorflow..",
                        "~.datasets.."))));
    rules.put(
        "the library does without the command line's dependencies",
        noClasses()
            .that()
            .resideOutsideOfPackages(
                root + ".internal.cli..", root + ".internal.serve", root + ".internal.report")
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(
                "com.samskivert.mustache",
                "picocli",
                "me.tongfei..",
                "org.knowm.xchart..",
                "org.eclipse.jetty.."));
  }

  /** Spark is provided, so no class that runs without it may load it. */
  private ArchRule onlyTheAdapterUsesSpark() {
    String[] adapter = in(List.of("~.spark", "~.internal.spark.."));
    return noClasses()
        .that()
        .resideOutsideOfPackages(adapter)
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("org.apache.spark..", "scala..").or(resideInAnyPackage(adapter)));
  }

  /** Within a module, imports only go down these lists. */
  private void addLayers(Map<String, ArchRule> rules) {
    rules.put(
        "the domain's layers",
        layers(
            "~.domain.internal.operations",
            "~.domain.internal.families..",
            "~.domain.internal.monitoring.. ~.domain.internal.quality.."
                + " ~.domain.internal.verification.. ~.domain.internal.distributed",
            "~.domain.internal.frameworks.. ~.domain.internal.evaluation..",
            "~.domain.internal.conditioning ~.domain.internal.inference.."
                + " ~.domain.internal.training.. ~.domain.internal.distributions.. ~.domain.nn"
                + " ~.domain.internal.trees ~.domain.internal.privacy",
            "~.domain.internal.autodiff.. ~.domain.internal.codecs.. ~.domain.internal.rows.."
                + " ~.domain.internal.math.."));
    rules.put(
        "the default backend's layers",
        layers(
            "~.nd4j.internal",
            "~.nd4j.internal.cpu",
            "~.nd4j.internal.cpu.matmul",
            "~.nd4j.internal.cpu.loops",
            "~.nd4j.internal.plan"));
    rules.put(
        "the layers of datasets",
        layers(
            "~.datasets.internal.tables ~.datasets.internal.models ~.datasets.internal.networks"
                + " ~.datasets.internal.catalogue",
            "~.datasets.internal.tables.spill",
            "~.datasets.internal.tables.columns ~.datasets.internal.tables.sources",
            "~.datasets.internal.tables.people",
            "~.datasets.internal.tables.parquet ~.datasets.internal.tables.json"
                + " ~.datasets.internal.tables.workbook",
            "~.datasets.internal.tables.arrays ~.datasets.internal.tables.write",
            "~.datasets.internal.tables.cells",
            "~.datasets.internal.io"));
    rules.put(
        "the layers of experiments",
        layers(
            "~.internal.cli",
            "~.spark",
            "~.internal.spark..",
            "~.internal.experiment ~.internal.bench ~.internal.serve",
            "~.internal.report",
            "~",
            "~.internal.fitting",
            "~.internal.verbs",
            "~.internal.config"));
  }

  private void addDomainBorders(Map<String, ArchRule> rules) {
    rules.put(
        "only the domain uses its internals",
        noClasses()
            .that()
            .resideOutsideOfPackage(root + ".domain..")
            .should()
            .dependOnClassesThat(
                resideInAPackage(root + ".domain.internal..")
                    .and(not(resideInAnyPackage(in(OPEN_TO_EXPERIMENTS))))));
    rules.put(
        "no family uses another",
        slices()
            .matching(root + ".domain.internal.families.(*)..")
            .should()
            .notDependOnEachOther());
    rules.put(
        "vae and dbm use only public types",
        noClasses()
            .that()
            .resideInAnyPackage(in(ON_PUBLIC_TYPES))
            .should()
            .dependOnClassesThat(
                resideInAPackage(root + "..internal..")
                    .and(not(resideInAnyPackage(in(ON_PUBLIC_TYPES))))));
    rules.put(
        "a private fit reaches the rows only through its curator",
        noClasses()
            .that()
            .resideInAPackage(root + ".domain.internal.families.privatenet")
            .and()
            .haveNameNotMatching(".*\\.BinnedNetwork")
            .should()
            .dependOnClassesThat()
            .haveNameMatching(root + "\\..*\\.(Table|Vault|Fingerprints)"));
    rules.put(
        "only families extend the domain's base classes",
        noClasses()
            .that()
            .resideInAnyPackage(root + ".domain.internal..", root + ".domain.nn")
            .and()
            .resideOutsideOfPackage(root + ".domain.internal.families..")
            .should()
            .dependOnClassesThat(
                resideInAPackage(root + ".domain").and(simpleNameEndingWith("Family"))));
  }

  /** Each layer is some packages with spaces between. None may use a layer listed before it. */
  private ArchRule layers(String... fromTheTop) {
    List<List<String>> layers =
        Stream.of(fromTheTop).map(layer -> List.of(layer.split(" "))).toList();
    return CompositeArchRule.of(
        IntStream.range(1, layers.size())
            .mapToObj(
                lower ->
                    noClasses()
                        .that()
                        .resideInAnyPackage(in(layers.get(lower)))
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(
                            in(layers.subList(0, lower).stream().flatMap(List::stream).toList()))
                        .allowEmptyShould(true))
            .toList());
  }

  /**
   * A slice for each package, except that each of the domain's public types is a slice by itself:
   * those lie on every layer, from {@code Draws} at the bottom to {@code NeuralFamily} at the top.
   */
  private record Folders(String root) implements SliceAssignment {
    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      String folder = type.getPackageName();
      if (folder.equals(root + ".domain") || folder.equals(root + ".domain.nn")) {
        return SliceIdentifier.of(type.getName().split("\\$", -1)[0]);
      }
      // Table.alignedTo is the public face of the binding, so the two are one slice.
      if (folder.equals(root + ".api.internal.binding")) {
        return SliceIdentifier.of(root + ".api");
      }
      return folder.startsWith(root) ? SliceIdentifier.of(folder) : SliceIdentifier.ignore();
    }

    @Override
    public String getDescription() {
      return "folders";
    }
  }

  private void addPurity(Map<String, ArchRule> rules) {
    rules.put(
        "the domain does no input or output",
        noClasses()
            .that()
            .resideInAPackage(root + ".domain..")
            .should()
            .dependOnClassesThat(
                resideInAnyPackage(
                    "java.io",
                    "java.nio.file..",
                    "java.nio.channels..",
                    "java.net..",
                    "java.util.logging")));
    rules.put(
        "the domain has no clock, threads or hidden randomness",
        noClasses()
            .that()
            .resideInAPackage(root + ".domain..")
            .should()
            .dependOnClassesThat(
                resideInAnyPackage("java.time..", "java.util.random", "java.security..")
                    .or(
                        belongToAnyOf(
                            Random.class,
                            SplittableRandom.class,
                            ThreadLocalRandom.class,
                            Thread.class)))
            .orShould()
            .callMethod(Math.class, "random")
            .orShould()
            .callMethod(System.class, "nanoTime")
            .orShould()
            .callMethod(System.class, "currentTimeMillis")
            .orShould()
            .callMethod(System.class, "getenv", String.class)
            .orShould()
            .callMethod(System.class, "getProperty", String.class));
    rules.put(
        "the domain has no global state",
        fields()
            .that()
            .areDeclaredInClassesThat()
            .resideInAPackage(root + ".domain..")
            .and()
            .areStatic()
            .should()
            .beFinal());
  }

  /** A row of the module table: these packages use only themselves, the JDK and what is allowed. */
  private ArchRule module(List<String> own, List<String> allowed) {
    return classes()
        .that()
        .resideInAnyPackage(in(own))
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(in(Stream.of(own, allowed, EVERYWHERE).flatMap(List::stream).toList()));
  }

  private String[] in(List<String> packages) {
    return packages.stream().map(name -> name.replace("~", root)).toArray(String[]::new);
  }
}
