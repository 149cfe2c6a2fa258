package org.neboa.datasets.internal.tables.parquet;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** Decodes Parquet's small numbers, which come as runs of one value and groups of packed bits. */
final class Runs {
  private final ByteBuffer bytes;
  private final int width;
  private long left;
  private boolean isPacked;
  private int repeated;

  /** Where the next packed number starts. */
  private long bit;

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

  /** Puts the next numbers at the start of an array. */
  void read(int[] into, int count) {
    for (int at = 0; at < count; ) {
      while (left == 0) {
        startRun();
      }
      int end = at + (int) Math.min(left, count - at);
      left -= end - at;
      if (isPacked) {
        unpack(into, at, end);
      } else {
        Arrays.fill(into, at, end, repeated);
      }
      at = end;
    }
  }

  private void unpack(int[] into, int from, int to) {
    long mask = (1L << width) - 1;
    for (int i = from; i < to; i++, bit += width) {
      int at = (int) (bit >>> 3);
      long word = at + Long.BYTES <= bytes.limit() ? bytes.getLong(at) : lastWord(at);
      into[i] = (int) ((word >>> (bit & 7)) & mask);
    }
  }

  private long lastWord(int at) {
    Objects.checkIndex(bit + width, Byte.SIZE * (long) bytes.limit() + 1);
    long word = 0;
    for (int i = bytes.limit() - 1; i >= at; i--) {
      word = word << Byte.SIZE | Byte.toUnsignedInt(bytes.get(i));
    }
    return word;
  }

  private void startRun() {
    if (isPacked) {
      bytes.position((int) (bit >>> 3));
    }
    long header = 0;
    for (int shift = 0, part = -1; part < 0; shift += 7) {
      part = bytes.get();
      header |= (part & 0x7fL) << Objects.checkIndex(shift, Integer.SIZE);
    }
    isPacked = (header & 1) == 1;
    left = isPacked ? (header >>> 1) * Byte.SIZE : header >>> 1;
    bit = Byte.SIZE * (long) bytes.position();
    repeated = 0;
    for (int shift = 0; !isPacked && shift < width; shift += Byte.SIZE) {
      repeated |= Byte.toUnsignedInt(bytes.get()) << shift;
    }
  }
}
