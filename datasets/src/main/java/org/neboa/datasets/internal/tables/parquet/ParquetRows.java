package org.neboa.datasets.internal.tables.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.StoredType;

/** Reads a Parquet file's rows, with one page of each column in memory. */
public final class ParquetRows implements RowSource {
  static final String MAGIC = "PAR1";

  /** The footer's length and the magic word end the file. */
  private static final int TAIL = 8;

  /** pandas stores a frame's row labels under such a name, unless they are just 0, 1, 2... */
  private static final Pattern ROW_LABELS =
      Pattern.compile("__(index_level_\\d+|null_dask_index)__");

  /** A column, with the index of its chunk in each row group. */
  private record Field(SchemaElement element, int chunk, boolean isNested) {}

  private final FileChannel file;
  private final List<Field> fields = new ArrayList<>();
  private final Iterator<RowGroup> groups;
  private final PandasMetadata pandas;
  private final Optional<PandasMetadata.Range> index;
  private final Schema names;
  private final List<Supplier<Cell>> columns = new ArrayList<>();
  private long leftInGroup;
  private long rows;

  public ParquetRows(FileChannel file, Consumer<String> notes) throws IOException {
    this.file = file;
    FileMetaData footer = footer();
    groups = footer.getRow_groups().iterator();
    List<SchemaElement> tree = footer.getSchema();
    int chunks = 0;
    for (int at = 1; at < tree.size(); ) {
      SchemaElement top = tree.get(at);
      boolean isNested =
          !top.isSetType() || top.getRepetition_type() == FieldRepetitionType.REPEATED;
      if (ROW_LABELS.matcher(top.getName()).matches()) {
        notes.accept("Left out the row labels that pandas stored as " + top.getName() + ".");
      } else {
        fields.add(new Field(top, chunks, isNested));
      }
      // The tree is listed depth first, and each leaf has a chunk.
      for (long open = 1; open > 0 && at < tree.size(); at++) {
        open += tree.get(at).getNum_children() - 1L;
        chunks += tree.get(at).isSetType() ? 1 : 0;
      }
    }
    List<String> stored = fields.stream().map(field -> field.element.getName()).toList();
    pandas = PandasMetadata.of(footer);
    index = pandas.index().filter(range -> !stored.contains(range.name()));
    // The index comes last, as it does where pandas stores it.
    names =
        RowSource.named(
            Stream.concat(stored.stream(), index.stream().map(PandasMetadata.Range::name))
                .toList());
  }

  @Override
  public Schema names() {
    return names;
  }

  @Override
  public Map<String, String> dtypes() {
    return pandas.dtypes();
  }

  @Override
  public String place(long number) {
    return "row " + number;
  }

  @Override
  public @Nullable Line next() throws IOException {
    int column = 0;
    try {
      while (leftInGroup <= 0) {
        if (!groups.hasNext()) {
          return null;
        }
        RowGroup group = groups.next();
        leftInGroup = group.getNum_rows();
        columns.clear();
        for (column = 0; column < fields.size() && leftInGroup > 0; column++) {
          columns.add(open(fields.get(column), group));
        }
      }
      Cell[] cells = new Cell[names.width()];
      for (column = 0; column < fields.size(); column++) {
        cells[column] = columns.get(column).get();
      }
      index.ifPresent(range -> cells[fields.size()] = Cell.of(range.start() + rows * range.step()));
      leftInGroup--;
      return Line.of(++rows, cells, cells.length);
    } catch (InputException refusal) {
      throw refusal;
    } catch (RuntimeException failure) {
      // The decoders throw all kinds of exceptions at bytes that they do not expect.
      String name = Messages.quoted(names.names().get(column));
      throw new IOException(
          "it is damaged in the column %s, near row %s".formatted(name, rows + 1), failure);
    }
  }

  private Supplier<Cell> open(Field field, RowGroup group) {
    if (field.isNested) {
      return () -> Cell.NESTED;
    }
    ChunkReader stored =
        new ChunkReader(
            field.element,
            new ChunkPages(
                file, group.getColumns().get(field.chunk).getMeta_data(), group.getNum_rows()));
    PandasCount counts =
        PandasCount.of(dtypes().getOrDefault(field.element.getName(), "")).orElse(null);
    return counts == null
        ? stored
        : () -> {
          Cell cell = stored.get();
          if (cell.type() != StoredType.INTEGER) {
            return cell;
          }
          return cell.isBlank() ? Cell.BLANK : counts.cell().apply(Long.parseLong(cell.plain()));
        };
  }

  private FileMetaData footer() throws IOException {
    long size = file.size();
    byte[] tail = new FileRange(file, Math.max(0, size - TAIL), size).readAllBytes();
    String end = new String(tail, ISO_8859_1);
    if (end.endsWith("PARE")) {
      throw new InputException("this Parquet file is encrypted; save a copy that is not");
    }
    if (tail.length < TAIL || !end.endsWith(MAGIC)) {
      throw new EOFException();
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    try {
      return Util.readFileMetaData(
          new BufferedInputStream(new FileRange(file, size - TAIL - length, size - TAIL)));
    } catch (IOException | RuntimeException failure) {
      throw new IOException("its Parquet footer is damaged", failure);
    }
  }
}
