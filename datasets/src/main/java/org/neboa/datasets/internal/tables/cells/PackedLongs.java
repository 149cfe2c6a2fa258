package org.neboa.datasets.internal.tables.cells;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Table;

/**
 * An array of whole numbers that is only as wide as they need, and takes no room while all are 0. A
 * benchmark has tens of millions of cells that each fit a byte.
 */
final class PackedLongs {
  // At most one of these is in use.
  private byte @Nullable [] bytes;
  private int @Nullable [] ints;
  private long @Nullable [] longs;
  private int capacity;

  long get(int index) {
    if (longs != null) {
      return longs[index];
    }
    return ints != null ? ints[index] : bytes != null ? Byte.toUnsignedInt(bytes[index]) : 0;
  }

  void set(int index, long value) {
    if (longs != null) {
      longs[index] = value;
    } else if (ints != null && value == (int) value) {
      ints[index] = (int) value;
    } else if (bytes != null && value >>> Byte.SIZE == 0) {
      bytes[index] = (byte) value;
    } else if (value != 0) {
      widenFor(value);
      set(index, value);
    }
  }

  /** Makes room for this many numbers. */
  void reserve(int size) {
    if (size > capacity) {
      capacity = (int) Math.max(size, Math.min(Table.MAX_CELLS, 2L * capacity));
      bytes = bytes == null ? null : Arrays.copyOf(bytes, capacity);
      ints = ints == null ? null : Arrays.copyOf(ints, capacity);
      longs = longs == null ? null : Arrays.copyOf(longs, capacity);
    }
  }

  /** The bytes that one number takes. */
  int width() {
    return longs != null ? Long.BYTES : ints != null ? Integer.BYTES : bytes != null ? 1 : 0;
  }

  private void widenFor(long value) {
    int used = width() == 0 ? 0 : capacity;
    if (value != (int) value) {
      long[] wider = new long[capacity];
      for (int i = 0; i < used; i++) {
        wider[i] = get(i);
      }
      longs = wider;
      ints = null;
      bytes = null;
    } else if (value >>> Byte.SIZE != 0) {
      int[] wider = new int[capacity];
      for (int i = 0; i < used; i++) {
        wider[i] = (int) get(i);
      }
      ints = wider;
      bytes = null;
    } else {
      bytes = new byte[capacity];
    }
  }
}
