package org.neboa.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.models.ModelFiles;

/** Checks on where a command will write, made before it starts its work. */
final class OutputChecks {
  private OutputChecks() {}

  /** A file that can be written and is none of the command's inputs. */
  static OutputFile checked(Path out, String... inputs) {
    for (String input : inputs) {
      // The shell may have redirected standard input from the very file to be written.
      Path source = Path.of(input.equals(DataSource.STANDARD_INPUT) ? "/dev/stdin" : input);
      try {
        if (Files.isRegularFile(out) && Files.exists(source) && Files.isSameFile(out, source)) {
          String problem = out + ": this is an input of the command, and would be lost";
          throw new InputException(problem + "; give the output another name");
        }
        if (DataSource.isFolder(input) && isInside(out, source)) {
          String problem = out + ": this would become a part of the input " + input;
          throw new InputException(problem + "; write outside that folder");
        }
      } catch (IOException failure) {
        throw FileErrors.unreadable(input, failure);
      }
    }
    return OutputFile.at(out);
  }

  private static boolean isInside(Path file, Path folder) throws IOException {
    Path start = file.toAbsolutePath().normalize();
    for (Path above = start.getParent(); above != null; above = above.getParent()) {
      if (Files.exists(above) && Files.isSameFile(above, folder)) {
        return true;
      }
    }
    return false;
  }

  /** The same for a model, which may replace no other kind of file. */
  static OutputFile forModel(Path out, String... inputs) {
    checked(out, inputs);
    return ModelFiles.destination(out);
  }
}
