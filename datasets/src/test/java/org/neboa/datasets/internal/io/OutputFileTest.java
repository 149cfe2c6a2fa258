package org.neboa.datasets.internal.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;

class OutputFileTest {
  @TempDir Path folder;

  @Test
  void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("kept"), "old");
    assertThatThrownBy(
            () ->
                OutputFile.at(file)
                    .write(
                        out -> {
                          out.write(new byte[1 << 20]);
                          throw new IOException("No space left on device");
                        }))
        .isInstanceOf(NeboaException.class)
        .hasMessage(file + ": cannot be written: No space left on device");
    assertThat(file).hasContent("old");
    assertThat(folder.toFile().list()).containsExactly("kept");
  }

  /** Puts a file under a finished write's temporary name, then exits in the middle of another. */
  static final class ExitsWhileWriting {
    public static void main(String[] args) throws IOException {
      Path folder = Path.of(args[0]);
      List<String> temporaries = new ArrayList<>();
      OutputFile.at(folder.resolve("finished"))
          .write(out -> temporaries.addAll(List.of(folder.toFile().list())));
      OutputFile unfinished = OutputFile.at(folder.resolve("unfinished"));
      Files.writeString(folder.resolve(temporaries.get(0)), "forgotten");
      unfinished.write(out -> System.exit(0));
    }
  }

  @Test
  void anExitDeletesUnfinishedWritesAndHasForgottenFinishedOnes() throws Exception {
    Process process = start(ExitsWhileWriting.class);

    assertThat(process.waitFor()).isZero();
    assertThat(folder.toFile().listFiles())
        .extracting(file -> Files.readString(file.toPath()))
        .containsExactlyInAnyOrder("", "forgotten");
  }

  /** Says when it is in the middle of a write, and stays there. */
  static final class WaitsWhileWriting {
    public static void main(String[] args) {
      OutputFile.at(Path.of(args[0], "unfinished"))
          .write(
              out -> {
                out.write(new byte[1 << 20]);
                System.out.println("writing");
                out.write(System.in.read());
              });
    }
  }

  @Test
  void aKilledWritersFileIsDeletedByTheNextButALivingOnesIsNot() throws Exception {
    Process process = start(WaitsWhileWriting.class);
    try {
      assertThat(process.inputReader().readLine()).isEqualTo("writing");
      OutputFile.at(folder.resolve("next")).write(out -> out.write('x'));
      assertThat(folder.toFile().list()).hasSize(2);
    } finally {
      process.destroyForcibly().waitFor();
    }
    assertThat(folder.toFile().list()).hasSize(2);

    OutputFile.at(folder.resolve("next"))
        .write(
            out -> {
              out.write(new byte[1 << 20]);
              OutputFile.at(folder.resolve("meanwhile")).write(other -> other.write('x'));
            });

    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("next", "meanwhile");
  }

  private Process start(Class<?> main) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-cp",
            System.getProperty("java.class.path"),
            main.getName(),
            folder.toString())
        .start();
  }

  @Test
  void missingFoldersAreCreated() {
    Path file = folder.resolve("a b/c/file");
    OutputFile.at(file).write(out -> out.write('x'));
    assertThat(file).hasContent("x");
  }

  @Test
  @org.junit.jupiter.api.condition.DisabledOnOs(org.junit.jupiter.api.condition.OS.WINDOWS)
  void aLinkStaysALinkAndAPrivateFileStaysPrivate() throws IOException {
    Set<java.nio.file.attribute.PosixFilePermission> owner =
        java.nio.file.attribute.PosixFilePermissions.fromString("rw-------");
    Path target =
        Files.setPosixFilePermissions(Files.writeString(folder.resolve("target"), "old"), owner);
    Path link = Files.createSymbolicLink(folder.resolve("link"), target);
    OutputFile.at(link).write(out -> out.write('x'));
    assertThat(link).isSymbolicLink();
    assertThat(target).hasContent("x");
    assertThat(Files.getPosixFilePermissions(target)).isEqualTo(owner);
  }

  @Test
  void anImpossiblePlaceIsRefusedBeforeAnyWork() throws IOException {
    Path file = Files.writeString(folder.resolve("file"), "");
    assertThatThrownBy(() -> OutputFile.at(file.resolve("model")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("is a file, not a folder");
    assertThatThrownBy(() -> OutputFile.at(folder))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("it is a folder");
  }
}
