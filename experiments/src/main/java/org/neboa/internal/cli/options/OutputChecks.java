package org.neboa.internal.cli.options;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.FileFaults;
import org.neboa.datasets.internal.OutputFile;

/** Checks on where a command will write, made before it starts its work. */
public final class OutputChecks {
  private OutputChecks() {}

  /** A file that can be written and is none of the command's inputs. */
  public static OutputFile checked(Path out, String... inputs) {
    for (String input : inputs) {
      try {
        if (Files.exists(out)
            && Files.exists(Path.of(input))
            && Files.isSameFile(out, Path.of(input))) {
          throw new InputException(
              out
                  + ": this is an input of the command, and would be lost; give --out another name");
        }
      } catch (IOException failure) {
        throw FileFaults.unreadable(input, failure);
      }
    }
    return OutputFile.at(out);
  }
}
