package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The archive's script, in a process of its own, on this test's class path. */
@EnabledOnOs(OS.LINUX)
class LauncherTest {
  @TempDir static Path folder;

  @BeforeAll
  static void install() throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
    manifest
        .getMainAttributes()
        .putValue(
            "Class-Path",
            Stream.of(System.getProperty("java.class.path").split(":"))
                .map(entry -> Path.of(entry).toUri().toString())
                .collect(Collectors.joining(" ")));
    new JarOutputStream(Files.newOutputStream(folder.resolve("all.jar")), manifest).close();
    Files.writeString(
        folder.resolve("rows.csv"), "a\u00f1o,b\n" + "1.5,2.5\n0.5,1.5\n2.5,7.5\n".repeat(4));
    Run.in(folder, "fit --model kde --data ~/rows.csv --out ~/m.neboa").succeeded();
  }

  @Test
  void theCLocaleTakesAnyNameAndNothingElseIsPrinted() throws Exception {
    Run run =
        shell(
            "export LC_ALL=C; neboa fit --model histogram --data rows.csv --ignore a\u00f1o --out n\u00e9boa.neboa 2>/dev/null"
                + " && test -f n\u00e9boa.neboa && neboa info n\u00e9boa.neboa");

    assertThat(run.succeeded()).containsPattern("columns +1: b\n");
    assertThat(run.err()).isEmpty();
  }

  @Test
  void withoutTheScriptTheCLocaleIsNamedAsTheCause() throws Exception {
    Run run =
        shell(
            "LC_ALL=C \"$JAVA_HOME/bin/java\" -cp all.jar "
                + Main.class.getName()
                + " info n\u00e9boa");

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("LC_ALL=C.UTF-8").hasLineCount(1);
  }

  @Test
  void theJvmsOwnRefusalsStillShow() throws Exception {
    assertThat(shell("JAVA_OPTS=-XX:+NoSuchOption neboa info").err()).contains("NoSuchOption");
  }

  @ParameterizedTest
  @CsvSource({
    "JAVA_OPTS=-XX:+UseG1GC, G1",
    "JAVA_TOOL_OPTIONS=-XX:+UseParallelGC, Parallel",
    "JAVA_OPTS=-XX:+UseGCOverheadLimit, Serial"
  })
  void theUsersCollectorReplacesTheUsualOne(String variable, String collector) throws Exception {
    assertThat(shell("JDK_JAVA_OPTIONS=-Xlog:gc " + variable + " neboa --version").succeeded())
        .contains("Using " + collector, "neboa ");
  }

  /** A stand-in for Java saves some text as its classes, and later prints what it is given. */
  @ParameterizedTest
  @CsvSource({"echo whale >, 2", ": >, 2", "rm, 2", "touch, 1"})
  void damagedClassesAreSavedAgain(String damage, int saves, @TempDir Path home) throws Exception {
    Files.writeString(
        Files.createDirectory(home.resolve("bin")).resolve("java"),
        """
        #!/usr/bin/env bash
        [[ $* =~ -XX:SharedArchiveFile=([^ ]+) ]] || exit 0
        file=${BASH_REMATCH[1]}
        if [[ $* == *-Xshare:dump* ]]; then echo whole | tee "$file" >>"$JAVA_HOME/saves"; else cat "$file"; fi
        """);

    Run run =
        shell(
            """
            export JAVA_HOME='%s' NEBOA_QUICK_START=yes; export NEBOA_LIB=$JAVA_HOME
            cd "$JAVA_HOME" && chmod +x bin/java && touch a.jar
            neboa && %s classes-*.jsa && neboa && neboa
            """
                .formatted(home, damage));

    assertThat(run.succeeded()).isEqualTo("whole\n".repeat(3));
    assertThat(Files.readAllLines(home.resolve("saves"))).hasSize(saves);
  }

  @Test
  void rowsKeepAnEscapeCharacterExceptOnAScreen() throws Exception {
    Files.writeString(
        folder.resolve("labels.csv"), "a,b\n" + "\u00f1\u001b[2Jx,1\ny,0\n".repeat(10));
    Run.in(folder, "fit --model bayes-net --data ~/labels.csv --out ~/labels.neboa").succeeded();
    String impute = "neboa impute labels.neboa --data labels.csv";

    assertThat(shell(impute).succeeded()).contains("\u00f1\u001b[2Jx,1");
    assertThat(
            shell("export -f neboa; SHELL=$BASH script -qec '" + impute + "' /dev/null </dev/null")
                .succeeded())
        .contains("\u00f1\\u001b[2Jx,1")
        .doesNotContain("\u001b");
  }

  @Test
  void gitBashIsPointedToWsl() throws Exception {
    Run run = shell("uname() { echo MINGW64_NT-10.0; }; export -f uname; neboa info");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("inside WSL");
  }

  @Test
  void aPictureWithoutFontsSaysWhatToInstall() throws Exception {
    Files.writeString(folder.resolve("fonts.conf"), "<fontconfig></fontconfig>");

    Run run =
        shell(
            "FONTCONFIG_FILE=$PWD/fonts.conf JAVA_OPTS=-Duser.home=$PWD neboa plot m.neboa --data rows.csv --out p.png");

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("install fontconfig and a font").doesNotContain("Exception");
  }

  @Test
  void aFileOnStandardInputIsNotReplaced() throws Exception {
    assertThat(shell("neboa score m.neboa --data - --out rows.csv < rows.csv").err())
        .contains("is an input of the command");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "device: gpu | gpu",
        "{seed: 1, device: !!str gpu} | gpu",
        "set: {device: gpu} | ''",
        "[ | ''"
      })
  void aFilesDeviceIsReadAsYaml(String text, String device) throws Exception {
    Files.writeString(folder.resolve("c.yaml"), text);

    Run run = shell("NEBOA_MAIN=" + ConfiguredDevice.class.getName() + " neboa c.yaml");

    assertThat(run.succeeded().strip()).isEqualTo(device);
  }

  /** The commands go in a file, so that this JVM's own locale cannot change their bytes. */
  private static Run shell(String commands) throws IOException, InterruptedException {
    Path launcher = Path.of("src/dist/neboa").toAbsolutePath();
    Files.writeString(
        folder.resolve("script"), "neboa() { bash '" + launcher + "' \"$@\"; }\n" + commands);
    // Through cat, standard error is read until every process that holds it has ended.
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-o", "pipefail", "-c", "bash script 2>&1 >out | cat >err")
            .directory(folder.toFile());
    builder.environment().put("NEBOA_LIB", folder.toString());
    // Classes in folders, as these are, cannot be shared.
    builder.environment().put("NEBOA_QUICK_START", "no");
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().remove("JAVA_TOOL_OPTIONS");
    int status = builder.start().waitFor();
    return new Run(
        status, Files.readString(folder.resolve("out")), Files.readString(folder.resolve("err")));
  }
}
