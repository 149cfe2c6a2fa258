package org.neboa.datasets.internal.tables.spill;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.neboa.datasets.internal.io.Scratch;

/**
 * Numbers that are appended to a temporary file and mapped back, so the operating system decides
 * which are in memory. A page has a byte for each if they are all small states, else a float64.
 */
public final class SpilledCells implements AutoCloseable {
  private static final int PAGE_BITS = 20;
  private static final int PAGE = 1 << PAGE_BITS;
  private static final byte BLANK = -1;

  private final FileChannel file;
  private final List<ByteBuffer> pages = new ArrayList<>();
  private final ByteBuffer pending =
      ByteBuffer.allocate(PAGE * Double.BYTES).order(ByteOrder.nativeOrder());
  private boolean allBytes = true;

  public SpilledCells() throws IOException {
    file = Scratch.open();
  }

  public void add(double value) throws IOException {
    pending.putDouble(value);
    allBytes = allBytes && (Double.isNaN(value) || (value == (byte) value && value >= 0));
    if (!pending.hasRemaining()) {
      writePage();
    }
  }

  /** Each number by its index. It can be read from any thread, and after closing. */
  public IntToDoubleFunction finish() throws IOException {
    while (pending.position() > 0) {
      add(0);
    }
    ByteBuffer[] all = pages.toArray(ByteBuffer[]::new);
    return index -> {
      ByteBuffer page = all[index >>> PAGE_BITS];
      int at = index & (PAGE - 1);
      return page.capacity() > PAGE
          ? page.getDouble(at * Double.BYTES)
          : page.get(at) == BLANK ? Double.NaN : page.get(at);
    };
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private void writePage() throws IOException {
    for (int i = 0; allBytes && i < PAGE; i++) {
      double value = pending.getDouble(i * Double.BYTES);
      pending.put(i, Double.isNaN(value) ? BLANK : (byte) value);
    }
    pending.position(0).limit(allBytes ? PAGE : pending.capacity());
    // Unlike a write to a mapped page, this reports a full disk as an exception.
    long start = file.position();
    while (pending.hasRemaining()) {
      file.write(pending);
    }
    ByteBuffer page = file.map(FileChannel.MapMode.READ_ONLY, start, pending.limit());
    pages.add(page.order(ByteOrder.nativeOrder()));
    pending.clear();
    allBytes = true;
  }
}
