package org.neboa.nd4j.internal.plan;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.BiConsumer;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.jspecify.annotations.Nullable;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/**
 * A tensor's storage, in two copies: a heap array for Java's loops, and native memory for ND4J and
 * OpenBLAS. Each is allocated when first used, and refreshed only when it is read after the other
 * was written.
 */
public final class Buffer {
  /** Copying fewer values than this is not worth a second thread. */
  private static final int MIN_PER_THREAD = 30_000;

  private final DType type;
  private final int size;
  private final Workers workers;
  private @Nullable Object heap;
  private @Nullable BytePointer memory;
  private boolean heapIsStale;
  private boolean nativeIsStale;

  Buffer(DType type, int size, Workers workers) {
    this.type = type;
    this.size = size;
    this.workers = workers;
  }

  public static Buffer holding(Array array, Workers workers) {
    Buffer buffer = new Buffer(array.type(), array.shape().size(), workers);
    buffer.store(array);
    return buffer;
  }

  public DType type() {
    return type;
  }

  public int size() {
    return size;
  }

  /** The current values, as a {@code float[]}, {@code double[]} or {@code long[]}. */
  public synchronized Object readHeap() {
    if (heapIsStale) {
      Object values = heap();
      ByteBuffer bytes = bytes();
      inParallel(
          (from, length) -> {
            switch (type) {
              case FLOAT32 -> bytes.asFloatBuffer().get(from, (float[]) values, from, length);
              case FLOAT64 -> bytes.asDoubleBuffer().get(from, (double[]) values, from, length);
              case INT64 -> bytes.asLongBuffer().get(from, (long[]) values, from, length);
            }
          });
      heapIsStale = false;
    }
    return heap();
  }

  /** The heap array, which the caller will fill. */
  public synchronized Object writeHeap() {
    heapIsStale = false;
    nativeIsStale = true;
    return heap();
  }

  /** Brings the native memory up to date. */
  public synchronized void readNative() {
    if (nativeIsStale) {
      Object values = heap();
      ByteBuffer bytes = bytes();
      inParallel(
          (from, length) -> {
            switch (type) {
              case FLOAT32 -> bytes.asFloatBuffer().put(from, (float[]) values, from, length);
              case FLOAT64 -> bytes.asDoubleBuffer().put(from, (double[]) values, from, length);
              case INT64 -> bytes.asLongBuffer().put(from, (long[]) values, from, length);
            }
          });
      nativeIsStale = false;
    }
  }

  /** Declares that the caller will fill the native memory. */
  public synchronized void writeNative() {
    nativeIsStale = false;
    heapIsStale = true;
  }

  /** An element's address in the native memory. JavaCPP's natives must already be loaded. */
  public synchronized BytePointer address(long element) {
    if (memory == null) {
      long length = (long) size * type.bytes();
      Pointer allocated = Pointer.malloc(length);
      if (allocated == null) {
        throw new OutOfMemoryError("could not allocate " + length + " bytes of native memory");
      }
      memory = new BytePointer(allocated).capacity(length);
    }
    return memory.getPointer(element * type.bytes());
  }

  public synchronized void store(Array array) {
    heap =
        switch (type) {
          case FLOAT32 -> array.toFloats();
          case FLOAT64 -> array.toDoubles();
          case INT64 -> array.toLongs();
        };
    writeHeap();
  }

  public Array toArray(Shape shape) {
    return switch (type) {
      case FLOAT32 -> Array.of(shape, (float[]) readHeap());
      case FLOAT64 -> Array.of(shape, (double[]) readHeap());
      case INT64 -> Array.of(shape, (long[]) readHeap());
    };
  }

  /** Copies from a buffer of the same type and size, in whichever memory holds its values. */
  public void copyFrom(Buffer source) {
    if (source.isNativeOnly()) {
      writeNative();
      bytes().put(source.bytes());
    } else {
      System.arraycopy(source.readHeap(), 0, writeHeap(), 0, size);
    }
  }

  public synchronized void close() {
    if (memory != null) {
      Pointer.free(memory);
      memory = null;
    }
  }

  private synchronized boolean isNativeOnly() {
    return heapIsStale;
  }

  private synchronized Object heap() {
    if (heap == null) {
      heap =
          switch (type) {
            case FLOAT32 -> new float[size];
            case FLOAT64 -> new double[size];
            case INT64 -> new long[size];
          };
    }
    return heap;
  }

  private ByteBuffer bytes() {
    return address(0).asByteBuffer().order(ByteOrder.nativeOrder());
  }

  /** The caller holds this buffer's lock, so the copy must call no synchronized method. */
  private void inParallel(BiConsumer<Integer, Integer> copy) {
    workers.run(
        workers.split(size, 16, MIN_PER_THREAD), part -> copy.accept(part.from(), part.length()));
  }
}
