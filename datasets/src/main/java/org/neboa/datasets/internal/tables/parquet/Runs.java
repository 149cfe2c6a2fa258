package org.neboa.datasets.internal.tables.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;

/** Decodes Parquet's small numbers, which come as runs of one value and groups of packed bits. */
final class Runs {
  private final ByteBuffer bytes;
  private final int width;
  private long left;
  private boolean isPacked;
  private int repeated;
  private long bits;
  private int bitCount;

  Runs(ByteBuffer bytes, int width) {
    this.bytes = bytes.order(ByteOrder.LITTLE_ENDIAN);
    this.width = Objects.checkIndex(width, Integer.SIZE + 1);
  }

  /** Bits that are all packed, with the highest of each byte first. They are overwritten. */
  static Runs ofReversedBits(ByteBuffer bytes) {
    for (int i = 0; i < bytes.limit(); i++) {
      bytes.put(i, (byte) (Integer.reverse(bytes.get(i)) >>> 24));
    }
    Runs runs = new Runs(bytes, 1);
    runs.isPacked = true;
    runs.left = Long.MAX_VALUE;
    return runs;
  }

  int next() {
    while (left == 0) {
      startRun();
    }
    left--;
    if (!isPacked) {
      return repeated;
    }
    // Whole words are quicker, and may be taken while the run surely has that many bits left.
    if (bitCount < width
        && left * width >= 2 * Integer.SIZE
        && bytes.remaining() >= Integer.BYTES) {
      bits |= Integer.toUnsignedLong(bytes.getInt()) << bitCount;
      bitCount += Integer.SIZE;
    }
    for (; bitCount < width; bitCount += Byte.SIZE) {
      bits |= Byte.toUnsignedLong(bytes.get()) << bitCount;
    }
    int value = (int) (bits & ((1L << width) - 1));
    bits >>>= width;
    bitCount -= width;
    return value;
  }

  private void startRun() {
    long header = 0;
    for (int shift = 0, part = -1; part < 0; shift += 7) {
      part = bytes.get();
      header |= (part & 0x7fL) << Objects.checkIndex(shift, Integer.SIZE);
    }
    isPacked = (header & 1) == 1;
    left = isPacked ? (header >>> 1) * Byte.SIZE : header >>> 1;
    repeated = 0;
    for (int shift = 0; !isPacked && shift < width; shift += Byte.SIZE) {
      repeated |= Byte.toUnsignedInt(bytes.get()) << shift;
    }
  }
}
