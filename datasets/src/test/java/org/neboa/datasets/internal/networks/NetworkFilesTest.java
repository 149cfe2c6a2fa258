package org.neboa.datasets.internal.networks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.InputException;
import org.neboa.api.network.Network;
import org.neboa.api.network.Networks;
import org.neboa.api.network.Query;

class NetworkFilesTest {
  private static final Network TWO_NODES =
      Network.builder()
          .variable("0", "0", "1")
          .variable("1", "0", "1")
          .table("0", List.of(), 0.7, 0.3)
          .table("1", List.of("0"), 0.8, 0.2, 0.6, 0.4)
          .build();
  private static final String VARIABLES =
      "network n {}\nvariable 0 { type discrete [ 2 ] { 0, 1 }; }\nvariable 1 { type discrete [ 2 ] { 0, 1 }; }\n";
  private static final String ROOT = VARIABLES + "probability ( 0 ) { table 0.7, 0.3; }\n";
  private static final String XML =
      "<BIF><NETWORK>\n<VARIABLE><NAME>0</NAME><OUTCOME>0</OUTCOME><OUTCOME>1</OUTCOME></VARIABLE>\n"
          + "<VARIABLE><NAME> 1 </NAME><OUTCOME>0</OUTCOME><OUTCOME>1</OUTCOME></VARIABLE>\n"
          + "<DEFINITION><FOR>1</FOR><GIVEN>0</GIVEN><TABLE>.8 .2 <!-- on --> .6 .4</TABLE></DEFINITION>\n"
          + "<DEFINITION><FOR>0</FOR><TABLE>0.7 0.3</TABLE></DEFINITION>\n</NETWORK></BIF>";
  private static final String XML_0_2 =
      """
      <?XML VERSION="1.0"?>
      <!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
      <BIF><NETWORK><NAME>n</NAME>
      <VARIABLE><NAME>0</NAME><TYPE>discrete</TYPE><VALUE>0</VALUE><VALUE>1</VALUE></VARIABLE>
      <VARIABLE><NAME>1</NAME><TYPE>discrete</TYPE><VALUE>0</VALUE><VALUE>1</VALUE></VARIABLE>
      <PROBABILITY><FOR>0</FOR><TABLE>0.7 0.3</TABLE></PROBABILITY>
      <PROBABILITY><FOR>1</FOR><GIVEN>0</GIVEN>
      """;
  private static final String UAI = "BAYES\n2\n2 2\n2\n2 0 1\n1 0\n4\n.8 .2 .6 .4\n2\n.7 .3\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        ROOT + "probability ( 1 | 0 ) {\n (1) 0.6, 0.4;\n (0) 0.8, 0.2;\n}",
        ROOT
            + "probability ( \"1\" \"0\" ) { // the child changes slowest\n table 0.8 0.6 0.2 0.4 ; }",
        "\ufeff/* a { comment */ probability(1|0){(0)8e-1 2E-1; default .6 .4; property \"a;b}\";}\r\n"
            + ROOT,
        "network \"n\" { property x = (1, 2); } Free text. variable \"0\" { property p = (1, 2); type discrete[2] {\"0\" \"1\"}; } variable 1 {type discrete[2]{0,1}}"
            + "probability (0) { default 0.7 0.3; } probability (1 | 0) { (0) 0.8 0.2; (1) 0.6 0.4; }",
        XML,
        "<?xml version=\"1.0\"?><!DOCTYPE BIF SYSTEM \"absent.dtd\">" + XML,
        UAI,
        "c made by hand\n" + UAI + "c the end",
        XML_0_2 + "<TABLE>0.8 0.6 0.2 0.4</TABLE></PROBABILITY></NETWORK></BIF>",
        XML_0_2
            + "<ENTRY><VALUE>1</VALUE><TABLE>.6 .4</TABLE></ENTRY><DEFAULT><TABLE>.8 .2</TABLE></DEFAULT></PROBABILITY></NETWORK></BIF>",
        "# made by hand\r\nbayes 2 2 2 2 1 0 2 0 1 # tables\r\n2 0.7 0.3 4 0.8 0.2 0.6 0.4"
      })
  void everyWayOfWritingANetworkGivesThatNetwork(String text) throws IOException {
    assertThat(read(text)).isEqualTo(TWO_NODES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"bif", "xml", "bifxml", "uai"})
  void aWrittenNetworkReadsBack(String extension) {
    Network awkward =
        Network.builder()
            .variable("table", "<5", "a & b", "x/y//z")
            .variable("n\u00e9 (boa)", "variable", "{;}")
            .variable("c", "0", "1")
            .table(
                "c",
                List.of("n\u00e9 (boa)", "table"),
                1,
                0,
                0.1,
                0.9,
                0.2,
                0.8,
                0.3,
                0.7,
                0.4,
                0.6,
                1e-30,
                1)
            .table("table", List.of(), 0.333, 0.333, 0.333)
            .table("n\u00e9 (boa)", List.of(), 0.25, 0.75)
            .build();
    Path file = folder.resolve("n." + extension);
    NetworkFiles.write(awkward, file);
    Network back = NetworkFiles.read(file).orElseThrow();
    for (int i = 0; i < 3; i++) {
      assertThat(back.factors().get(i).scope()).isEqualTo(awkward.factors().get(i).scope());
      assertThat(back.factors().get(i).logValues())
          .containsExactly(awkward.factors().get(i).logValues(), within(1e-13));
    }
    assertThat(back.variables().equals(awkward.variables())).isEqualTo(!extension.equals("uai"));
  }

  @Test
  void graphsAndEvidenceAreWritten() throws IOException {
    NetworkFiles.write(TWO_NODES, folder.resolve("a.dot"));
    NetworkFiles.write(Networks.ising(1, 2, 1, 0), folder.resolve("b.dot"));
    assertThat(folder.resolve("a.dot"))
        .hasContent("digraph {\n  \"0\";\n  \"1\";\n  \"0\" -> \"1\";\n}");
    assertThat(folder.resolve("b.dot"))
        .content()
        .startsWith("graph {")
        .contains("\"0_0\" -- \"0_1\"");
    NetworkFiles.writeEvidence(Map.of("1", "0"), TWO_NODES, folder.resolve("e.evid"));
    assertThat(folder.resolve("e.evid")).hasContent("1 1 0");
    assertThat(List.of(evidence("1 1 0"), evidence("1\n1 1 0\n"))).containsOnly(Map.of("1", "0"));
    assertThat(List.of(evidence("0"), evidence(""), evidence("1 0"))).containsOnly(Map.of());
    assertThatThrownBy(() -> evidence("2 1 0")).hasMessageContaining("line 1");
    assertThatThrownBy(() -> evidence("1 1 2"))
        .hasMessageContaining("expected a state of variable 1, from 0 to 1, but found '2'");
    assertThatThrownBy(
            () -> NetworkFiles.write(Networks.ising(1, 2, 1, 0), folder.resolve("m.bif")))
        .hasMessageContaining(".uai");
  }

  @ParameterizedTest
  @ValueSource(strings = {"bif", "uai"})
  void anEmptyOrUtf16FileIsCalledThat(String extension) throws IOException {
    Path file = Files.writeString(folder.resolve("n." + extension), "\n");
    assertThatThrownBy(() -> NetworkFiles.read(file)).hasMessageContaining("the file is empty");
    Files.writeString(file, extension.equals("bif") ? ROOT : UAI, StandardCharsets.UTF_16);
    assertThatThrownBy(() -> NetworkFiles.read(file)).hasMessageContaining("save it as UTF-8");
  }

  @Test
  void anExternalEntityIsNotRead() throws IOException {
    Path other = Files.writeString(folder.resolve("other.txt"), "0.7 0.3");
    assertThatThrownBy(
            () ->
                read(
                    "<!DOCTYPE BIF [<!ENTITY t SYSTEM \""
                        + other.toUri()
                        + "\">]>"
                        + XML.replace("0.7 0.3", "&t;")))
        .hasMessageContaining("is not read");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of(
            VARIABLES + "probability (0|1) { default .5 .5; } probability (1|0) { default .5 .5; }",
            "a cycle: 0 -> 1 -> 0"),
        Arguments.of(
            ROOT + "probability (1|0) {\n(0) .8 .1 .1; }",
            "line 6: the table of '1' needs 2 entries here, but has 3"),
        Arguments.of(
            ROOT + "probability (1|0) { (0) .8 .2; }",
            "line 5: the table of '1' needs 2 rows, but has 1"),
        Arguments.of(
            ROOT + "probability (1|0) { (0) .8 .2; (0) .7 .3; (1) .8 .2; }",
            "line 5: this row of '1' was given before"),
        Arguments.of(
            ROOT + "probability (1|0) { (0) .8 .2; (1) .6 .3; }",
            "line 5: the probabilities of '1' given 0=1 sum to 0.9"),
        Arguments.of(
            ROOT + "probability (1|0) { (2) .8 .2; }",
            "line 5: the variable '0': unknown state '2'"),
        Arguments.of(ROOT + "probability (1|Z) { (0) .8 .2; }", "line 5: unknown variable 'Z'"),
        Arguments.of(ROOT + "probability (1|0) { (0) .8", "line 5: the file is cut off"),
        Arguments.of(ROOT, "the variable '1' has no table"),
        Arguments.of(
            UAI.replace(".8 .2 .6 .4", ".8 .6 .2 .4"), "pgmpy and pyAgrum use other orders"),
        Arguments.of(XML.substring(0, 200), "line 4: the XML is malformed or cut off"),
        Arguments.of(
            XML.replace(".6 .4", ".6"), "line 4: the table over 0, 1 needs 4 entries, but has 3"),
        Arguments.of(
            "MARKOV 1 2 1 1 0\n2 1 -3",
            "line 2: a table's entries must be finite and not negative, but one is -3"),
        Arguments.of("MARKOV 1 2 1\n1 1 2 1 1", "line 2: expected a variable, from 0 to 0"),
        Arguments.of("MARKOV 1 2 1 1 0 2\n1", "line 2: the file is cut off"),
        Arguments.of("MARKOV 3 1000 1000 1000 1 3 0 1 2 5", "passes the limit"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void aFaultIsNamedWithItsPlace(String text, String message) {
    assertThatThrownBy(() -> read(text))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("network.txt: ", message);
  }

  @ParameterizedTest
  @ValueSource(strings = {ROOT + "probability ( 1 | 0 ) { (1) 0.6, 0.4; (0) 0.8, 0.2; }", XML, UAI})
  void aDamagedFileGivesANetworkOrACleanRefusal(String text) throws IOException {
    Random random = new Random(1);
    String marks = "{}()[];,|\"<>/*#-0129e. \n";
    for (int trial = 0; trial < 500; trial++) {
      StringBuilder damaged =
          new StringBuilder(
              trial % 5 == 0 ? text.substring(0, 1 + random.nextInt(text.length())) : text);
      damaged.setCharAt(
          random.nextInt(damaged.length()), marks.charAt(random.nextInt(marks.length())));
      Path file = Files.writeString(folder.resolve("damaged.txt"), damaged);
      assertThat(catchThrowable(() -> NetworkFiles.read(file)))
          .as("%s", damaged)
          .matches(thrown -> thrown == null || thrown instanceof InputException);
    }
  }

  private Map<String, String> evidence(String text) throws IOException {
    return NetworkFiles.withEvidence(
            Query.of(Query.Task.PR), Files.writeString(folder.resolve("e.txt"), text), TWO_NODES)
        .evidence();
  }

  private Network read(String text) throws IOException {
    return NetworkFiles.read(Files.writeString(folder.resolve("network.txt"), text)).orElseThrow();
  }
}
