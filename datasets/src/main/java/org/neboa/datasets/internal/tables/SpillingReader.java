package org.neboa.datasets.internal.tables;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Column;
import org.neboa.api.Fingerprints;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Spelling;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.Scratch;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.sources.Sources;
import org.neboa.datasets.internal.tables.spill.GrowingColumn;
import org.neboa.datasets.internal.tables.spill.SpilledCells;
import org.neboa.datasets.internal.tables.spill.Survey;

/**
 * Reads a table of any length. One pass keeps its text while that fits a share of the heap, and a
 * {@link Survey} of the rest. If rows were left out, a second pass reads them all by the survey's
 * columns, into {@link SpilledCells}.
 *
 * @param model the model whose columns to read, if they are not to be inferred
 * @param budget the bytes of heap that the text may take
 */
public record SpillingReader(
    TableFormat format, Optional<Model> model, Consumer<String> notes, long budget) {
  /** A table, with its text unless it was spilled. */
  public record Rows(Table table, Optional<TableText> text) {}

  public SpillingReader(TableFormat format, Optional<Model> model, Consumer<String> notes) {
    this(format, model, notes, Runtime.getRuntime().maxMemory() / 3);
  }

  /** Reads a file, a folder of parts or a named pipe. */
  public Rows read(Path path) {
    if (!Files.exists(path) || Files.isRegularFile(path) || Files.isDirectory(path)) {
      return read(path.toString(), files -> files.open(path), files -> files.open(path));
    }
    try (InputStream in = Files.newInputStream(path)) {
      return read(in, path.toString());
    } catch (IOException failure) {
      throw FileErrors.unreadable(path, failure);
    }
  }

  /** Reads to the end of a stream, which messages call {@code name}. */
  public Rows read(InputStream in, String name) {
    try (ReplayableInput input = new ReplayableInput(in)) {
      return read(name, files -> files.open(input.first), files -> files.open(input.again()));
    } catch (IOException failure) {
      throw Scratch.failed(failure);
    }
  }

  private Rows read(
      String name,
      IOFunction<Sources, BatchSource> first,
      IOFunction<Sources, BatchSource> second) {
    TableReader reader = new TableReader(format, TableReader.once(notes));
    Survey survey = new Survey(budget);
    Blocks file = model.map(reader::forModel).orElse(reader).open(name, true, first);
    Rows surveyed = survey(file, survey);
    if (surveyed.text.isPresent()) {
      return surveyed;
    }
    if (surveyed.table.schema().isSequential()) {
      throw new InputException(
          "%s: its %s rows are too many for the heap, which must hold all the sequences; give Java more, as in JAVA_OPTS=-Xmx8g"
              .formatted(name, survey.rows()));
    }
    notes.accept(
        "%s: its %s rows are too many for the heap, so they go to a temporary file."
            .formatted(name, survey.rows()));
    Schema schema = surveyed.table.schema();
    List<GrowingColumn> columns = new ArrayList<>();
    schema.columns().forEach(own -> columns.add(new GrowingColumn(own, isInferred(own, schema))));
    Schema lenient = schema.withColumns(columns.stream().map(GrowingColumn::lenient).toList());
    try (Blocks blocks = reader.forModel(lenient).open(name, true, second)) {
      return new Rows(spill(blocks, schema, columns, survey.rows(), name), Optional.empty());
    } catch (IOException failure) {
      throw Scratch.failed(failure);
    }
  }

  /** All the rows with their text or else, to free the heap, nothing but their schema. */
  private static Rows survey(Blocks file, Survey survey) {
    try (file) {
      TableText text = file.rest(survey);
      return text.table().rows() == survey.rows()
          ? new Rows(text.table(), Optional.of(text))
          : new Rows(text.table().head(0), Optional.empty());
    }
  }

  private boolean isInferred(Column column, Schema schema) {
    List<String> all = schema.fileNames();
    String index = Integer.toString(all.indexOf(column.name()));
    Map<String, Column.Type> types = format.types();
    boolean given =
        types.containsKey(column.name()) || (types.containsKey(index) && !all.contains(index));
    boolean isThresholded = column.isNumeric() && schema.layout().threshold().isPresent();
    return model.isEmpty() && !given && !isThresholded;
  }

  private static Table spill(
      Blocks blocks, Schema surveyed, List<GrowingColumn> columns, int rows, String name)
      throws IOException {
    int width = columns.size();
    boolean hasSubjects = !surveyed.layout().subject().isEmpty();
    try (SpilledCells spilled = new SpilledCells();
        SpilledCells subjects = hasSubjects ? new SpilledCells() : null) {
      long read = 0;
      while (blocks.hasNext() && read <= rows) {
        Table block = blocks.next().table();
        DoubleUnaryOperator[] codes = new DoubleUnaryOperator[width];
        Arrays.setAll(codes, i -> columns.get(i).codesIn(block.schema().columns().get(i)));
        for (int row = 0; row < block.rows(); row++, read++) {
          for (int i = 0; i < width; i++) {
            spilled.add(codes[i].applyAsDouble(block.get(row, i)));
          }
          if (subjects != null) {
            subjects.add(block.fingerprints().knownSubject(row));
          }
        }
      }
      if (read != rows) {
        throw new InputException(name + ": it changed while it was being read");
      }
      IntToDoubleFunction cells = spilled.finish();
      int[][] states = columns.stream().map(GrowingColumn::states).toArray(int[][]::new);
      Table.Cells recoded =
          (row, i) -> {
            double cell = cells.applyAsDouble(row * width + i);
            return states[i].length == 0 || Double.isNaN(cell) ? cell : states[i][(int) cell];
          };
      Table table = Table.computed(widened(surveyed, columns), rows, recoded);
      return subjects == null ? table : table.with(Fingerprints.ofSubjects(subjects.finish()));
    }
  }

  public static Schema widened(Schema surveyed, List<GrowingColumn> grown) {
    List<Column> columns = grown.stream().map(GrowingColumn::column).toList();
    Map<String, Spelling> spellings = new HashMap<>(surveyed.layout().spellings());
    for (int i = 0; i < columns.size(); i++) {
      GrowingColumn column = grown.get(i);
      spellings.computeIfPresent(columns.get(i).name(), (name, own) -> column.widened(own));
    }
    boolean keeps = surveyed.layout().keepsSpelling();
    return new Schema(columns, surveyed.named(), surveyed.layout().withSpellings(spellings, keeps));
  }

  /** A stream, such as standard input, that can be read twice. A long one spills to a file. */
  private static final class ReplayableInput implements AutoCloseable {
    private static final int MOST_IN_MEMORY = 4 << 20;

    private final ByteArrayOutputStream head = new ByteArrayOutputStream();
    private final InputStream first;
    private @Nullable FileChannel rest;

    ReplayableInput(InputStream in) {
      OutputStream copy =
          new ThresholdingOutputStream(
              MOST_IN_MEMORY,
              full -> rest = Scratch.open(),
              own -> rest == null ? head : Channels.newOutputStream(rest));
      this.first = new TeeInputStream(in, Scratch.blamed(copy));
    }

    /** What was read from {@link #first}. */
    InputStream again() throws IOException {
      return new SequenceInputStream(
          new ByteArrayInputStream(head.toByteArray()),
          rest == null ? InputStream.nullInputStream() : Channels.newInputStream(rest.position(0)));
    }

    @Override
    public void close() throws IOException {
      if (rest != null) {
        rest.close();
      }
    }
  }
}
