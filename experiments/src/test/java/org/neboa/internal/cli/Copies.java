package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Shows how the command line reads a table that has a column {@code x} of numbers. */
record Copies(Path folder) {
  /** Fits a model of that column alone, so that {@code impute} copies a file's rows. */
  static Copies in(Path folder) throws IOException {
    Files.writeString(folder.resolve("x.csv"), "x\n0.5\n1.25\n2.5\n4.75\n");
    Run.in(folder, "fit --model gmm --set components=1 --data ~/x.csv --out ~/x.neboa").succeeded();
    return new Copies(folder);
  }

  Run of(Path file) {
    return Run.in(folder, "impute ~/x.neboa --data " + file);
  }

  Path to(String name, Path file) {
    Run.in(folder, "impute ~/x.neboa --data " + file + " --out ~/" + name).succeeded();
    return folder.resolve(name);
  }

  /** The header and the rows, as CSV. */
  List<String> lines(Path file) {
    return of(file).succeeded().lines().toList();
  }

  /** The message with which a file is refused. */
  String refusal(Path file) {
    Run run = of(file);
    assertThat(run.status()).as(run.err()).isEqualTo(2);
    return run.err();
  }

  /** Writes a file in which {@code ~} ends a line. */
  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text.replace('~', '\n'));
  }
}
