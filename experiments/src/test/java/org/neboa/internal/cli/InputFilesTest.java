package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.datasets.internal.tables.arrays.Npy;

/** Pipes, files past the limits, and labels in another case, through the command line. */
class InputFilesTest {
  private static final String NETWORK = "BAYES 2 2 2 2 1 0 2 0 1 2 .7 .3 4 .8 .2 .6 .4";

  @TempDir Path folder;

  @Test
  void everyCommandMatchesALabelInAnotherCase() throws IOException {
    String rows = "plan,city\n" + "paid,Lugo\nfree,Vigo\npaid,Vigo\npaid,\n".repeat(5);
    Files.writeString(folder.resolve("known.csv"), rows);
    Files.writeString(folder.resolve("other.csv"), rows.replace("paid", "Paid"));
    for (String line :
        List.of(
            "fit --model bayes-net --data ~/known.csv --valid ~/FILE --out ~/m.neboa",
            "score ~/m.neboa --data ~/FILE",
            "evaluate ~/m.neboa --data ~/FILE",
            "impute ~/m.neboa --data ~/FILE")) {
      Run known = Run.in(folder, line.replace("FILE", "known.csv"));
      Run other = Run.in(folder, line.replace("FILE", "other.csv"));
      assertThat(other.succeeded().replace("Paid", "paid")).isEqualTo(known.succeeded());
      assertThat(other.err()).containsOnlyOnce("in any letter case");
    }
  }

  @Test
  @EnabledOnOs({OS.LINUX, OS.MAC})
  void everyReaderTakesAPipe() throws Exception {
    Files.writeString(folder.resolve("n.uai"), NETWORK);
    pipe("network", NETWORK.getBytes(UTF_8));
    pipe("evidence", gzipped("1 1 1"));
    assertThat(Run.in(folder, "infer ~/network --task pr --evidence ~/evidence").succeeded())
        .contains("-1.34707");
    pipe("text", "?,1\n".repeat(50_000).getBytes(UTF_8));
    pipe("gzip", gzipped("?,1\n"));
    pipe("array", Npy.encode(Array.vector(Double.NaN, 1).reshape(Shape.of(1, 2))));
    for (String data : List.of("text", "gzip", "array")) {
      assertThat(Run.in(folder, "evaluate ~/n.uai --data ~/" + data).succeeded())
          .contains("-1.347");
    }
  }

  @Test
  void aNetworkPastTheLimitIsRefusedUnderASmallHeap() throws Exception {
    Path plain = folder.resolve("large.uai");
    try (RandomAccessFile sparse = new RandomAccessFile(plain.toFile(), "rw")) {
      sparse.setLength(257 << 20);
    }
    Path packed = folder.resolve("large.uai.gz");
    byte[] megabyte = gzipped(" ".repeat(1 << 20));
    try (OutputStream out = Files.newOutputStream(packed)) {
      for (int member = 0; member < 257; member++) {
        out.write(megabyte);
      }
    }
    for (Path file : List.of(plain, packed)) {
      Process process =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx256m",
                  "-cp",
                  System.getProperty("java.class.path"),
                  Main.class.getName(),
                  "infer",
                  file.toString(),
                  "--task",
                  "pr")
              .redirectErrorStream(true)
              .start();
      assertThat(process.getInputStream())
          .asString(UTF_8)
          .contains("limit of 256 MB for a network file");
      assertThat(process.waitFor()).isEqualTo(2);
    }
  }

  private void pipe(String name, byte[] content) throws IOException, InterruptedException {
    Path pipe = folder.resolve(name);
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Thread writer = new Thread(new FutureTask<>(() -> Files.write(pipe, content)));
    writer.setDaemon(true);
    writer.start();
  }

  private static byte[] gzipped(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
