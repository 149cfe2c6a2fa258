package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import picocli.CommandLine;

/** One run of the command line, inside this JVM. */
record Run(int status, String out, String err) {
  static Run of(Map<String, String> environment, String input, Object... args) {
    return of(environment, input, new AtomicBoolean(), args);
  }

  static Run of(Map<String, String> environment, String input, AtomicBoolean stop, Object[] args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintStream(err, true, UTF_8),
            environment,
            false,
            stop);
    int status =
        NeboaCommand.run(
            terminal, Arrays.stream(args).map(Object::toString).toArray(String[]::new));
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /**
   * Runs a command line in which {@code ~} stands for the folder, which is also the data folder.
   */
  static Run in(Path folder, String line) {
    return of(Map.of("NEBOA_DATA", folder.toString()), "", words(folder, line));
  }

  /** A run that goes on in a thread of its own. */
  record Started(BufferedReader out, Future<Integer> status) {
    /** The status of a service after SIGTERM, which only it handles. */
    int terminated() throws Exception {
      new ProcessBuilder("sh", "-c", "kill -TERM " + ProcessHandle.current().pid())
          .start()
          .waitFor();
      return status.get();
    }
  }

  static Started started(Path folder, String line, InputStream in) throws IOException {
    Pipe output = Pipe.open();
    Terminal terminal =
        new Terminal(
            in,
            Channels.newOutputStream(output.sink()),
            new PrintStream(OutputStream.nullOutputStream()),
            Map.of(),
            false,
            new AtomicBoolean());
    String[] words = Stream.of(words(folder, line)).toArray(String[]::new);
    return new Started(
        new BufferedReader(Channels.newReader(output.source(), UTF_8)),
        CompletableFuture.supplyAsync(
            () -> NeboaCommand.run(terminal, words), work -> new Thread(work).start()));
  }

  static CommandLine tree() {
    return NeboaCommand.tree(
        new Terminal(System.in, System.out, System.err, Map.of(), false, new AtomicBoolean()),
        NeboaCommand.COMMANDS);
  }

  static Object[] words(Path folder, String line) {
    return Arrays.stream(line.split(" "))
        .map(word -> word.replace("~", folder.toString()))
        .toArray();
  }

  /** The standard output of a run that must have succeeded. */
  String succeeded() {
    assertThat(status).as(err).isZero();
    return out;
  }
}
