package org.neboa.internal.cli;

import java.nio.file.Path;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import picocli.CommandLine.Parameters;

/** A command that works on a saved model. */
abstract class ModelCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "MODEL",
      description = "A model file written by 'neboa fit'.")
  private Path file;

  abstract void run(FittedModel model, Neboa neboa);

  @Override
  final void run(Neboa neboa) {
    run(neboa.load(file), neboa);
  }

  final Path modelFile() {
    return file;
  }
}
