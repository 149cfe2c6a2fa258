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
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Named;

/** Runs a workload's Python script, and checks that its answer matches ours. */
public final class Peer {
  private static final List<String> SCRIPTS =
      List.of(
          "peers.py",
          "timing.py",
          "nade_peer.py",
          "deep_nade_peer.py",
          "rnade_peer.py",
          "pixel_peers.py",
          "products_peer.py",
          "table_peer.py",
          "pandas_peer.py",
          "pyarrow_peer.py",
          "scikit_peers.py",
          "agrum_peer.py");

  /**
   * The peer's rates, by task.
   *
   * @param difference the largest gap between its answer and ours, relative to our largest value
   */
  public record Result(String version, Named<Rate> rates, double difference) {}

  private final String python;

  private Peer(String python) {
    this.python = python;
  }

  /** Checks at once that this Python has the modules. */
  public static Peer at(String python, Collection<String> modules) {
    Peer peer = new Peer(python);
    try {
      peer.execute(1, "-c", "import " + String.join(", ", modules));
      return peer;
    } catch (IOException failure) {
      throw new InputException(
          "--python needs a Python with " + Messages.listed(modules) + ": " + failure.getMessage(),
          failure);
    }
  }

  Result run(Workload work, Path folder, Bench bench, double[] ours) {
    try {
      for (String name : SCRIPTS) {
        try (InputStream script = requireNonNull(Peer.class.getResourceAsStream(name))) {
          Files.copy(script, folder.resolve(name));
        }
      }
      execute(
          bench.neboa().configuration().threads(),
          "-B",
          folder.resolve(SCRIPTS.get(0)).toString(),
          work.script,
          Integer.toString(bench.repeats()));
      return checked(
          new ObjectMapper().readTree(folder.resolve("answer.json").toFile()),
          ours,
          work.tolerance);
    } catch (IOException failure) {
      throw new NeboaException("the peer failed: " + failure.getMessage(), failure);
    }
  }

  static Result checked(JsonNode reply, double[] ours, double tolerance) {
    JsonNode theirs = reply.path("answer");
    double difference =
        IntStream.range(0, Math.max(ours.length, theirs.size()))
                .mapToDouble(
                    i ->
                        i < ours.length
                            ? Math.abs(ours[i] - theirs.path(i).asDouble(Double.NaN))
                            : Double.NaN)
                .max()
                .orElseThrow()
            / Arrays.stream(ours).map(Math::abs).max().orElseThrow();
    if (!(difference < tolerance)) {
      throw new NeboaException(
          "the peer's answer differs from ours by "
              + difference
              + ", so the two did not do the same work");
    }
    Map<String, Rate> rates = new LinkedHashMap<>();
    reply
        .path("rates")
        .forEachEntry(
            (task, runs) ->
                rates.put(task, Rate.of(runs.valueStream().map(JsonNode::asDouble).toList())));
    return new Result(reply.path("version").asText(), Named.copyOf(rates), difference);
  }

  private void execute(int threads, String... arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(Stream.of(python), Stream.of(arguments)).toList())
            .redirectErrorStream(true);
    builder.environment().put("OMP_NUM_THREADS", Integer.toString(threads));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(
          output.lines().reduce((earlier, last) -> last).orElse(python + " failed"));
    }
  }
}
