package org.neboa.datasets.internal.tables.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.neboa.datasets.internal.io.Scratch;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.write.RowOutput;

/**
 * Writes Parquet. A column has one type for the whole file, and the last row may still widen it, so
 * the cells wait in a temporary file until all have been seen.
 */
public final class ParquetOutput implements RowOutput {
  private static final int PAGE_ROWS = 20_000;

  // The pages of all the columns together, and a row group, end at about these sizes.
  private static final int PAGES_BYTES = 1 << 23;
  private static final int GROUP_BYTES = 1 << 25;
  private static final int BUFFER = 1 << 16;
  private static final List<StoredType> TYPES = List.of(StoredType.values());

  private final DataOutputStream waiting;
  private final List<OutputType> columns = new ArrayList<>();
  private Map<String, String> dtypes = Map.of();
  private long rows;

  private ParquetOutput(OutputStream waiting) {
    this.waiting = new DataOutputStream(new BufferedOutputStream(waiting, BUFFER));
  }

  public static void write(OutputStream out, RowOutput.Content rows) throws IOException {
    try (FileChannel cells = Scratch.open()) {
      ParquetOutput output = new ParquetOutput(Scratch.blamed(Channels.newOutputStream(cells)));
      rows.writeTo(output);
      output.waiting.flush();
      InputStream again =
          new BufferedInputStream(Channels.newInputStream(cells.position(0)), BUFFER);
      output.finish(new DataInputStream(again), new CountingOutputStream(out));
    }
  }

  @Override
  public void keep(Map<String, String> dtypes) {
    this.dtypes = dtypes;
  }

  @Override
  public void write(List<String> header, int count, IntFunction<List<?>> row) throws IOException {
    if (columns.isEmpty()) {
      RowOutput.withAllNamed(header)
          .forEach(name -> columns.add(new OutputType(name, dtypes.getOrDefault(name, ""))));
    }
    for (int r = 0; r < count; r++) {
      List<?> cells = row.apply(r);
      for (int i = 0; i < columns.size(); i++) {
        Cell cell = columns.get(i).take(Cell.of(cells.get(i)));
        byte[] plain = cell.plain().getBytes(UTF_8);
        waiting.writeInt(plain.length * TYPES.size() + TYPES.indexOf(cell.type()));
        waiting.write(plain);
      }
    }
    rows += count;
  }

  private void finish(DataInputStream cells, CountingOutputStream out) throws IOException {
    out.write(ParquetRows.MAGIC.getBytes(UTF_8));
    List<RowGroup> groups = new ArrayList<>();
    for (long left = rows; left > 0; left -= groups.get(groups.size() - 1).getNum_rows()) {
      groups.add(writeGroup(cells, left, out));
    }
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("schema").setNum_children(columns.size()));
    columns.forEach(column -> schema.add(column.element()));
    long start = out.getByteCount();
    FileMetaData footer = new FileMetaData(1, schema, rows, groups).setCreated_by("neboa");
    Util.writeFileMetaData(footer.setKey_value_metadata(PandasMetadata.describing(columns)), out);
    new DataOutputStream(out).writeInt(Integer.reverseBytes((int) (out.getByteCount() - start)));
    out.write(ParquetRows.MAGIC.getBytes(UTF_8));
  }

  private RowGroup writeGroup(DataInputStream cells, long most, CountingOutputStream out)
      throws IOException {
    List<ChunkWriter> chunks = columns.stream().map(ChunkWriter::new).toList();
    long count = 0;
    for (long groupBytes = 0; count < most && groupBytes < GROUP_BYTES; ) {
      long pageBytes = 0;
      for (int r = 0; r < PAGE_ROWS && pageBytes < PAGES_BYTES && count < most; r++, count++) {
        for (ChunkWriter chunk : chunks) {
          int code = cells.readInt();
          byte[] plain = new byte[code / TYPES.size()];
          cells.readFully(plain);
          chunk.add(new Cell(TYPES.get(code % TYPES.size()), new String(plain, UTF_8)));
          pageBytes += plain.length;
        }
      }
      groupBytes += pageBytes;
      for (ChunkWriter chunk : chunks) {
        chunk.endPage();
      }
    }
    RowGroup group = new RowGroup(new ArrayList<>(), 0, count);
    for (ChunkWriter chunk : chunks) {
      ColumnChunk written = chunk.writeTo(out);
      group.addToColumns(written);
      group.total_byte_size += written.getMeta_data().getTotal_uncompressed_size();
    }
    return group;
  }
}
