package org.neboa.internal.packing;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.file.PathUtils;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Fingerprints;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.datasets.internal.tables.arrays.Npy;

/** Turns models, schemas, tables and arrays into bytes and back, with nothing lost. */
public final class Packing {
  private static final String KEEPS_SPELLING = "keeps-spelling";

  private Packing() {}

  /** The bytes of the model's file. */
  public static byte[] pack(FittedModel model) {
    return written(model::save);
  }

  public static FittedModel model(byte[] bytes, Neboa neboa) {
    return read(bytes, neboa::load);
  }

  /** A schema travels as a model with no arrays, which holds spellings only if they are kept. */
  public static byte[] pack(Schema schema) {
    Settings flag = Settings.of(KEEPS_SPELLING, schema.layout().keepsSpelling());
    Snapshot empty = new Snapshot("schema", flag, schema.keepingSpelling(), Named.none());
    return written(
        file -> ModelFiles.write(new SavedModel(empty, Optional.empty()), OutputFile.at(file)));
  }

  public static Schema schema(byte[] bytes) {
    Snapshot empty = read(bytes, ModelFiles::read).snapshot();
    Schema kept = empty.schema();
    return kept.withLayout(
        kept.layout()
            .withSpellings(
                kept.layout().spellings(),
                Boolean.parseBoolean(empty.settings().asMap().get(KEEPS_SPELLING))));
  }

  /** The schema, the cells and the rows' subjects, compressed. */
  public static byte[] pack(Table rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Deflater quick = new Deflater(Deflater.BEST_SPEED);
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes, quick)))) {
      byte[] schema = pack(rows.schema());
      out.writeInt(schema.length);
      out.write(schema);
      out.writeInt(rows.rows());
      for (int row = 0; row < rows.rows(); row++) {
        for (double cell : rows.row(row)) {
          out.writeDouble(cell);
        }
      }
      out.writeBoolean(rows.fingerprints().subjects().isPresent());
      for (int row = 0; rows.fingerprints().subjects().isPresent() && row < rows.rows(); row++) {
        out.writeDouble(rows.fingerprints().knownSubject(row));
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } finally {
      quick.end();
    }
    return bytes.toByteArray();
  }

  public static Table table(byte[] bytes) {
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(new InflaterInputStream(new ByteArrayInputStream(bytes))))) {
      Schema schema = schema(in.readNBytes(in.readInt()));
      int rows = in.readInt();
      Table.Builder table = new Table.Builder(schema, rows);
      double[] cells = new double[schema.width()];
      for (int row = 0; row < rows; row++) {
        for (int column = 0; column < cells.length; column++) {
          cells[column] = in.readDouble();
        }
        table.add(cells);
      }
      double[] subjects = new double[in.readBoolean() ? rows : 0];
      for (int row = 0; row < subjects.length; row++) {
        subjects[row] = in.readDouble();
      }
      return table
          .build()
          .with(
              subjects.length == 0
                  ? Fingerprints.NONE
                  : Fingerprints.ofSubjects(row -> subjects[row]));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Each array as a {@code .npy} file, in a map that any of Spark's serializers takes. */
  public static Map<String, byte[]> pack(Named<Array> arrays) {
    Map<String, byte[]> files = new LinkedHashMap<>();
    arrays.forEach((name, array) -> files.put(name, Npy.encode(array)));
    return files;
  }

  public static Named<Array> arrays(Map<String, byte[]> files) {
    return Named.copyOf(files)
        .mapNamed((name, file) -> FileErrors.reading(name, () -> Npy.decode(file)));
  }

  /** Runs work in a new folder that only this user can read, and then deletes the folder. */
  public static <T> T inScratchFolder(Function<Path, T> work) {
    try {
      Path folder = Files.createTempDirectory("neboa");
      try {
        return work.apply(folder);
      } finally {
        PathUtils.deleteDirectory(folder);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public static byte[] bytesOf(Path file) {
    try {
      return Files.readAllBytes(file);
    } catch (IOException failure) {
      throw FileErrors.unreadable(file, failure);
    }
  }

  public static void write(Path file, byte[] bytes) {
    OutputFile.at(file).write(out -> out.write(bytes));
  }

  private static byte[] written(Consumer<Path> writer) {
    return inScratchFolder(
        folder -> {
          writer.accept(folder.resolve("model.neboa"));
          return bytesOf(folder.resolve("model.neboa"));
        });
  }

  private static <T> T read(byte[] bytes, Function<Path, T> reader) {
    return inScratchFolder(
        folder -> {
          write(folder.resolve("model.neboa"), bytes);
          return reader.apply(folder.resolve("model.neboa"));
        });
  }
}
