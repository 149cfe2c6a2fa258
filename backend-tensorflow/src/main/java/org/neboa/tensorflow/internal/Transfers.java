package org.neboa.tensorflow.internal;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;
import static org.neboa.api.tensor.DType.INT64;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.Stream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Shape;
import org.tensorflow.Tensor;
import org.tensorflow.proto.DataType;
import org.tensorflow.types.TFloat32;
import org.tensorflow.types.TFloat64;
import org.tensorflow.types.TInt64;

/** Moves values between the port's arrays and TensorFlow's tensors. */
final class Transfers {
  private Transfers() {}

  static DataType dataType(DType type) {
    return switch (type) {
      case FLOAT32 -> DataType.DT_FLOAT;
      case FLOAT64 -> DataType.DT_DOUBLE;
      case INT64 -> DataType.DT_INT64;
    };
  }

  static org.tensorflow.ndarray.Shape shape(Shape shape) {
    return org.tensorflow.ndarray.Shape.of(shape.longExtents());
  }

  /** The caller closes the tensor. */
  static Tensor toTensor(Array array) {
    org.tensorflow.ndarray.Shape shape = shape(array.shape());
    Tensor tensor =
        switch (array.type()) {
          case FLOAT32 -> TFloat32.tensorOf(shape);
          case FLOAT64 -> TFloat64.tensorOf(shape);
          case INT64 -> TInt64.tensorOf(shape);
        };
    byte[] bytes = new byte[(int) tensor.numBytes()];
    array.write(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()));
    tensor.asRawTensor().data().write(bytes);
    return tensor;
  }

  static Array toArray(Tensor tensor) {
    Stream<DType> types = Arrays.stream(DType.values());
    DType type = types.filter(own -> dataType(own) == tensor.dataType()).findFirst().orElseThrow();
    Shape shape =
        Shape.of(Arrays.stream(tensor.shape().asArray()).mapToInt(Math::toIntExact).toArray());
    byte[] bytes = new byte[(int) tensor.numBytes()];
    tensor.asRawTensor().data().read(bytes);
    return Array.read(type, shape, ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()));
  }
}
