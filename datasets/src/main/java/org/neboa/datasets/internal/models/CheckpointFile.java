package org.neboa.datasets.internal.models;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.neboa.api.Checkpoints;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.OutputFile;

/**
 * A fit's checkpoints in one file, in the layout of a saved model. A fit that starts afresh where
 * another left a checkpoint renames that to NAME.kept-1 (or -2...), and {@link #delete} brings it
 * back.
 */
public final class CheckpointFile implements Checkpoints {
  private static final String FAMILY = "checkpoint";
  private static final Duration MIN_PAUSE = Duration.ofSeconds(2);

  /** The pause after a write is this many times its duration, so writes take about 2% of a fit. */
  private static final int PAUSE_FACTOR = 50;

  private final OutputFile file;
  private final Settings identity;
  private final Named<Array> resumed;
  private Named<Array> state;
  private long nextWrite = System.nanoTime();

  /**
   * Opens the checkpoints of the fit that {@code identity} describes.
   *
   * @param defaults the values of settings that a checkpoint from an older version lacks
   * @param resume whether to go on from the file, if there is one
   * @throws InputException if the file to resume is of another fit
   */
  public CheckpointFile(
      Path path, Settings identity, Settings defaults, boolean resume, Consumer<String> notes) {
    this.file = OutputFile.at(path);
    this.identity = identity;
    boolean exists = recover(path);
    this.resumed = resume && exists ? read(path, identity, defaults) : Named.none();
    this.state = resumed;
    if (resume && exists) {
      notes.accept("Resuming from " + path + ".");
    } else if (resume) {
      notes.accept("There is no checkpoint " + path + ", so the fit starts afresh.");
    } else if (exists) {
      try {
        read(path, identity, defaults);
        notes.accept("Starting afresh; --resume would have gone on from " + path + ".");
      } catch (InputException ofAnotherFit) {
        Path aside = numbered(path, countSetAside(path) + 1);
        move(path, aside);
        notes.accept(path + " is not of this fit, and is kept as " + aside + " until it ends.");
      }
    }
  }

  /** Deletes a finished fit's checkpoint, and puts back the one that it had set aside, if any. */
  public static void delete(Path path) {
    path.toFile().delete();
    recover(path);
  }

  /** Whether there is a checkpoint, once any that a fit set aside and left behind is put back. */
  public static boolean recover(Path path) {
    int count = countSetAside(path);
    if (count > 0 && !Files.exists(path)) {
      move(numbered(path, count), path);
    }
    return Files.exists(path);
  }

  /** The family whose fit left this checkpoint, if there is one. */
  public static Optional<String> familyOf(Path path) {
    Optional<Path> file = Optional.of(path).filter(Files::exists);
    return file.map(own -> ModelFiles.read(own).snapshot().settings().asMap().get("family"));
  }

  @Override
  public Named<Array> saved() {
    return resumed;
  }

  @Override
  public void save(Named<Array> changed) {
    state = state.with(changed);
    long start = System.nanoTime();
    if (start - nextWrite >= 0) {
      Snapshot snapshot = new Snapshot(FAMILY, identity, Schema.binary(1), state);
      ModelFiles.write(new SavedModel(snapshot, Optional.empty()), file);
      long end = System.nanoTime();
      nextWrite = end + Math.max(MIN_PAUSE.toNanos(), PAUSE_FACTOR * (end - start));
    }
  }

  private static int countSetAside(Path path) {
    int count = 0;
    while (Files.exists(numbered(path, count + 1))) {
      count++;
    }
    return count;
  }

  private static Path numbered(Path path, int number) {
    return Path.of(path + ".kept-" + number);
  }

  private static void move(Path from, Path to) {
    try {
      Files.move(from, to);
    } catch (IOException failure) {
      throw new NeboaException(
          from + ": cannot be renamed: " + FileErrors.reason(failure), failure);
    }
  }

  private static Named<Array> read(Path path, Settings identity, Settings defaults) {
    Snapshot saved = ModelFiles.read(path).snapshot();
    Map<String, String> theirs = defaults.with(saved.settings().asMap()).asMap();
    for (Map.Entry<String, String> setting : identity.asMap().entrySet()) {
      if (!setting.getValue().equals(theirs.get(setting.getKey()))) {
        throw new InputException(
            "%s: this checkpoint is of a fit with another %s; repeat that command, or leave out --resume"
                .formatted(path, setting.getKey()));
      }
    }
    return saved.arrays();
  }
}
