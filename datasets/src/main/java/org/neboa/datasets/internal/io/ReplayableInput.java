package org.neboa.datasets.internal.io;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import org.apache.commons.io.input.TeeInputStream;
import org.apache.commons.io.output.ThresholdingOutputStream;
import org.jspecify.annotations.Nullable;

/** A stream, such as standard input, that can be read twice. A long one spills to a file. */
public final class ReplayableInput implements AutoCloseable {
  private static final int MOST_IN_MEMORY = 4 << 20;

  private final ByteArrayOutputStream head = new ByteArrayOutputStream();
  private final InputStream first;
  private @Nullable FileChannel rest;

  public ReplayableInput(InputStream in) {
    OutputStream copy =
        new ThresholdingOutputStream(
            MOST_IN_MEMORY,
            full -> rest = SpillFile.open(),
            own -> rest == null ? head : Channels.newOutputStream(rest));
    this.first = new TeeInputStream(in, SpillFile.blamed(copy));
  }

  public InputStream first() {
    return first;
  }

  /** What was read from {@link #first}. */
  public InputStream again() throws IOException {
    return new SequenceInputStream(
        new ByteArrayInputStream(head.toByteArray()),
        rest == null ? InputStream.nullInputStream() : Channels.newInputStream(rest.position(0)));
  }

  @Override
  public void close() throws IOException {
    if (rest != null) {
      rest.close();
    }
  }
}
