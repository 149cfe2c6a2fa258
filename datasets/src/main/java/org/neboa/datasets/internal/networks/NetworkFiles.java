package org.neboa.datasets.internal.networks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.network.Directed;
import org.neboa.api.network.Factorised;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.Gzip;
import org.neboa.datasets.internal.io.OutputFile;

/** Network files. Reading picks the format by the content, and writing by the name's ending. */
public final class NetworkFiles {
  private static final int MAX_BYTES = 256 << 20;
  private static final int CHUNK = 1 << 16;
  private static final Set<String> ENDINGS = Set.of("bif", "bifxml", "xml", "xmlbif", "uai");
  private static final Pattern XML = Pattern.compile("[\\s\ufeff\ufffd\0]*+<");
  private static final Pattern UAI =
      Pattern.compile(
          "(?:[\\s\ufeff]++|[#c].*+)*+(MARKOV|BAYES)\\s++\\d", Pattern.CASE_INSENSITIVE);
  private static final Pattern BIF =
      Pattern.compile("\\b(network|variable)\\b[^{};]{0,1000}+\\{", Pattern.CASE_INSENSITIVE);

  private NetworkFiles() {}

  /** The network in a file or a pipe, gzipped or not; empty if it is none of the formats. */
  public static Optional<Network> read(Path file) {
    return FileErrors.reading(file, () -> parse(file, bytes(file)));
  }

  private static Optional<Network> parse(Path file, byte[] bytes) throws IOException {
    String text = new String(bytes, UTF_8);
    String extension = extension(file);
    if (text.isBlank() && ENDINGS.contains(extension)) {
      throw new InputException("the file is empty");
    }
    if (XML.matcher(text).lookingAt()) {
      return Optional.of(XmlBifReader.read(bytes));
    }
    if (text.indexOf(0) >= 0 && ENDINGS.contains(extension)) {
      throw new InputException("it is not UTF-8 text; save it as UTF-8");
    }
    if (UAI.matcher(text).lookingAt() || extension.equals("uai")) {
      return Optional.of(UaiReader.read(text));
    }
    if (BIF.matcher(text).find() || extension.equals("bif")) {
      Network network = BifReader.read(text);
      if (network.variables().columns().toString().indexOf('\ufffd') >= 0) {
        throw new InputException("its names are not UTF-8 text; save it as UTF-8");
      }
      return Optional.of(network);
    }
    // A pipe has been consumed by now, so no other reader can try it.
    if (!Files.isRegularFile(file)) {
      throw new InputException("not a network file, and a saved model cannot be read from a pipe");
    }
    return Optional.empty();
  }

  /** Adds the evidence in a UAI file, which gives variables and states by their indices. */
  public static Query withEvidence(Query query, Path file, Network network) {
    return FileErrors.reading(
        file, () -> UaiReader.withEvidence(query, new String(bytes(file), UTF_8), network));
  }

  /** Adds the variables in a UAI query file: a count, and then their indices. */
  public static Query over(Query query, Path file, Network network) {
    return FileErrors.reading(
        file, () -> query.over(UaiReader.queried(new String(bytes(file), UTF_8), network)));
  }

  /** Writes evidence, whose names must be the network's, as a UAI file. */
  public static void writeEvidence(Map<String, String> evidence, Network network, Path file) {
    IntStream.Builder numbers = IntStream.builder().add(evidence.size());
    for (Map.Entry<String, String> given : evidence.entrySet()) {
      int variable = network.variables().indexOf(given.getKey());
      numbers.add(variable).add(network.state(variable, given.getValue()));
    }
    write(NetworkWriter.line(numbers.build()), file);
  }

  public static boolean isDot(Path file) {
    return Set.of("dot", "gv").contains(extension(file));
  }

  /** Draws a model's arcs, with their strengths, in Graphviz's DOT. */
  public static void writeGraph(Directed model, Path file) {
    Schema variables =
        model instanceof Factorised tables ? tables.network().variables() : model.schema();
    write(NetworkWriter.dot(variables.names(), model.arcs()), file);
  }

  public static void write(Network network, Path file) {
    String extension = extension(file);
    NetworkWriter writer = new NetworkWriter(network);
    if (!network.directed() && ENDINGS.contains(extension) && !extension.equals("uai")) {
      throw new InputException(
          file + ": this format cannot hold a Markov network; write .uai or .dot");
    }
    switch (extension) {
      case "bif" -> write(writer.bif(), file);
      case "xml", "xmlbif", "bifxml" -> write(writer.xmlBif(), file);
      case "uai" -> write(writer.uai(), file);
      case "dot", "gv" -> write(writer.dot(), file);
      default ->
          throw new InputException(
              file + ": a network file's name ends in .bif, .bifxml, .xml, .uai or .dot");
    }
  }

  private static void write(String text, Path file) {
    OutputFile.at(file).write(out -> out.write(text.getBytes(UTF_8)));
  }

  /**
   * The decompressed bytes of a file or pipe. Bytes that would not fit the heap are only counted,
   * so that a file past the limit gets the limit's message however small the heap is.
   */
  private static byte[] bytes(Path file) throws IOException {
    long budget = Runtime.getRuntime().maxMemory() / 2;
    List<byte[]> chunks = new ArrayList<>();
    long size = 0;
    try (InputStream packed = Files.newInputStream(file)) {
      InputStream in = Gzip.unzipped(packed);
      for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
        size += chunk.length;
        if (size > MAX_BYTES) {
          throw new InputException("it passes the limit of 256 MB for a network file");
        }
        if (size <= budget) {
          chunks.add(chunk);
        }
      }
    }
    // The file is held twice: as bytes and as text.
    HeapBudget.require(2.0 * (double) size, "reading it");
    ByteBuffer bytes = ByteBuffer.allocate((int) size);
    chunks.forEach(bytes::put);
    return bytes.array();
  }

  private static String extension(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
