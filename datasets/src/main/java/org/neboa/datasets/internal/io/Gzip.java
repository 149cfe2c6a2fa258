package org.neboa.datasets.internal.io;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** Files and pipes that may be gzipped. */
public final class Gzip {
  private static final int BUFFER = 1 << 16;

  private Gzip() {}

  /** The stream's bytes, decompressed if they start as gzip does. */
  public static BufferedInputStream unzipped(InputStream stream) throws IOException {
    // The JDK's stream of a file seeks to answer available(), which fails on a pipe.
    InputStream withoutSeeking =
        new FilterInputStream(stream) {
          @Override
          public int available() {
            return 0;
          }
        };
    BufferedInputStream in = new BufferedInputStream(withoutSeeking, BUFFER);
    in.mark(2);
    int magic = in.read() | (in.read() << 8);
    in.reset();
    boolean isZipped = magic == GZIPInputStream.GZIP_MAGIC;
    return isZipped ? new BufferedInputStream(new Members(in), BUFFER) : in;
  }

  public static boolean isZipped(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return (in.read() | (in.read() << 8)) == GZIPInputStream.GZIP_MAGIC;
    }
  }

  /**
   * Reads a gzip file one member at a time. The JDK's reader takes a damaged later member for the
   * end of the file, and Commons Compress refuses the zeros that may pad the last one.
   */
  private static final class Members extends InputStream {
    private final BufferedInputStream in;
    private InputStream member = InputStream.nullInputStream();
    private long count;

    Members(BufferedInputStream in) {
      this.in = in;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      try {
        int read = member.read(bytes, offset, length);
        while (read < 0 && hasNextMember()) {
          member = new GzipCompressorInputStream(in);
          read = member.read(bytes, offset, length);
        }
        return read;
      } catch (EOFException cut) {
        throw cut;
      } catch (IOException failure) {
        throw new IOException("it is cut off or damaged, in gzip member " + count, failure);
      }
    }

    private boolean hasNextMember() throws IOException {
      count++;
      in.mark(1);
      int next = in.read();
      if (next == 0) {
        while (next == 0) {
          next = in.read();
        }
        if (next > 0) {
          throw new IOException("a member starts with zeros");
        }
      } else {
        in.reset();
      }
      return next > 0;
    }
  }
}
