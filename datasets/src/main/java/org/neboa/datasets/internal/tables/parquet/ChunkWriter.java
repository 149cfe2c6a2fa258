package org.neboa.datasets.internal.tables.parquet;

import static org.apache.parquet.format.CompressionCodec.SNAPPY;

import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.neboa.datasets.internal.tables.cells.Cell;

/** Encodes one column of one row group, with a dictionary where that pays, and Snappy. */
final class ChunkWriter {
  private final OutputType type;
  private final ValuesWriter nulls;
  private final ValuesWriter values;
  private final ByteArrayOutputStream pages = new ByteArrayOutputStream();
  private final Set<Encoding> encodings = EnumSet.of(Encoding.RLE);
  private int inPage;
  private long count;
  private long savedBytes;

  ChunkWriter(OutputType type) {
    ColumnDescriptor column = ChunkReader.descriptor(type.element());
    ParquetProperties defaults = ParquetProperties.builder().build();
    this.type = type;
    this.nulls = defaults.newDefinitionLevelWriter(column);
    this.values = defaults.newValuesWriter(column);
  }

  void add(Cell cell) {
    nulls.writeInteger(cell.isBlank() ? 0 : 1);
    if (!cell.isBlank()) {
      type.write(cell, values);
    }
    inPage++;
  }

  void endPage() throws IOException {
    // Asking for the bytes is what settles the encoding, so it comes first.
    BytesInput bytes = BytesInput.concat(nulls.getBytes(), values.getBytes());
    Encoding encoding = Encoding.valueOf(values.getEncoding().name());
    encodings.add(encoding);
    DataPageHeader page = new DataPageHeader(inPage, encoding, Encoding.RLE, Encoding.RLE);
    writePage(new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(page), bytes, pages);
    nulls.reset();
    values.reset();
    count += inPage;
    inPage = 0;
  }

  /** Writes the dictionary and the pages, and returns what the footer says of them. */
  ColumnChunk writeTo(CountingOutputStream out) throws IOException {
    long start = out.getByteCount();
    DictionaryPage dictionary = values.toDictPageAndClose();
    if (dictionary != null) {
      Encoding encoding = Encoding.valueOf(dictionary.getEncoding().name());
      PageHeader header = new PageHeader().setType(PageType.DICTIONARY_PAGE);
      header.setDictionary_page_header(
          new DictionaryPageHeader(dictionary.getDictionarySize(), encoding));
      writePage(header, dictionary.getBytes(), out);
    }
    long data = out.getByteCount();
    pages.writeTo(out);
    long size = out.getByteCount() - start;
    SchemaElement column = type.element();
    List<Encoding> used = List.copyOf(encodings);
    List<String> path = List.of(column.getName());
    ColumnMetaData chunk =
        new ColumnMetaData(
            column.getType(), used, path, SNAPPY, count, size + savedBytes, size, data);
    return new ColumnChunk(0)
        .setMeta_data(dictionary == null ? chunk : chunk.setDictionary_page_offset(start));
  }

  private void writePage(PageHeader header, BytesInput content, OutputStream out)
      throws IOException {
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    content.writeAllTo(plain);
    SnappyCompressor snappy = new SnappyCompressor();
    byte[] room = new byte[snappy.maxCompressedLength(plain.size())];
    int size = snappy.compress(plain.toByteArray(), 0, plain.size(), room, 0, room.length);
    byte[] body = Arrays.copyOf(room, size);
    header.setUncompressed_page_size(plain.size()).setCompressed_page_size(size);
    Util.writePageHeader(header.setCrc(ChunkPages.checksum(body)), out);
    out.write(body);
    savedBytes += plain.size() - body.length;
  }
}
