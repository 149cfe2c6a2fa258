package org.neboa.datasets.internal.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.internal.Workers;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.models.Manifest.ModelJson;
import org.neboa.datasets.internal.tables.arrays.Npy;

/** A saved model is a zip file of {@code model.json} and one {@code .npy} for each array. */
public final class ModelFiles {
  private static final String MANIFEST = "model.json";
  private static final String HELD_OUT = "held_out/";
  private static final String HELD_OUT_INDEX = HELD_OUT + "arrays.txt";
  private static final int MAX_MANIFEST_BYTES = 256 << 20;
  private static final int UNPACKERS = 2;
  private static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 8;

  /** With a fixed date, equal models give identical files. */
  private static final LocalDateTime ENTRY_DATE = LocalDateTime.of(2000, 1, 1, 0, 0);

  private ModelFiles() {}

  /**
   * The file to save a model to. It may be new or empty, a device, or another model.
   *
   * @throws InputException if saving there would destroy any other kind of file
   */
  public static OutputFile destination(Path path) {
    if (Files.isRegularFile(path) && path.toFile().length() > 0 && !startsWithManifest(path)) {
      throw new InputException(
          path + ": this file is not a neboa model, and would be lost; save under another name");
    }
    return OutputFile.at(path);
  }

  /** Unlike a full read, this also recognises a model that is cut off or of a later version. */
  private static boolean startsWithManifest(Path file) {
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
      ZipEntry first = zip.getNextEntry();
      return first != null && first.getName().equals(MANIFEST);
    } catch (ZipException | EOFException | IllegalArgumentException notAZip) {
      return false;
    } catch (IOException failure) {
      throw FileErrors.unreadable(file, failure);
    }
  }

  public static void write(SavedModel model, OutputFile file) {
    file.write(out -> write(model, new ZipOutputStream(out)));
  }

  private static void write(SavedModel model, ZipOutputStream zip) throws IOException {
    Set<String> heldOut = model.heldOut().names();
    ModelJson json = ModelJson.of(model.snapshot());
    put(zip, MANIFEST, new Manifest(json, model.provenance(), !heldOut.isEmpty()).encode());

    put(zip, "", model.snapshot());
    if (!Set.of("scores").containsAll(heldOut)) {
      put(zip, HELD_OUT_INDEX, String.join("\n", heldOut).getBytes(UTF_8));
    }
    put(zip, HELD_OUT, model.heldOut());
    zip.finish();
  }

  private static void put(ZipOutputStream zip, String folder, Snapshot model) throws IOException {
    put(zip, folder, model.arrays());
    for (int i = 0; i < model.children().size(); i++) {
      put(zip, childFolder(folder, i), model.children().get(i));
    }
  }

  private static void put(ZipOutputStream zip, String folder, Named<Array> all) throws IOException {
    for (String name : all.names()) {
      // Weights, which are float32 by default, hardly compress, and checkpoints should be quick.
      zip.closeEntry();
      zip.setLevel(
          all.get(name).type() == DType.FLOAT64 ? Deflater.BEST_SPEED : Deflater.NO_COMPRESSION);
      put(zip, folder + name + ".npy", Npy.encode(all.get(name)));
    }
  }

  private static void put(ZipOutputStream zip, String name, byte[] content) throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setTimeLocal(ENTRY_DATE);
    zip.putNextEntry(entry);
    zip.write(content);
  }

  /** False for a readable file that does not start as a zip does, and for a pipe. */
  public static boolean mayBeModel(Path file) {
    if (Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return in.read() == 'P' && in.read() == 'K';
    } catch (IOException unreadable) {
      return true;
    }
  }

  public static SavedModel read(Path file) {
    return FileErrors.reading(file, () -> unzip(file));
  }

  private static SavedModel unzip(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new InputException("this is a folder, not a model file");
    }
    try (ZipFile zip = new ZipFile(file.toFile())) {
      Manifest manifest = Manifest.decode(entry(zip, MANIFEST, MAX_MANIFEST_BYTES));
      Snapshot model = snapshot(zip, "", manifest.model());
      Named<Array> heldOut = manifest.hasHeldOut() ? heldOut(zip) : Named.none();
      return new SavedModel(model, manifest.provenance(), heldOut);
    } catch (HeapBudget.TooSmallException refusal) {
      throw refusal;
    } catch (ZipException | EOFException | IllegalArgumentException broken) {
      throw new InputException(
          "not a neboa model or a network file, or cut off or damaged; a model is made by 'neboa fit'",
          broken);
    }
  }

  /**
   * The first release saved the scores alone. Further arrays are listed in their own folder, and
   * not in the manifest, so that it can still open the model.
   */
  private static Named<Array> heldOut(ZipFile zip) throws IOException {
    boolean isListed =
        zip.stream().anyMatch(entry -> entry.getName().matches(HELD_OUT + "(?!scores\\.npy).+"));
    String names =
        isListed ? new String(entry(zip, HELD_OUT_INDEX, MAX_MANIFEST_BYTES), UTF_8) : "scores";
    return arrays(zip, HELD_OUT, names.lines().toList());
  }

  private static Snapshot snapshot(ZipFile zip, String folder, ModelJson json) throws IOException {
    Named<Array> arrays = arrays(zip, folder, json.arrays());
    List<Snapshot> children = new ArrayList<>();
    for (ModelJson child : json.children()) {
      children.add(snapshot(zip, childFolder(folder, children.size()), child));
    }
    Schema schema = json.schema().toSchema();
    return new Snapshot(json.family(), Settings.of(json.settings()), schema, arrays, children);
  }

  private static Named<Array> arrays(ZipFile zip, String folder, List<String> names)
      throws IOException {
    Map<String, Array> arrays = new LinkedHashMap<>();
    try {
      // Inflating a table's trees takes longer than answering a few rows does.
      List<Array> all =
          Workers.of(UNPACKERS)
              .map(
                  names.size(), i -> Uncheck.get(() -> array(zip, folder + names.get(i) + ".npy")));
      IntStream.range(0, all.size()).forEach(i -> arrays.put(names.get(i), all.get(i)));
    } catch (UncheckedIOException failure) {
      throw requireNonNull(failure.getCause());
    }
    return Named.copyOf(arrays);
  }

  private static Array array(ZipFile zip, String name) throws IOException {
    byte[] file = entry(zip, name, MAX_ARRAY_BYTES);
    try {
      return Npy.decode(file);
    } catch (InputException error) {
      throw error.at(name);
    }
  }

  private static String childFolder(String folder, int child) {
    return folder + "children/" + child + "/";
  }

  /** An entry's bytes, checked against its CRC, which {@code ZipFile} does not do. */
  private static byte[] entry(ZipFile zip, String name, int limit) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new InputException("not a whole neboa model: it lacks " + name);
    }
    if (entry.getSize() > limit) {
      throw new InputException(name + " unpacks to more than the limit of " + limit + " bytes");
    }
    // An entry is held as bytes and as numbers, and others are unpacked beside it.
    HeapBudget.require(3.0 * (double) entry.getSize(), "unpacking " + name);
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
      byte[] content = IOUtils.readFully(in, (int) entry.getSize());
      if (in.getChecksum().getValue() != entry.getCrc()) {
        throw new ZipException(name + " fails its checksum");
      }
      return content;
    }
  }
}
