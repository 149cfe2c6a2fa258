package org.neboa.datasets.internal.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.neboa.api.tensor.DType.FLOAT32;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.InputException;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.arrays.Npy;

class ModelFilesTest {
  private static final Snapshot CHILD =
      new Snapshot(
          "inner",
          Settings.defaults(),
          Schema.binary(1),
          Named.of("W", Array.scalar(FLOAT32, 0.1)));
  private static final SavedModel MODEL =
      new SavedModel(
          new Snapshot(
              "outer",
              Settings.of("hidden", 2),
              new Schema(
                  List.of(
                      Column.binary("n\u00e9boa \"1\""),
                      Column.categorical("b", List.of("x", "y"))),
                  true,
                  new FileLayout(
                      OptionalDouble.of(8),
                      List.of("id", "b"),
                      List.of(),
                      List.of(),
                      List.of(),
                      List.of("b"),
                      Map.of(),
                      false)),
              Named.of("W", Array.vector(0.1, -2, 1e-300, 4).reshape(Shape.of(2, 2)))
                  .with("seed", Array.of(Shape.of(1), new long[] {Long.MAX_VALUE})),
              List.of(CHILD, CHILD)),
          Optional.of(
              new Provenance(
                  Long.MIN_VALUE, "nd4j", "cpu", "float64", 3, "abc", Map.of("neboa", "1"))),
          Named.of("scores", Array.vector(-3, -1)).with("distances", Array.vector(2, 5)));

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void save() {
    file = folder.resolve("m.neboa");
    ModelFiles.write(MODEL, OutputFile.at(file));
  }

  @Test
  void everythingSurvivesAndEqualModelsAreEqualFiles() {
    Path again = folder.resolve("again.neboa");
    ModelFiles.write(ModelFiles.read(file), OutputFile.at(again));
    assertThat(ModelFiles.read(file)).isEqualTo(MODEL);
    assertThat(again).hasSameBinaryContentAs(file);
  }

  @Test
  void aModelReplacesOnlyAModelOrAnEmptyFile() throws IOException {
    Path rows = Files.writeString(folder.resolve("rows.csv"), "PK,name\n1,a\n");
    Path arrays = folder.resolve("arrays.npz");
    try (FileSystem zip = FileSystems.newFileSystem(arrays, Map.of("create", "true"))) {
      Files.writeString(zip.getPath("x.npy"), "x");
    }
    Path cutOff = Files.write(folder.resolve("cut"), Arrays.copyOf(Files.readAllBytes(file), 99));

    for (Path other : List.of(rows, arrays)) {
      assertThatThrownBy(() -> ModelFiles.destination(other))
          .isInstanceOf(InputException.class)
          .hasMessageContaining("is not a neboa model, and would be lost");
    }
    for (Path place : List.of(file, cutOff, Files.createFile(folder.resolve("empty")))) {
      ModelFiles.write(MODEL, ModelFiles.destination(place));
      assertThat(ModelFiles.read(place)).isEqualTo(MODEL);
    }
  }

  /** The expected bytes are those of {@code numpy.save} for {@code array([1, 2], 'float32')}. */
  @Test
  void anArrayIsWrittenAsNumPyWritesIt() {
    String header = "\u0093NUMPY\1\0v\0{'descr': '<f4', 'fortran_order': False, 'shape': (2,), }";
    String expected = header + " ".repeat(127 - header.length()) + "\n\0\0\u0080?\0\0\0@";
    assertThat(Npy.encode(Array.vector(1, 2).cast(FLOAT32)))
        .isEqualTo(expected.getBytes(StandardCharsets.ISO_8859_1));
  }

  @Test
  void aCutOffOrBitFlippedFileIsRefusedOrUnchanged() throws IOException {
    byte[] whole = Files.readAllBytes(file);
    int refused = 0;
    for (int at = 0; at < whole.length; at++) {
      Files.write(file, Arrays.copyOf(whole, at));
      assertThatThrownBy(() -> ModelFiles.read(file)).isInstanceOf(InputException.class);
      byte[] flipped = whole.clone();
      flipped[at] ^= (byte) (1 << (at % 8));
      Files.write(file, flipped);
      try {
        assertThat(ModelFiles.read(file)).isEqualTo(MODEL);
      } catch (InputException clean) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(whole.length / 2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "\"format_version\" : 3 | \"format_version\" : 4, \"new\" : 1 | has format version 4",
        "\"format_version\" : 3, | '' | has no format_version",
        "\"outer\" | null | model.json is malformed",
        "\"family\" : \"outer\", | '' | model.json is malformed",
        "\"binary\" | \"quaternion\" | unknown column type 'quaternion'",
        "\"seed\" ] | \"lost\" ] | it lacks lost.npy"
      })
  void aManifestThatCannotBeUsedSaysWhy(String from, String to, String message) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(file)) {
      Path manifest = zip.getPath("model.json");
      Files.writeString(manifest, Files.readString(manifest).replace(from, to));
    }
    assertThatThrownBy(() -> ModelFiles.read(file))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll(file.toString(), message);
  }
}
