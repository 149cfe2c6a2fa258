package org.neboa.datasets.internal.models;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.neboa.api.Fingerprints;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.io.Scratch;
import org.neboa.datasets.internal.tables.arrays.Npy;

/** Turns models, tables and arrays into bytes and back, to travel between processes. */
public final class Packing {
  private Packing() {}

  /** The schema, the cells and the rows' subjects, compressed. */
  public static byte[] pack(Table rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Deflater quick = new Deflater(Deflater.BEST_SPEED);
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes, quick)))) {
      // Spellings are written only if they are kept, so whether they were follows.
      byte[] schema =
          Manifest.JSON.writeValueAsBytes(SchemaJson.of(rows.schema().keepingSpelling()));
      out.writeInt(schema.length);
      out.write(schema);
      out.writeBoolean(rows.schema().layout().keepsSpelling());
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
    InputStream inflated = new InflaterInputStream(new ByteArrayInputStream(bytes));
    try (DataInputStream in = new DataInputStream(new BufferedInputStream(inflated))) {
      Schema kept =
          Manifest.JSON.readValue(in.readNBytes(in.readInt()), SchemaJson.class).toSchema();
      Schema schema =
          kept.withLayout(kept.layout().withSpellings(kept.layout().spellings(), in.readBoolean()));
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
      Fingerprints known = Fingerprints.ofSubjects(row -> subjects[row]);
      return table.build().with(subjects.length == 0 ? Fingerprints.NONE : known);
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

  public static byte[] bytesOf(Path file) {
    return FileErrors.reading(file, () -> Files.readAllBytes(file));
  }

  public static void write(Path file, byte[] bytes) {
    OutputFile.at(file).write(out -> out.write(bytes));
  }

  /** The bytes of the model file that a function writes. */
  public static byte[] written(Consumer<Path> writer) {
    return Scratch.inFolder(
        folder -> {
          writer.accept(folder.resolve("model.neboa"));
          return bytesOf(folder.resolve("model.neboa"));
        });
  }

  public static <T> T read(byte[] bytes, Function<Path, T> reader) {
    return Scratch.inFolder(
        folder -> {
          write(folder.resolve("model.neboa"), bytes);
          return reader.apply(folder.resolve("model.neboa"));
        });
  }
}
