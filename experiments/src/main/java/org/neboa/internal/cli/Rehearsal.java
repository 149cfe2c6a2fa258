package org.neboa.internal.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.NeboaException;

/**
 * Runs the usual commands on tiny tables in a given folder. The launcher has Java list the classes
 * that this loads, and shares them with later runs, which then start sooner.
 */
public final class Rehearsal {
  private static final String BRIEFLY = " --set epochs=1 --no-percentiles --out ~/m";

  private static final List<String> COMMANDS =
      List.of(
          "fit --model nade --data ~/bits.csv" + BRIEFLY,
          "score ~/m --data ~/bits.csv",
          "fit --model bayes-net --data ~/bits.csv" + BRIEFLY,
          "convert ~/m --out ~/m.bif",
          "infer ~/m.bif --task mar --json",
          "fit --model gmm --ignore c --set components=1 --data ~/mixed.csv" + BRIEFLY,
          "score ~/m --data ~/mixed.csv",
          "fit --model table --set hidden=8 --set epochs=1 --data ~/mixed.csv --out ~/m",
          "score ~/m --data ~/mixed.csv --keep",
          "score ~/m --data ~/mixed.csv --anomaly --out ~/out.csv",
          "predict ~/m --data ~/mixed.csv --target b",
          "predict ~/m --data ~/mixed.csv --target c",
          "impute ~/m --data ~/mixed.csv --method best",
          "sample ~/m -n 2");

  private Rehearsal() {}

  public static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    write(folder.resolve("bits.csv"), "a,b", row -> row % 2 + "," + row / 3 % 2);
    IntFunction<String> mixed = row -> row * 7 % 23 + "," + row % 19 / 4.0 + ",c" + row % 3;
    write(folder.resolve("mixed.csv"), "a,b,c", mixed);
    InputStream in = InputStream.nullInputStream();
    OutputStream out = OutputStream.nullOutputStream();
    Terminal silent = new Terminal(in, out, System.err, Map.of(), false, new AtomicBoolean());
    for (String command : COMMANDS) {
      String[] words = command.split(" ", -1);
      Arrays.setAll(words, i -> words[i].replace("~", args[0]));
      if (NeboaCommand.run(silent, words) != 0) {
        throw new NeboaException("the rehearsal failed at: " + command);
      }
    }
  }

  private static void write(Path file, String header, IntFunction<String> row) throws IOException {
    Files.write(
        file, Stream.concat(Stream.of(header), IntStream.range(0, 60).mapToObj(row)).toList());
  }
}
