package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compressed output, and what is refused before any work or blamed on the right place. */
class FileLimitsTest {
  @TempDir Path folder;
  private Copies copies;

  @BeforeEach
  void fit() throws IOException {
    copies = Copies.in(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"csv", "jsonl", "json", "parquet"})
  void anEndingOfGzCompressesTheFormatBeforeIt(String ending) throws IOException {
    Path rows = folder.resolve("x.csv");
    try (InputStream in =
        new GZIPInputStream(Files.newInputStream(copies.to("out." + ending + ".gz", rows)))) {
      assertThat(copies.to("out." + ending, rows)).hasBinaryContent(in.readAllBytes());
    }
  }

  @Test
  void anotherCompressionIsRefused() {
    Run run = Run.in(folder, "sample ~/x.neboa -n 3 --out ~/rows.csv.zst");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("end the name in .gz");
  }

  @Test
  void tooManyRowsForAWorkbookAreRefusedBeforeTheFirstIsDrawn() {
    // Drawing a row fails on this condition, so the refusal must come first.
    String sample = "sample ~/x.neboa --given x>1e9 --given x<0 --out ~/rows.xlsx -n ";
    assertThat(Run.in(folder, sample + 1).err()).contains("no row can meet");
    Run run = Run.in(folder, sample + 1048576);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("at most 1048575 rows");
    assertThat(folder.resolve("rows.xlsx")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"--model gmm", "--from ~/x.neboa"})
  void anArrayPastTheLimitIsRefusedByItsHeader(String flags) throws IOException {
    String header = "{'descr': '|u1', 'fortran_order': False, 'shape': (2000001, 1000), }\n";
    Files.writeString(
        folder.resolve("huge.npy"),
        "\223NUMPY\1\0" + (char) header.length() + "\0" + header,
        ISO_8859_1);
    Run run = Run.in(folder, "fit --data ~/huge.npy --out ~/m.neboa " + flags);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("[2000001, 1000] passes the limit");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--data ~/x.csv --out ~/rows.parquet", "--data ~/rows.parquet.gz"})
  void aTemporaryFolderThatFailsIsBlamedItself(String flags) throws Exception {
    copies.to("rows.parquet.gz", folder.resolve("x.csv"));
    Path unusable = folder.resolve("absent");
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djava.io.tmpdir=" + unusable,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    Stream.of(Run.words(folder, "impute ~/x.neboa " + flags))
        .map(Object::toString)
        .forEach(command::add);
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();

    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("temporary file in " + unusable, "-Djava.io.tmpdir")
        .doesNotContain("cannot be");
    assertThat(process.waitFor()).isNotZero();
  }
}
