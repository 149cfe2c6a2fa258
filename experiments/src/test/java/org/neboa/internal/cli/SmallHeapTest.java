package org.neboa.internal.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands whose work for each row is large, in a process whose heap cannot hold it for all. */
class SmallHeapTest {
  @TempDir Path folder;

  /** The probabilities of all the rows would take 96 MB. */
  @Test
  void manyLabelsArePredictedSomeRowsAtATime() throws Exception {
    int labels = 1000;
    write("rows.csv", "town,region", 12 * labels, r -> "t" + r % labels + "x,r" + r % labels + "x");
    Run.in(
            folder,
            "fit --model table --set epochs=1 --set hidden=8 --no-percentiles --type town=categorical --type region=categorical --data ~/rows.csv --out ~/m.neboa")
        .succeeded();

    Path out = inSmallHeap("predict ~/m.neboa --data ~/rows.csv --target town --keep");

    try (Stream<String> lines = Files.lines(out)) {
      assertThat(lines.skip(1).map(line -> line.split(",", 4)).map(row -> row[0] + row[2]).toList())
          .isEqualTo(
              IntStream.range(0, 12 * labels)
                  .mapToObj(r -> ("t" + r % labels + "x").repeat(2))
                  .toList());
    }
  }

  /** Each column's guess reads another number of inputs. */
  @Test
  void aWideTableIsFilledByFewPrograms() throws Exception {
    int width = 80;
    Random random = new Random(1);
    String header = IntStream.range(0, width).mapToObj(i -> "c" + i).collect(joining(","));
    write(
        "rows.csv",
        header,
        300,
        r ->
            IntStream.range(0, width)
                .mapToObj(i -> "" + random.nextInt(3 + i) / 4.0)
                .collect(joining(",")));
    write(
        "gaps.csv",
        header,
        40,
        r ->
            IntStream.range(0, width)
                .mapToObj(i -> (i + r) % 2 == 0 ? "" : "0.25")
                .collect(joining(",")));
    Run.in(
            folder,
            "fit --model table --set epochs=1 --set hidden=8 --no-percentiles --data ~/rows.csv --out ~/m.neboa")
        .succeeded();

    Path out = inSmallHeap("impute ~/m.neboa --data ~/gaps.csv --method best");

    assertThat(Files.readAllLines(out).subList(1, 41))
        .allMatch(line -> line.matches("[\\d.]+(,[\\d.]+){79}"));
  }

  private void write(String name, String header, int rows, IntFunction<String> row)
      throws IOException {
    Files.write(
        folder.resolve(name),
        Stream.concat(Stream.of(header), IntStream.range(0, rows).mapToObj(row)).toList());
  }

  private Path inSmallHeap(String line) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx96m",
                "-XX:ActiveProcessorCount=2",
                "--add-modules=jdk.incubator.vector",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    Stream.of(Run.words(folder, line)).forEach(word -> command.add(word.toString()));
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    int status =
        new ProcessBuilder(command)
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start()
            .waitFor();
    assertThat(status).as(Files.readString(err)).isZero();
    return out;
  }
}
