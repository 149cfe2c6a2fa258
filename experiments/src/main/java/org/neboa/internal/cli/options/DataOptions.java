package org.neboa.internal.cli.options;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.CellException;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.datasets.internal.catalogue.Catalogue;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.internal.cli.terminal.Terminal;
import org.neboa.internal.cli.terminal.TerminalProgress;
import org.neboa.internal.config.FormatKeys;
import picocli.CommandLine.Option;

/** The option {@code --data} and those that say how to read it. */
public final class DataOptions {
  private static final String STANDARD_INPUT = "-";
  private static final Pattern CATALOGUE_NAME = Pattern.compile("([\\w-]+)(?::(\\w*))?");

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
      description = "One character, 'tab' or 'space' (default: worked out).")
  private Optional<String> separator = Optional.empty();

  @Option(
      names = "--decimal",
      paramLabel = "point|comma",
      description = "The decimal mark (default: worked out).")
  private Optional<String> decimal = Optional.empty();

  @Option(
      names = "--header",
      paramLabel = "yes|no",
      arity = "0..1",
      fallbackValue = "yes",
      description = "Whether the first row names the columns (default: worked out).")
  private Optional<String> header = Optional.empty();

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The text's encoding (default: UTF-8).")
  private Optional<String> encoding = Optional.empty();

  @Option(
      names = "--binarize",
      paramLabel = "THRESHOLD",
      description =
          "Read numbers from this level up as 1, and others as 0. A fitted model remembers it.")
  private Optional<String> threshold = Optional.empty();

  public String source() {
    return data;
  }

  /** Whether {@code --data} is a catalogue name with no split. */
  public boolean isWholeDataset() {
    return catalogued(data).filter(name -> name.group(2) == null).isPresent();
  }

  public TableFormat format() {
    Map<String, Optional<String>> given =
        Map.of(
            "separator",
            separator,
            "decimal",
            decimal,
            "header",
            header,
            "encoding",
            encoding,
            "binarize",
            threshold);
    TableFormat format = TableFormat.DETECTED;
    for (String key : FormatKeys.KEYS) {
      Optional<String> text = requireNonNull(given.get(key));
      format = text.isPresent() ? FormatKeys.with(format, key, text.get()) : format;
    }
    return format;
  }

  /**
   * A reader of rows like the training ones. Whether a whole number must stay whole is the family's
   * to say.
   */
  public TableReader alike(Table train, Progress progress) {
    return new TableReader(format(), progress::note)
        .forModel(
            train
                .schema()
                .map(
                    column ->
                        column.type() == Column.Type.INTEGER
                            ? Column.real(column.name())
                            : column));
  }

  /** Takes one block of rows. */
  @FunctionalInterface
  public interface BlockWork {
    void accept(TableText block) throws IOException;
  }

  /** Reads all the rows for a model. */
  public TableText forModel(FittedModel model, Neboa neboa, Terminal terminal) {
    return open(data, "test", neboa, terminal, reader(model, terminal)::readText);
  }

  /** Works on a model's rows a block at a time, so that memory does not grow with the file. */
  public void inBlocks(FittedModel model, Neboa neboa, Terminal terminal, BlockWork work) {
    TableReader reader = reader(model, terminal);
    open(
        data,
        "test",
        neboa,
        terminal,
        (in, name) -> {
          try {
            for (Iterator<TableText> blocks = reader.readBlocks(in, name); blocks.hasNext(); ) {
              work.accept(blocks.next());
            }
          } catch (IOException output) {
            throw new UncheckedIOException(output);
          }
          return name;
        });
  }

  private TableReader reader(FittedModel model, Terminal terminal) {
    if (isWholeDataset()) {
      terminal.err().println("Using the split " + data + ":test.");
    }
    return new TableReader(format(), new TerminalProgress(terminal)::note).forModel(model.model());
  }

  /** Reads the rows for a model, and works on them. */
  public <T> T using(FittedModel model, Neboa neboa, Terminal terminal, Function<Table, T> work) {
    return naming(data, forModel(model, neboa, terminal), work);
  }

  /** Reads a source; a catalogue name with no split means {@code usualSplit}. */
  public static <T> T open(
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
                        catalogue(neboa, terminal)))
            .orElseGet(() -> Path.of(source));
    return TableReader.fromFile(file, reading);
  }

  /** Works on rows, so that a fault found in them names their source. */
  public static <T> T naming(String source, TableText text, Function<Table, T> work) {
    try {
      return work.apply(text.table());
    } catch (CellException fault) {
      throw text.locate(fault).at(shown(source));
    } catch (InputException fault) {
      throw fault.getCause() instanceof BackendProvider.UnavailableException
          ? fault
          : text.placed(fault).at(shown(source));
    }
  }

  public static Catalogue catalogue(Neboa neboa, Terminal terminal) {
    return Catalogue.standard(
        neboa.configuration().data(),
        neboa.configuration().cache(),
        new TerminalProgress(terminal));
  }

  public static String shown(String source) {
    return source.equals(STANDARD_INPUT) ? "standard input" : source;
  }

  private static Path fetch(String name, String split, Catalogue catalogue) {
    if (!catalogue.names().contains(name)) {
      throw new InputException(Messages.unknown("file or data set", name, catalogue.names()));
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
}
