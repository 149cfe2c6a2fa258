package org.neboa.datasets.internal.tables.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Notes what FastCSV does not tell about the bytes that it has taken, always by the array. */
final class WatchedInput extends FilterInputStream {
  long count;

  /** Whether a quote has come after a backslash. */
  boolean hasEscape;

  private boolean ended;
  private byte last;

  WatchedInput(InputStream in) {
    super(in);
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    int read = in.read(bytes, offset, length);
    ended = read < 0;
    count += Math.max(0, read);
    // Without a backslash, only the last bytes matter. A string finds one much faster than a loop.
    boolean mayEscape =
        last == '\\' || new String(bytes, offset, Math.max(0, read), ISO_8859_1).contains("\\");
    int from = offset + read - 1;
    while (from > offset && (mayEscape || bytes[from] <= ' ')) {
      from--;
    }
    for (int i = Math.max(offset, from); i < offset + read; i++) {
      byte next = bytes[i];
      hasEscape |= next == '"' && last == '\\';
      // These may follow a closing quote, the zero as half a character of UTF-16.
      last = next == ' ' || next == '\t' || next == '\r' || next == 0 ? last : next;
    }
    return read;
  }

  /** Whether the quoted cell just read was ended by the end of the text, and not by a quote. */
  boolean leftQuoteOpen() {
    return ended && last != '"';
  }
}
