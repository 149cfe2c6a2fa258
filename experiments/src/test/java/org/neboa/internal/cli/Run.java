package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.neboa.internal.cli.commands.NeboaCommand;
import org.neboa.internal.cli.terminal.Terminal;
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

  static CommandLine tree() {
    return NeboaCommand.tree(
        new Terminal(System.in, System.out, System.err, Map.of(), false, new AtomicBoolean()));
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
