package org.neboa.datasets.internal.tables.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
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
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.RawColumn;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.StoredForm;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** Reads a Parquet file's columns side by side, with one page of each column in memory. */
public final class ParquetRows implements BatchSource {
  static final String MAGIC = "PAR1";

  /** The footer's length and the magic word end the file. */
  private static final int TAIL = 8;

  /** Room is made ahead for no more cells than this, since the footer may be damaged. */
  private static final int BATCH_CELLS = 1 << 23;

  /** pandas stores a frame's row labels under such a name, unless they are just 0, 1, 2... */
  private static final Pattern ROW_LABELS =
      Pattern.compile("__(index_level_\\d+|null_dask_index)__");

  /** A column, with the index of its chunk in each row group. */
  private record Field(SchemaElement element, int chunk, boolean isNested) {}

  private final FileChannel file;
  private final List<Field> fields = new ArrayList<>();
  private final Iterator<RowGroup> groups;
  private final Optional<PandasMetadata.Range> index;
  private final SourceLayout layout;
  private final @Nullable ChunkReader[] chunks;
  private RowGroup group = new RowGroup();
  private long leftInGroup;
  private long rows;

  public ParquetRows(FileChannel file, Consumer<String> notes) throws IOException {
    this.file = file;
    FileMetaData footer = footer();
    groups = footer.getRow_groups().iterator();
    List<SchemaElement> tree = footer.getSchema();
    int leaves = 0;
    for (int at = 1; at < tree.size(); ) {
      SchemaElement top = tree.get(at);
      boolean isNested =
          !top.isSetType() || top.getRepetition_type() == FieldRepetitionType.REPEATED;
      if (ROW_LABELS.matcher(top.getName()).matches()) {
        notes.accept("Left out the row labels that pandas stored as " + top.getName() + ".");
      } else {
        fields.add(new Field(top, leaves, isNested));
      }
      // The tree is listed depth first, and each leaf has a chunk.
      for (long open = 1; open > 0 && at < tree.size(); at++) {
        open += tree.get(at).getNum_children() - 1L;
        leaves += tree.get(at).isSetType() ? 1 : 0;
      }
    }
    List<String> stored = fields.stream().map(field -> field.element.getName()).toList();
    PandasMetadata pandas = PandasMetadata.of(footer);
    index = pandas.index().filter(range -> !stored.contains(range.name()));
    // The index comes last, as it does where pandas stores it.
    Stream<String> last = index.stream().map(PandasMetadata.Range::name);
    Schema names = RowSource.named(Stream.concat(stored.stream(), last).toList());
    layout = new SourceLayout(names, 0, row -> "row " + row, ',', false, false, pandas.dtypes());
    chunks = new ChunkReader[layout.width()];
  }

  @Override
  public SourceLayout layout() {
    return layout;
  }

  @Override
  public boolean read(TextRows into, int most) throws IOException {
    while (leftInGroup <= 0) {
      if (!groups.hasNext()) {
        return false;
      }
      group = groups.next();
      leftInGroup = group.getNum_rows();
      Arrays.fill(chunks, null);
    }
    int count = (int) Math.min(Math.min(most, 1 + BATCH_CELLS / layout.width()), leftInGroup);
    int first = into.extend(count, row -> rows + row + 1);
    IntStream columns = TextRows.indices(layout.width(), count);
    for (Optional<RuntimeException> failure :
        columns.mapToObj(i -> tryReading(i, into.raw(i), first, count)).toList()) {
      if (failure.isPresent()) {
        throw failure.get();
      }
    }
    leftInGroup -= count;
    rows += count;
    return true;
  }

  /** Gives any failure, so that the first column's is told, whichever thread is quicker. */
  private Optional<RuntimeException> tryReading(int column, RawColumn into, int first, int count) {
    try {
      read(column, into, first, count);
      return Optional.empty();
    } catch (InputException refusal) {
      return Optional.of(refusal);
    } catch (IOException | RuntimeException failure) {
      // The decoders throw all kinds of exceptions at bytes that they do not expect.
      String name = Messages.quoted(layout.names().names().get(column));
      long row = rows + 1 + (chunks[column] == null ? 0 : chunks[column].done());
      String damage = "it is damaged in the column %s, near row %s".formatted(name, row);
      return Optional.of(new UncheckedIOException(new IOException(damage, failure)));
    }
  }

  private void read(int column, RawColumn into, int first, int count) throws IOException {
    if (column == fields.size()) {
      PandasMetadata.Range range = index.orElseThrow();
      int form = into.indexOf(StoredForm.counts(StoredType.INTEGER, 0));
      IntStream.range(0, count)
          .forEach(i -> into.set(first + i, form, range.start() + (rows + i) * range.step()));
      return;
    }
    Field field = fields.get(column);
    if (field.isNested) {
      IntStream.range(first, first + count).forEach(row -> into.set(row, Cell.NESTED));
      return;
    }
    ChunkReader chunk = chunks[column];
    if (chunk == null) {
      String dtype = layout.dtypes().getOrDefault(field.element.getName(), "");
      chunk = new ChunkReader(file, field.element, group.getColumns().get(field.chunk), dtype);
      chunks[column] = chunk;
    }
    chunk.read(into, first, count);
  }

  private FileMetaData footer() throws IOException {
    long size = file.size();
    byte[] tail = ChunkPages.range(file, Math.max(0, size - TAIL), TAIL).readAllBytes();
    String end = new String(tail, ISO_8859_1);
    if (end.endsWith("PARE")) {
      throw new InputException("this Parquet file is encrypted; save a copy that is not");
    }
    if (tail.length < TAIL || !end.endsWith(MAGIC)) {
      throw new EOFException();
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    try {
      return Util.readFileMetaData(ChunkPages.range(file, size - TAIL - length, length));
    } catch (IOException | RuntimeException failure) {
      throw new IOException("its Parquet footer is damaged", failure);
    }
  }
}
