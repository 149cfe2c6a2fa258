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
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.datasets.internal.FileFaults;
import org.neboa.datasets.internal.Gzip;
import org.neboa.datasets.internal.OutputFile;

/**
 * Reads a network in the format that its content shows, and writes one in the format that a name
 * ends in.
 */
public final class NetworkFiles {
  private static final int LARGEST = 256 << 20;
  private static final int CHUNK = 1 << 16;
  private static final Pattern XML = Pattern.compile("[\\s\ufeff\ufffd\0]*+<");
  private static final Pattern UAI =
      Pattern.compile(
          "(?:[\\s\ufeff]++|[#c].*+)*+(MARKOV|BAYES)\\s++\\d", Pattern.CASE_INSENSITIVE);
  private static final Pattern BIF =
      Pattern.compile("\\b(network|variable)\\b[^{};]{0,1000}+\\{", Pattern.CASE_INSENSITIVE);

  private NetworkFiles() {}

  /** The network in a file or a pipe, gzipped or not; empty if it is none of the formats. */
  public static Optional<Network> read(Path file) {
    try {
      byte[] bytes = bytes(file);
      String text = new String(bytes, UTF_8);
      if (XML.matcher(text).lookingAt()) {
        return Optional.of(XmlBifReader.read(bytes));
      }
      if (UAI.matcher(text).lookingAt() || extension(file).equals("uai")) {
        return Optional.of(UaiReader.read(text));
      }
      if (!BIF.matcher(text).find() && !extension(file).equals("bif")) {
        // What a pipe held is gone, so no other reader can try it.
        if (!Files.isRegularFile(file)) {
          throw new InputException(
              "not a network file, and a saved model cannot be read from a pipe");
        }
        return Optional.empty();
      }
      Network network = BifReader.read(text);
      if (network.variables().columns().toString().indexOf('\ufffd') >= 0) {
        throw new InputException("its names are not UTF-8 text; save it as UTF-8");
      }
      return Optional.of(network);
    } catch (InputException fault) {
      throw fault.at(file);
    } catch (IOException failure) {
      throw FileFaults.unreadable(file, failure);
    }
  }

  /**
   * Adds the evidence of a UAI file, whose indices count a network's variables and their states.
   */
  public static Query withEvidence(Query query, Path file, Network network) {
    try {
      Query given = query;
      for (Map.Entry<String, String> pair : UaiReader.evidence(new String(bytes(file), UTF_8))) {
        int index = Integer.parseInt(pair.getKey());
        int state = Integer.parseInt(pair.getValue());
        if (index >= network.size() || state >= network.states(index)) {
          throw new InputException(
              index >= network.size()
                  ? "unknown variable "
                      + index
                      + "; the network's go from 0 to "
                      + (network.size() - 1)
                  : "unknown state "
                      + state
                      + " of variable "
                      + index
                      + "; its states go from 0 to "
                      + (network.states(index) - 1));
        }
        Column variable = network.variables().columns().get(index);
        given = given.given(variable.name(), variable.spell(state));
      }
      return given;
    } catch (InputException fault) {
      throw fault.at(file);
    } catch (IOException failure) {
      throw FileFaults.unreadable(file, failure);
    }
  }

  /** Writes evidence, whose names must be the network's, as a UAI file. */
  public static void writeEvidence(Map<String, String> evidence, Network network, Path file) {
    IntStream pairs =
        evidence.entrySet().stream()
            .flatMapToInt(
                pair -> {
                  int variable = network.variables().indexOf(pair.getKey());
                  List<String> states = network.variables().columns().get(variable).stateNames();
                  if (!states.contains(pair.getValue())) {
                    throw new InputException(Messages.unknown("state", pair.getValue(), states));
                  }
                  return IntStream.of(variable, states.indexOf(pair.getValue()));
                });
    write(NetworkWriter.spaced(IntStream.concat(IntStream.of(evidence.size()), pairs)), file);
  }

  public static void write(Network network, Path file) {
    String extension = extension(file);
    NetworkWriter writer = new NetworkWriter(network);
    if (!network.directed() && List.of("bif", "xml", "xmlbif", "bifxml").contains(extension)) {
      throw new InputException(
          file
              + ": this format holds only Bayesian networks; a Markov network is written as .uai or .dot");
    }
    write(
        switch (extension) {
          case "bif" -> writer.bif();
          case "xml", "xmlbif", "bifxml" -> writer.xmlBif();
          case "uai" -> writer.uai();
          case "dot", "gv" -> writer.dot();
          default ->
              throw new InputException(
                  file + ": a network file's name ends in .bif, .bifxml, .xml, .uai or .dot");
        },
        file);
  }

  private static void write(String text, Path file) {
    OutputFile.at(file).write(out -> out.write(text.getBytes(UTF_8)));
  }

  /**
   * A file or a pipe, unpacked. What the heap could not hold is only counted, so that a file past
   * the limit is refused for that under any heap.
   */
  private static byte[] bytes(Path file) throws IOException {
    long room = Runtime.getRuntime().maxMemory() / 2;
    List<byte[]> chunks = new ArrayList<>();
    long size = 0;
    try (InputStream packed = Files.newInputStream(file)) {
      InputStream in = Gzip.unzipped(packed);
      for (byte[] chunk = in.readNBytes(CHUNK); chunk.length > 0; chunk = in.readNBytes(CHUNK)) {
        size += chunk.length;
        if (size > LARGEST) {
          throw new InputException(
              "it passes the limit of " + (LARGEST >> 20) + " MB for a network file");
        }
        if (size <= room) {
          chunks.add(chunk);
        }
      }
    }
    try {
      // Once as bytes and once as text.
      HeapBudget.require(2.0 * (double) size, "reading it");
    } catch (HeapBudget.TooSmallException refusal) {
      throw new InputException(String.valueOf(refusal.getMessage()), refusal);
    }
    ByteBuffer bytes = ByteBuffer.allocate((int) size);
    chunks.forEach(bytes::put);
    return bytes.array();
  }

  private static String extension(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT);
    return name.substring(name.lastIndexOf('.') + 1);
  }
}
