package org.neboa.internal.cli;

import com.google.common.collect.Iterators;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.IOConsumer;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.BackendProvider;
import org.neboa.datasets.internal.catalogue.Catalogue;
import org.neboa.datasets.internal.tables.Blocks;
import org.neboa.datasets.internal.tables.SpillingReader;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.write.RowOutput;
import org.neboa.internal.verbs.Input;

/** Rows by the name that was typed: a file, a folder of parts, standard input or a benchmark. */
record DataSource(String name, TableFormat format, Neboa neboa, Terminal terminal) {
  static final String STANDARD_INPUT = "-";
  private static final Pattern CATALOGUE_NAME = Pattern.compile("([\\w-]+)(?::(\\w*))?");

  static Catalogue catalogue(Neboa neboa, Terminal terminal) {
    Configuration where = neboa.configuration();
    return Catalogue.standard(where.data(), where.cache(), new TerminalProgress(terminal));
  }

  /** Whether this is a catalogue name with no split. */
  boolean isWholeDataset() {
    return catalogued().filter(parts -> parts.group(2) == null).isPresent();
  }

  /** Reads rows to fit, with the types and exclusions that {@code columns} adds to the format. */
  TableText forTraining(UnaryOperator<TableFormat> columns) {
    return read("train", reader(columns.apply(format)));
  }

  /** The same for any number of rows, and under a model's columns if there is one. */
  SpillingReader.Rows toFit(
      UnaryOperator<TableFormat> columns, Optional<Model> model, Consumer<String> notes) {
    SpillingReader reader = new SpillingReader(columns.apply(format), model, notes);
    return path("train").map(reader::read).orElseGet(() -> reader.read(terminal.in(), toString()));
  }

  /**
   * Reads held-out rows under the training rows' columns. An integer column is read as real, since
   * only the family knows whether a fraction is an error there.
   */
  Table heldOut(String defaultSplit, Table train) {
    UnaryOperator<Column> lenient =
        column -> column.type() == Column.Type.INTEGER ? column.asReal() : column;
    return read(defaultSplit, reader(format).forModel(train.schema().map(lenient))).table();
  }

  /** Reads whichever of the training rows' columns these have, with any number in any range. */
  Table beside(Table train) {
    return read("test", reader(format).forAnyOf(Binding.anyNumbers(train.schema()))).table();
  }

  TableText forModel(FittedModel model) {
    return read("test", reader(model, Input.STRICT));
  }

  /** The same for a conditional model's inputs. A file without a header must have every column. */
  TableText inputsOf(FittedModel model) {
    Schema inputs = Inputs.of(model.schema());
    return read("test", reader(format).forModel(inputs.named() ? inputs : model.schema()));
  }

  /**
   * Works a block at a time, to bound memory and to answer a pipe's rows as they arrive. A stored
   * file's next block is read meanwhile.
   */
  void inBlocks(FittedModel model, Input input, IOConsumer<TableText> work) {
    inBlocks(reader(model, input), path("test"), work);
  }

  private void inBlocks(TableReader reader, Optional<Path> file, IOConsumer<TableText> work) {
    try (Blocks blocks =
            file.map(reader::readArriving)
                .orElseGet(() -> reader.readArriving(terminal.in(), toString()));
        Helper helper = helper(file)) {
      Deque<TableText> read = new ArrayDeque<>(List.of(blocks.next()));
      while (!read.isEmpty()) {
        TableText block = read.remove();
        helper.start(() -> Iterators.addAll(read, Iterators.limit(blocks, 1)));
        work.accept(block);
        helper.finish();
      }
    } catch (IOException output) {
      throw new UncheckedIOException(output);
    }
  }

  /** The same for work that writes rows. Those are written while the next are worked out. */
  RowOutput.Content answered(
      FittedModel model, Input input, IOBiConsumer<TableText, RowOutput> answer) {
    return output -> {
      Optional<Path> file = path("test");
      try (Helper helper = helper(file)) {
        RowOutput behind = helper.writingTo(output);
        inBlocks(reader(model, input), file, block -> answer.accept(block, behind));
      }
    };
  }

  /** The file or folder, downloaded if need be. Standard input has none. */
  Optional<Path> path(String defaultSplit) {
    Optional<Path> fetched = catalogued().map(parts -> fetch(parts, defaultSplit));
    return name.equals(STANDARD_INPUT) ? fetched : fetched.or(() -> Optional.of(Path.of(name)));
  }

  /** Works on its rows. A fault in them gains its place, and any flag that would fix it. */
  <T> T apply(TableText text, Function<Table, T> work) {
    return apply(new SpillingReader.Rows(text.table(), Optional.of(text)), work);
  }

  /** The same, except that a fault in spilled rows names its row and not its line. */
  <T> T apply(SpillingReader.Rows rows, Function<Table, T> work) {
    try {
      return work.apply(rows.table());
    } catch (InputException fault) {
      if (fault.getCause() instanceof BackendProvider.UnavailableException) {
        throw fault;
      }
      Function<TableText, InputException> locate =
          text -> fault instanceof CellException cell ? text.locate(cell) : text.locateBlock(fault);
      InputException placed = rows.text().map(locate).orElse(fault);
      throw ColumnOptions.withFlags(placed, fault).at(this);
    }
  }

  @Override
  public String toString() {
    return name.equals(STANDARD_INPUT) ? "standard input" : name;
  }

  /** Its name without the folders, for a page. */
  String title() {
    return new File(toString()).getName();
  }

  private Helper helper(Optional<Path> file) {
    boolean isStored =
        file.filter(path -> Files.isRegularFile(path) || Files.isDirectory(path)).isPresent();
    return new Helper(isStored && neboa.configuration().threads() > 1);
  }

  private TableReader reader(TableFormat used) {
    return new TableReader(used, terminal.err()::println);
  }

  private TableReader reader(FittedModel model, Input input) {
    if (isWholeDataset()) {
      terminal.err().println("Using the split " + name + ":test.");
    }
    return input.reader(reader(format), model.model());
  }

  private TableText read(String defaultSplit, TableReader reader) {
    Optional<TableText> ofFile = path(defaultSplit).map(reader::readText);
    return ofFile.orElseGet(() -> reader.readText(terminal.in(), toString()));
  }

  private Path fetch(Matcher parts, String defaultSplit) {
    String dataset = parts.group(1);
    Catalogue catalogue = catalogue(neboa, terminal);
    if (!catalogue.names().contains(dataset)) {
      throw new InputException(Messages.unknown("file or data set", dataset, catalogue.names()));
    }
    return catalogue.fetch(dataset, Objects.requireNonNullElse(parts.group(2), defaultSplit));
  }

  /** Whether a name stands for a folder of parts. A benchmark comes before a folder of its name. */
  static boolean isFolder(String name) {
    return new File(name).isDirectory()
        && !Catalogue.standard(Optional.empty(), Path.of(""), Progress.SILENT)
            .names()
            .contains(name);
  }

  /** A file of that name comes first, and anything with a dot or a slash can only be a file. */
  private Optional<Matcher> catalogued() {
    Matcher parts = CATALOGUE_NAME.matcher(name);
    File file = new File(name);
    boolean isFile =
        name.equals(STANDARD_INPUT) || (file.exists() && !file.isDirectory()) || isFolder(name);
    return !isFile && parts.matches() ? Optional.of(parts) : Optional.empty();
  }
}
