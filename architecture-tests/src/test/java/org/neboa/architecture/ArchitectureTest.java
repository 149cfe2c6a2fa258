package org.neboa.architecture;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class ArchitectureTest {
  /** For each rule, the class under {@code broken} that must make it fail. */
  private static final Map<String, String> CULPRITS =
      Map.ofEntries(
          Map.entry("api", "ApiUsesDomain"),
          Map.entry("domain", "DomainUsesNd4j"),
          Map.entry("nd4j", "Nd4jUsesTensorFlow"),
          Map.entry("tensorflow", "TensorFlowUsesGuice"),
          Map.entry("datasets", "DatasetsUsesDomain"),
          Map.entry("experiments", "FrontDoorUsesABackend"),
          Map.entry("every class is in a module", "EighthModule"),
          Map.entry(
              "the library does without the command line's dependencies", "FrontDoorUsesPicocli"),
          Map.entry("only the Spark adapter uses Spark", "FrontDoorUsesSpark"),
          Map.entry("no package cycles", "ApiUsesDomain"),
          Map.entry("the domain's layers", "FrameworkUsesAFamily"),
          Map.entry("the default backend's layers", "PlanUsesLoops"),
          Map.entry("the layers of datasets", "IoUsesModels"),
          Map.entry("the layers of experiments", "VerbUsesTheDomainsInternals"),
          Map.entry("only the domain uses its internals", "VerbUsesTheDomainsInternals"),
          Map.entry("vae and dbm use only public types", "VaeUsesAnInternal"),
          Map.entry("a private fit reaches the rows only through its curator", "SearchReadsRows"),
          Map.entry("no family uses another", "FamilyUsesAnother"),
          Map.entry("only families extend the domain's base classes", "FrameworkUsesAFamily"),
          Map.entry("the domain does no input or output", "ImpureDomain.read"),
          Map.entry("the domain has no clock, threads or hidden randomness", "ImpureDomain.draw"),
          Map.entry("the domain has no global state", "ImpureDomain.calls"));

  @TestFactory
  Stream<DynamicTest> theProjectKeepsEveryRule() {
    JavaClasses project =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/testing/"))
            .importPackages("org.neboa");
    return new Rules("org.neboa")
        .all().entrySet().stream()
            .map(rule -> dynamicTest(rule.getKey(), () -> rule.getValue().check(project)));
  }

  @TestFactory
  Stream<DynamicTest> everyRuleFailsOnItsFixture() {
    JavaClasses fixtures = new ClassFileImporter().importPackages("broken");
    return new Rules("broken")
        .all().entrySet().stream()
            .map(
                rule ->
                    dynamicTest(
                        rule.getKey(),
                        () ->
                            assertThatThrownBy(() -> rule.getValue().check(fixtures))
                                .isInstanceOf(AssertionError.class)
                                .hasMessageContaining(CULPRITS.get(rule.getKey()))));
  }
}
