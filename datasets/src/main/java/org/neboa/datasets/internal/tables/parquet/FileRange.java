package org.neboa.datasets.internal.tables.parquet;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** Some bytes of a file. Many ranges can be read side by side, since each has its own position. */
final class FileRange extends InputStream {
  private final FileChannel file;
  private final long end;
  private long position;

  FileRange(FileChannel file, long start, long end) {
    this.file = file;
    this.position = start;
    this.end = end;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0 || position >= end) {
      return length == 0 ? 0 : -1;
    }
    int count =
        file.read(ByteBuffer.wrap(bytes, offset, (int) Math.min(length, end - position)), position);
    position += Math.max(0, count);
    return count;
  }
}
