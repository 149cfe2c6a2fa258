package org.neboa.datasets.internal.io;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.apache.commons.io.file.PathUtils;
import org.neboa.api.NeboaException;

/** A new folder that only this user can read, for as long as some work takes. */
public final class ScratchFolder {
  private ScratchFolder() {}

  public static <T> T use(Function<Path, T> work) {
    try {
      Path folder = Files.createTempDirectory("neboa");
      try {
        return work.apply(folder);
      } finally {
        PathUtils.deleteDirectory(folder);
      }
    } catch (IOException failure) {
      throw new NeboaException(
          "a temporary folder cannot be used: " + FileErrors.reason(failure), failure);
    }
  }
}
