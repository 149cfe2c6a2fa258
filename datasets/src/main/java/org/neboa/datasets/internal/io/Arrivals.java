package org.neboa.datasets.internal.io;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * A pipe that can tell whether another line has arrived. Each read gives at most one line, so no
 * parser above it holds a line that it has not yet handed on.
 */
public final class Arrivals extends InputStream {
  /** How long to wait for more lines, in all, before those that have arrived are answered. */
  private static final long PATIENCE = TimeUnit.MILLISECONDS.toNanos(20);

  /** The first lines show the layout, so it pays to wait longer for a good sample of them. */
  private static final long FIRST_PATIENCE = 10 * PATIENCE;

  private static final int CHUNK = 1 << 16;

  private static final ExecutorService WAITERS =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work, "neboa-pipe");
            thread.setDaemon(true);
            return thread;
          });

  private final InputStream in;
  private byte[] buffer = new byte[CHUNK];
  private int start;
  private int end;
  private boolean ended;
  private long patience = FIRST_PATIENCE;

  /** A read that outlasted the wait for it. Java cannot time out a read of a stream. */
  private @Nullable Future<byte[]> pending;

  public Arrivals(InputStream in) {
    this.in = in;
  }

  /**
   * The first bytes, which are not consumed. If the pipe pauses before it has given {@code most},
   * these are its whole lines so far, as soon as they are {@code enough}.
   */
  public byte[] head(int most, Predicate<byte[]> enough) throws IOException {
    while (!ended && end < most) {
      if (!fetch(true)) {
        int whole = ArrayUtils.lastIndexOf(buffer, (byte) '\n', end - 1) + 1;
        byte[] lines = Arrays.copyOf(buffer, whole);
        if (whole > 0 && enough.test(lines)) {
          return lines;
        }
        fetch(false);
      }
    }
    patience = PATIENCE;
    return Arrays.copyOf(buffer, Math.min(end, most));
  }

  /** Whether a line that is not empty, or the pipe's end, can be read with no more than a pause. */
  public boolean hasLine() {
    boolean hasText = false;
    for (int seen = 0; !ended && seen < 16 * CHUNK; seen++) {
      if (start + seen == end && !Uncheck.get(() -> fetch(true))) {
        patience = PATIENCE;
        return false;
      }
      if (!ended && hasText && buffer[start + seen] == '\n') {
        break;
      }
      hasText = hasText || (!ended && Byte.toUnsignedInt(buffer[start + seen]) > ' ');
    }
    return true;
  }

  @Override
  public int read() throws IOException {
    return hasBytes() ? Byte.toUnsignedInt(buffer[start++]) : -1;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    if (length == 0 || !hasBytes()) {
      return length == 0 ? 0 : -1;
    }
    int most = Math.min(length, end - start);
    int count = 1;
    while (count < most && buffer[start + count - 1] != '\n') {
      count++;
    }
    // In UTF-16 a zero byte completes the line's end.
    count += count < most && buffer[start + count] == 0 ? 1 : 0;
    System.arraycopy(buffer, start, bytes, offset, count);
    start += count;
    return count;
  }

  private boolean hasBytes() throws IOException {
    while (start == end && !ended) {
      fetch(false);
    }
    return start < end;
  }

  /** Takes more bytes, or finds the end. False if it is {@code timed} and patience runs out. */
  private boolean fetch(boolean timed) throws IOException {
    if (pending == null && (!timed || hasAvailable())) {
      append(chunk());
      return true;
    }
    Future<byte[]> reading = pending == null ? WAITERS.submit(this::chunk) : pending;
    pending = reading;
    long before = System.nanoTime();
    try {
      append(timed ? reading.get(patience, TimeUnit.NANOSECONDS) : reading.get());
      pending = null;
      return true;
    } catch (TimeoutException paused) {
      return false;
    } catch (ExecutionException failure) {
      throw failure.getCause() instanceof IOException cause ? cause : new IOException(failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IOException("the wait for more rows was interrupted", interrupted);
    } finally {
      patience -= timed ? System.nanoTime() - before : 0;
    }
  }

  private boolean hasAvailable() {
    try {
      return in.available() > 0;
    } catch (IOException cannotSeek) {
      return false;
    }
  }

  private byte[] chunk() throws IOException {
    byte[] bytes = new byte[CHUNK];
    return Arrays.copyOf(bytes, Math.max(0, in.read(bytes)));
  }

  private void append(byte[] bytes) {
    ended = bytes.length == 0;
    if (end + bytes.length > buffer.length) {
      buffer = Arrays.copyOfRange(buffer, start, start + 2 * (end - start) + CHUNK);
      end -= start;
      start = 0;
    }
    System.arraycopy(bytes, 0, buffer, end, bytes.length);
    end += bytes.length;
  }
}
