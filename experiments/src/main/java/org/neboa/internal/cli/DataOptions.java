package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Spelling;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.datasets.internal.catalogue.Catalogue;
import org.neboa.datasets.internal.tables.TableReader;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The option {@code --data} and those that say how to read it. */
final class DataOptions {
  private static final String STANDARD_INPUT = "-";
  private static final Pattern CATALOGUE_NAME = Pattern.compile("([\\w-]+)(?::(\\w*))?");

  enum Answer {
    YES,
    NO
  }

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DATA",
      description =
          "A file, - for standard input, or a catalogue name such as mnist or mnist:test.")
  private String data;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      converter = Separator.class,
      description = "One character, 'tab' or 'space' (default: worked out).")
  private Optional<Character> separator = Optional.empty();

  @Option(
      names = "--header",
      paramLabel = "yes|no",
      arity = "0..1",
      fallbackValue = "yes",
      description = "Whether the first row names the columns (default: worked out).")
  private Optional<Answer> header = Optional.empty();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      converter = Encoding.class,
      description = "The text's encoding (default: UTF-8).")
  private Charset encoding = UTF_8;

  @Option(
      names = "--binarize",
      paramLabel = "THRESHOLD",
      description =
          "Read numbers from this level up as 1, and others as 0. A fitted model remembers it.")
  private Optional<Double> threshold = Optional.empty();

  String source() {
    return data;
  }

  /** Whether {@code --data} is a catalogue name with no split. */
  boolean isWholeDataset() {
    return catalogued(data).filter(name -> name.group(2) == null).isPresent();
  }

  TableReader reader(Optional<String> label, Progress progress) {
    OptionalDouble level = threshold.stream().mapToDouble(Double::doubleValue).findAny();
    return new TableReader(
        new TableFormat(separator, header.map(Answer.YES::equals), encoding, label, level),
        progress::note);
  }

  /** Reads the rows for a model, and works on them. */
  <T> T using(FittedModel model, Neboa neboa, Terminal terminal, Function<Table, T> work) {
    Table rows =
        open(
            data,
            "test",
            neboa,
            terminal,
            reader(Optional.empty(), new TerminalProgress(terminal)).forModel(model.schema())
                ::read);
    if (isWholeDataset()) {
      terminal.err().println("Using the split " + data + ":test.");
    }
    return naming(data, rows, work);
  }

  /** Reads a source; a catalogue name with no split means {@code usualSplit}. */
  <T> T open(
      String source,
      String usualSplit,
      Neboa neboa,
      Terminal terminal,
      BiFunction<InputStream, String, T> reading) {
    if (source.equals(STANDARD_INPUT)) {
      return reading.apply(terminal.in(), shown(source));
    }
    Path file =
        catalogued(source)
            .map(
                name ->
                    fetch(
                        name.group(1),
                        Objects.requireNonNullElse(name.group(2), usualSplit),
                        DatasetsCommand.catalogue(neboa, terminal)))
            .orElseGet(() -> Path.of(source));
    return TableReader.fromFile(file, reading);
  }

  /** Works on rows, so that a fault found in them names their source. */
  static <T> T naming(String source, Table rows, Function<Table, T> work) {
    try {
      return work.apply(rows);
    } catch (InputException fault) {
      throw fault.getCause() instanceof BackendProvider.UnavailableException
          ? fault
          : fault.at(shown(source));
    }
  }

  private static String shown(String source) {
    return source.equals(STANDARD_INPUT) ? "standard input" : source;
  }

  private static Path fetch(String name, String split, Catalogue catalogue) {
    if (!catalogue.names().contains(name)) {
      throw new InputException(Spelling.unknown("file or data set", name, catalogue.names()));
    }
    return catalogue.fetch(name, split);
  }

  /** A file of that name comes first, and anything with a dot or a slash can only be a file. */
  private static Optional<Matcher> catalogued(String source) {
    Matcher name = CATALOGUE_NAME.matcher(source);
    java.io.File file = new java.io.File(source);
    boolean isFile = source.equals(STANDARD_INPUT) || (file.exists() && !file.isDirectory());
    return !isFile && name.matches() ? Optional.of(name) : Optional.empty();
  }

  static final class Separator implements ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      String character = Map.of("tab", "\t", "\\t", "\t", "space", " ").getOrDefault(text, text);
      if (character.length() != 1 || "\"\r\n".contains(character)) {
        throw new TypeConversionException(
            "give one character that is not a quote, 'tab' or 'space'");
      }
      return character.charAt(0);
    }
  }

  static final class Encoding implements ITypeConverter<Charset> {
    @Override
    public Charset convert(String name) {
      try {
        return Charset.forName(name);
      } catch (IllegalArgumentException unknown) {
        throw new TypeConversionException(
            Spelling.quoted(name) + " is not an encoding; try UTF-8, UTF-16 or windows-1252");
      }
    }
  }
}
