package org.neboa.datasets.internal.tables.csv;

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
    for (int i = offset; i < offset + read; i++) {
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
