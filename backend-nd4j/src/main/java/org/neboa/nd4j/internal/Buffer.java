package org.neboa.nd4j.internal;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.bytedeco.javacpp.BytePointer;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;

/**
 * Storage with two sides: a heap array for the kernels, and native memory for ND4J. Each side is
 * allocated when first used, and copied to only when it is read after the other was written.
 */
final class Buffer {
  private final DType type;
  private final int size;
  private @Nullable Object heap;
  private @Nullable INDArray flat;
  private @Nullable BytePointer address;
  private boolean heapIsStale;
  private boolean nativeIsStale;

  Buffer(DType type, int size) {
    this.type = type;
    this.size = size;
  }

  static Buffer holding(Array array) {
    Buffer buffer = new Buffer(array.type(), array.shape().size());
    buffer.store(array);
    return buffer;
  }

  DType type() {
    return type;
  }

  int size() {
    return size;
  }

  /** The current values, as a {@code float[]}, {@code double[]} or {@code long[]}. */
  synchronized Object readHeap() {
    Object values = heap();
    if (heapIsStale) {
      switch (type) {
        case FLOAT32 -> bytes().asFloatBuffer().get((float[]) values);
        case FLOAT64 -> bytes().asDoubleBuffer().get((double[]) values);
        case INT64 -> bytes().asLongBuffer().get((long[]) values);
      }
      heapIsStale = false;
    }
    return values;
  }

  /** The heap array, which the caller will fill. */
  synchronized Object writeHeap() {
    heapIsStale = false;
    nativeIsStale = true;
    return heap();
  }

  /** Makes the native side, and so every view, current. */
  synchronized void readNative() {
    if (nativeIsStale) {
      switch (type) {
        case FLOAT32 -> bytes().asFloatBuffer().put((float[]) heap());
        case FLOAT64 -> bytes().asDoubleBuffer().put((double[]) heap());
        case INT64 -> bytes().asLongBuffer().put((long[]) heap());
      }
      nativeIsStale = false;
    }
  }

  /** Declares that the caller will fill the native side. */
  synchronized void writeNative() {
    nativeIsStale = false;
    heapIsStale = true;
  }

  /** The native side under a shape. */
  INDArray view(long... extents) {
    return flat().reshape('c', extents);
  }

  /** Part of the native side, as a vector. */
  INDArray range(int from, int to) {
    return to - from == size ? flat() : flat().get(NDArrayIndex.interval(from, to));
  }

  /** The address of an element on the native side. */
  synchronized BytePointer address(long element) {
    if (address == null) {
      address =
          new BytePointer(flat().data().addressPointer()).capacity((long) size * type.bytes());
    }
    return address.getPointer(element * type.bytes());
  }

  synchronized void store(Array array) {
    heap =
        switch (type) {
          case FLOAT32 -> array.toFloats();
          case FLOAT64 -> array.toDoubles();
          case INT64 -> array.toLongs();
        };
    writeHeap();
  }

  Array toArray(Shape shape) {
    return switch (type) {
      case FLOAT32 -> Array.of(shape, (float[]) readHeap());
      case FLOAT64 -> Array.of(shape, (double[]) readHeap());
      case INT64 -> Array.of(shape, (long[]) readHeap());
    };
  }

  /** Copies from a buffer of the same type and size, on the side where its values are. */
  void copyFrom(Buffer source) {
    if (source.isNativeOnly()) {
      writeNative();
      bytes().put(source.bytes());
    } else {
      System.arraycopy(source.readHeap(), 0, writeHeap(), 0, size);
    }
  }

  synchronized void close() {
    if (flat != null) {
      flat.close();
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

  private synchronized INDArray flat() {
    if (flat == null) {
      DataType element =
          switch (type) {
            case FLOAT32 -> DataType.FLOAT;
            case FLOAT64 -> DataType.DOUBLE;
            case INT64 -> DataType.INT64;
          };
      flat = Nd4j.createUninitializedDetached(element, size);
    }
    return flat;
  }

  private ByteBuffer bytes() {
    return address(0).asByteBuffer().order(ByteOrder.nativeOrder());
  }
}
