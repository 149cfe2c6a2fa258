package org.neboa.internal.cli;

import com.google.common.collect.ObjectArrays;
import java.nio.file.Path;
import java.util.Optional;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.io.OutputFile;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that works on a saved model. */
abstract class ModelCommand extends Subcommand {
  @Parameters(
      index = "0",
      paramLabel = "MODEL",
      description = "A model file written by 'neboa fit', or a BIF, XMLBIF or UAI network.")
  private Path file;

  @Mixin private SettingOptions settingOptions;

  abstract void run(FittedModel model, Neboa neboa);

  @Override
  final void run(Neboa neboa) {
    run(neboa.load(file).with(settingOptions.given()), neboa);
  }

  /** A file to write, which is neither the model nor one of the other inputs. */
  final OutputFile output(Path out, String... inputs) {
    return OutputChecks.checked(out, ObjectArrays.concat(file.toString(), inputs));
  }

  /** The same for a picture. */
  final OutputFile png(Path out, String... inputs) {
    if (!PictureOptions.isPicture(out)) {
      throw new InputException(out + ": a picture's name must end in .png");
    }
    return output(out, inputs);
  }

  /** Writes to the file that {@code --out} names, or else to standard output. */
  final void write(OutputOptions out, OutputFile.Content content, String... inputs) {
    Optional<OutputFile> named = out.file().map(path -> output(path, inputs));
    named.ifPresentOrElse(own -> own.write(content), () -> terminal().write(content));
  }
}
