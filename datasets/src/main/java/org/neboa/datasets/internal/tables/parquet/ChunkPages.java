package org.neboa.datasets.internal.tables.parquet;

import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdDecompressor;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.utils.BoundedArchiveInputStream;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;

/** The pages of one column in one row group, each decompressed when it is asked for. */
final class ChunkPages {
  /** A dictionary, or a page of data. Levels, if it may have blanks, are 0 for each, else 1. */
  record Page(
      boolean isDictionary, int count, @Nullable Runs levels, Encoding encoding, ByteBuffer data) {}

  /** Writers aim at pages of 1 MB. */
  private static final int MAX_PAGE = 1 << 28;

  private static final int BUFFER = 1 << 10;

  private final InputStream in;
  private final CompressionCodec codec;
  private final boolean isOptional;
  private final long fileSize;

  ChunkPages(FileChannel file, ColumnMetaData chunk, boolean isOptional) throws IOException {
    fileSize = file.size();
    // Some writers give 0 for an offset that does not apply.
    long dictionary = chunk.getDictionary_page_offset();
    long data = chunk.getData_page_offset();
    long start = dictionary > 0 && dictionary < data ? dictionary : data;
    this.in = range(file, start, chunk.getTotal_compressed_size());
    this.codec = chunk.getCodec();
    this.isOptional = isOptional;
  }

  /** Some bytes of a file. Each range has its own position, so many can be read side by side. */
  static InputStream range(FileChannel file, long start, long length) {
    InputStream bytes =
        new BoundedArchiveInputStream(start, length) {
          @Override
          protected int read(long position, ByteBuffer into) throws IOException {
            return file.read(into, position);
          }
        };
    return new BufferedInputStream(bytes, BUFFER);
  }

  Page next() throws IOException {
    PageHeader header = Util.readPageHeader(in);
    byte[] body = body(header);
    int size = header.getUncompressed_page_size();
    if (header.getType() == PageType.DICTIONARY_PAGE) {
      int entries = header.getDictionary_page_header().getNum_values();
      // Each entry takes a byte at least, so a false count cannot fill the heap.
      Objects.checkFromToIndex(0, entries, size);
      return new Page(true, entries, null, Encoding.PLAIN, decompressed(body, 0, size));
    }
    if (header.getType() == PageType.DATA_PAGE_V2) {
      return secondVersion(header.getData_page_header_v2(), body, size);
    }
    DataPageHeader page = header.getData_page_header();
    ByteBuffer bytes = decompressed(body, 0, size);
    Runs levels = isOptional ? levels(page, bytes.order(ByteOrder.LITTLE_ENDIAN)) : null;
    return new Page(false, page.getNum_values(), levels, page.getEncoding(), bytes);
  }

  /** Takes the levels from the start of a page. Very old writers packed all, highest bit first. */
  private static Runs levels(DataPageHeader page, ByteBuffer bytes) {
    boolean areRuns = page.getDefinition_level_encoding() == Encoding.RLE;
    int length = areRuns ? bytes.getInt() : (page.getNum_values() + 7) / 8;
    ByteBuffer own = bytes.slice(bytes.position(), length);
    bytes.position(bytes.position() + length);
    return areRuns ? new Runs(own, 1) : Runs.ofReversedBits(own);
  }

  /** Such a page keeps its levels outside the compressed bytes. */
  private Page secondVersion(DataPageHeaderV2 page, byte[] body, int size) throws IOException {
    int repetitions = page.getRepetition_levels_byte_length();
    int levels = repetitions + page.getDefinition_levels_byte_length();
    Runs runs =
        isOptional ? new Runs(ByteBuffer.wrap(body, repetitions, levels - repetitions), 1) : null;
    ByteBuffer values =
        page.isIs_compressed()
            ? decompressed(body, levels, size - levels)
            : ByteBuffer.wrap(body, levels, body.length - levels);
    return new Page(false, page.getNum_values(), runs, page.getEncoding(), values);
  }

  private byte[] body(PageHeader header) throws IOException {
    if (header.getUncompressed_page_size() > MAX_PAGE) {
      throw new InputException("a Parquet page passes the limit of " + (MAX_PAGE >> 20) + " MB");
    }
    byte[] body = new byte[(int) Math.min(header.getCompressed_page_size(), fileSize)];
    if (in.readNBytes(body, 0, body.length) < header.getCompressed_page_size()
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

  private ByteBuffer decompressed(byte[] body, int from, int size) throws IOException {
    int length = body.length - from;
    if (codec == CompressionCodec.UNCOMPRESSED || size == 0) {
      return ByteBuffer.wrap(body, from, size == 0 ? 0 : length);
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
    return ByteBuffer.wrap(page);
  }

  private Decompressor decompressor() {
    return switch (codec) {
      case SNAPPY -> new SnappyDecompressor();
      case ZSTD -> new ZstdDecompressor();
      case LZ4_RAW -> new Lz4Decompressor();
      default ->
          throw new InputException(
              "Parquet compressed with %s cannot be read; write it with Snappy, Zstandard or gzip"
                  .formatted(codec));
    };
  }
}
