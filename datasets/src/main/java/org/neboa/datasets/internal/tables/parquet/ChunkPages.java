package org.neboa.datasets.internal.tables.parquet;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;

/** The pages of one column in one row group, each decompressed when it is asked for. */
final class ChunkPages implements PageReader {
  /** Writers aim at pages of 1 MB. */
  private static final int MAX_PAGE = 1 << 28;

  private static final int BUFFER = 1 << 10;

  private final InputStream in;
  private final CompressionCodec codec;
  private final long rows;

  /** The first page's header, while only its type has been looked at. */
  private @Nullable PageHeader unread;

  ChunkPages(FileChannel file, ColumnMetaData chunk, long rows) {
    // Some writers give 0 for an offset that does not apply.
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    long start = dictionary > 0 && dictionary < data ? dictionary : data;
    this.in =
        new BufferedInputStream(
            new FileRange(file, start, start + chunk.getTotal_compressed_size()), BUFFER);
    this.codec = chunk.getCodec();
    this.rows = rows;
  }

  @Override
  public long getTotalValueCount() {
    return rows;
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      PageHeader header = Util.readPageHeader(in);
      if (header.getType() != PageType.DICTIONARY_PAGE) {
        unread = header;
        return null;
      }
      int size = header.getUncompressed_page_size();
      int entries = header.getDictionary_page_header().getNum_values();
      // Each entry takes a byte at least. The library would allocate whatever is claimed.
      Objects.checkFromToIndex(0, entries, size);
      return new DictionaryPage(decompressed(body(header), 0, size), entries, Encoding.PLAIN);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  @Override
  public DataPage readPage() {
    try {
      PageHeader header = unread == null ? Util.readPageHeader(in) : unread;
      unread = null;
      byte[] body = body(header);
      int size = header.getUncompressed_page_size();
      if (header.getType() == PageType.DATA_PAGE_V2) {
        return secondVersion(header.getData_page_header_v2(), body, size);
      }
      DataPageHeader page = header.getData_page_header();
      return new DataPageV1(
          decompressed(body, 0, size),
          page.getNum_values(),
          size,
          null,
          Encoding.valueOf(page.getRepetition_level_encoding().name()),
          Encoding.valueOf(page.getDefinition_level_encoding().name()),
          Encoding.valueOf(page.getEncoding().name()));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Such a page keeps its levels outside the compressed bytes. */
  private DataPage secondVersion(DataPageHeaderV2 page, byte[] body, int size) throws IOException {
    int repetitions = page.getRepetition_levels_byte_length();
    int levels = repetitions + page.getDefinition_levels_byte_length();
    return DataPageV2.uncompressed(
        page.getNum_rows(),
        page.getNum_nulls(),
        page.getNum_values(),
        BytesInput.from(body, 0, repetitions),
        BytesInput.from(body, repetitions, levels - repetitions),
        Encoding.valueOf(page.getEncoding().name()),
        page.isIs_compressed()
            ? decompressed(body, levels, size - levels)
            : BytesInput.from(body, levels, body.length - levels),
        null);
  }

  private byte[] body(PageHeader header) throws IOException {
    if (header.getUncompressed_page_size() > MAX_PAGE) {
      throw new InputException("a Parquet page passes the limit of " + (MAX_PAGE >> 20) + " MB");
    }
    byte[] body = in.readNBytes(header.getCompressed_page_size());
    if (body.length < header.getCompressed_page_size()
        || (header.isSetCrc() && header.getCrc() != checksum(body))) {
      throw new IOException("a page is cut off, or fails its checksum");
    }
    return body;
  }

  static int checksum(byte[] body) {
    CRC32 sum = new CRC32();
    sum.update(body);
    return (int) sum.getValue();
  }

  private BytesInput decompressed(byte[] body, int from, int size) throws IOException {
    int length = body.length - from;
    if (codec == CompressionCodec.UNCOMPRESSED || size == 0) {
      return BytesInput.from(body, from, size == 0 ? 0 : length);
    }
    byte[] page = new byte[Objects.checkIndex(size, MAX_PAGE + 1)];
    int found;
    if (codec == CompressionCodec.GZIP) {
      try (InputStream zipped = new GZIPInputStream(new ByteArrayInputStream(body, from, length))) {
        // Reading on to the end checks gzip's own checksum.
        found = zipped.readNBytes(page, 0, size) + (zipped.read() < 0 ? 0 : 1);
      }
    } else {
      found = decompressor().decompress(body, from, length, page, 0, size);
    }
    if (found != size) {
      throw new IOException("a page does not have its stated size");
    }
    return BytesInput.from(page);
  }

  private Decompressor decompressor() {
    return switch (codec) {
      case SNAPPY -> new SnappyDecompressor();
      case ZSTD -> new ZstdDecompressor();
      case LZ4_RAW -> new Lz4Decompressor();
      default ->
          throw new InputException(
              "Parquet compressed with "
                  + codec
                  + " cannot be read; write it with Snappy, Zstandard or gzip");
    };
  }
}
