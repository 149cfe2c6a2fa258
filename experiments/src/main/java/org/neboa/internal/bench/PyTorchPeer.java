package org.neboa.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.FittedModel;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.datasets.internal.OutputFile;
import org.neboa.datasets.internal.tables.CsvOutput;

/** Runs {@code nade_peer.py} on our model and rows, and checks that it gets our scores. */
public final class PyTorchPeer {
  private static final String SCRIPT = "nade_peer.py";
  private static final int MOST_ROWS = 2000;
  private static final double TOLERANCE = 1e-4;

  /**
   * The peer's rates, and its largest difference from our log-densities over the largest of them.
   */
  public record Result(String version, Named<Rate> rates, double difference) {}

  private final String python;

  private PyTorchPeer(String python) {
    this.python = python;
  }

  /** Checks at once that this Python has what the script needs. */
  public static PyTorchPeer at(String python) {
    PyTorchPeer peer = new PyTorchPeer(python);
    try {
      peer.execute("-c", "import numpy, torch");
      return peer;
    } catch (IOException failure) {
      throw new InputException(
          "--python needs a Python with PyTorch and NumPy: " + failure.getMessage(), failure);
    }
  }

  public Result run(FittedModel model, Table train, Table validation, int repeats) {
    Table scored = validation.head(MOST_ROWS);
    try {
      Path folder = Files.createTempDirectory("neboa-bench");
      List<Path> files =
          Stream.of(SCRIPT, "model.neboa", "train.csv", "scored.csv", "answer.json")
              .map(folder::resolve)
              .toList();
      try (InputStream script = requireNonNull(PyTorchPeer.class.getResourceAsStream(SCRIPT))) {
        Files.copy(script, files.get(0));
        model.save(files.get(1));
        OutputFile.at(files.get(2))
            .write(out -> new CsvOutput(out, false).write(train.head(MOST_ROWS)));
        OutputFile.at(files.get(3)).write(out -> new CsvOutput(out, false).write(scored));
        execute(files.get(0).toString(), folder.toString(), Integer.toString(repeats));
        return checked(
            new ObjectMapper().readTree(files.get(4).toFile()), model.score(scored).logDensities());
      } finally {
        for (Path file : files) {
          Files.deleteIfExists(file);
        }
        Files.delete(folder);
      }
    } catch (IOException failure) {
      throw new NeboaException("the peer failed: " + failure.getMessage(), failure);
    }
  }

  private static Result checked(JsonNode answer, double[] ours) {
    JsonNode theirs = answer.path("log_densities");
    double difference =
        IntStream.range(0, ours.length)
                .mapToDouble(row -> Math.abs(ours[row] - theirs.path(row).asDouble(Double.NaN)))
                .max()
                .orElseThrow()
            / Arrays.stream(ours).map(Math::abs).max().orElseThrow();
    if (!(difference < TOLERANCE)) {
      throw new NeboaException(
          "the peer's log-densities differ from ours by "
              + difference
              + ", so the two did not do the same work");
    }
    Map<String, Rate> rates = new LinkedHashMap<>();
    answer
        .path("rates")
        .forEachEntry(
            (work, runs) ->
                rates.put(work, Rate.of(runs.valueStream().map(JsonNode::asDouble).toList())));
    return new Result(answer.path("version").asText(), Named.copyOf(rates), difference);
  }

  private void execute(String... arguments) throws IOException {
    Process process =
        new ProcessBuilder(Stream.concat(Stream.of(python), Stream.of(arguments)).toList())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(
          output.lines().reduce((earlier, last) -> last).orElse(python + " failed"));
    }
  }
}
