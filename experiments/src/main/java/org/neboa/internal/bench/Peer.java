package org.neboa.internal.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.internal.Messages;

/** Runs a workload's Python script, and checks that its answer matches ours. */
record Peer(String python) {
  /** Rates by task, and the largest gap between its answer and ours over our largest value. */
  record Result(String version, Map<String, Rate> rates, double difference) {}

  /** Checks at once that this Python has the libraries. */
  static Peer at(String python, List<Workload> works) {
    Set<String> needed = new LinkedHashSet<>(List.of("numpy"));
    works.forEach(work -> needed.add(work.library));
    Peer peer = new Peer(python);
    try {
      peer.execute(1, "-c", "import " + String.join(", ", needed));
      return peer;
    } catch (IOException failure) {
      String need = "--python needs a Python with " + Messages.listed(needed);
      throw new InputException(need + ": " + failure.getMessage(), failure);
    }
  }

  Result run(Workload work, Path folder, Bench bench, double[] ours) {
    try {
      for (String name : List.of("peers", "timing", work.peer.replaceFirst("\\..*", ""))) {
        try (InputStream script = requireNonNull(Peer.class.getResourceAsStream(name + ".py"))) {
          Files.copy(script, folder.resolve(name + ".py"));
        }
      }
      int threads = bench.neboa().configuration().threads();
      String main = folder.resolve("peers.py").toString();
      execute(threads, "-B", main, work.peer, Integer.toString(bench.repeats()));
      JsonNode reply = new ObjectMapper().readTree(folder.resolve("answer.json").toFile());
      return checked(reply, ours, work.tolerance);
    } catch (IOException failure) {
      throw new NeboaException("the peer failed: " + failure.getMessage(), failure);
    }
  }

  static Result checked(JsonNode reply, double[] ours, double tolerance) {
    double[] theirs =
        reply.path("answer").valueStream().mapToDouble(x -> x.asDouble(Double.NaN)).toArray();
    double gap = theirs.length == ours.length ? 0 : Double.NaN;
    for (int i = 0; i < Math.min(ours.length, theirs.length); i++) {
      gap = Math.max(gap, Math.abs(ours[i] - theirs[i]));
    }
    double difference = gap / Arrays.stream(ours).map(Math::abs).max().orElseThrow();
    if (!(difference < tolerance)) {
      String fault = "the peer's answer differs from ours by " + difference;
      throw new NeboaException(fault + ", so the two did not do the same work");
    }
    Map<String, Rate> rates = new HashMap<>();
    for (Map.Entry<String, JsonNode> task : reply.path("rates").properties()) {
      rates.put(
          task.getKey(), Rate.of(task.getValue().valueStream().mapToDouble(JsonNode::asDouble)));
    }
    return new Result(reply.path("version").asText(), rates, difference);
  }

  private void execute(int threads, String... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(Lists.asList(python, arguments));
    builder.environment().put("OMP_NUM_THREADS", Integer.toString(threads));
    Process process = builder.redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(Streams.findLast(output.lines()).orElse(python + " failed"));
    }
  }
}
