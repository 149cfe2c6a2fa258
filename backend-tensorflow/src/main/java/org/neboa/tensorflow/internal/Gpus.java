package org.neboa.tensorflow.internal;

import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeleteBuffer;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeleteDeviceList;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeviceListCount;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_DeviceListType;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_GetRegisteredKernelsForOp;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_SessionListDevices;
import static org.tensorflow.internal.c_api.global.tensorflow.TF_SetConfig;

import com.google.protobuf.InvalidProtocolBufferException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.BytePointer;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Step;
import org.tensorflow.TensorFlow;
import org.tensorflow.internal.c_api.TF_Buffer;
import org.tensorflow.internal.c_api.TF_DeviceList;
import org.tensorflow.internal.c_api.TF_Graph;
import org.tensorflow.internal.c_api.TF_Session;
import org.tensorflow.internal.c_api.TF_SessionOptions;
import org.tensorflow.internal.c_api.TF_Status;
import org.tensorflow.proto.KernelDef;
import org.tensorflow.proto.KernelList;

/** Finds out whether a GPU can be used. TensorFlow tells this only through its C interface. */
final class Gpus {
  static {
    // Loads the natives.
    TensorFlow.version();
  }

  private Gpus() {}

  /** Why no GPU can be used, or nothing if one can. */
  static Optional<String> whatIsMissing(int threads) {
    if (kernelsOf("MatMul").stream().noneMatch(kernel -> kernel.getDeviceType().equals("GPU"))) {
      return Optional.of("the class path has its CPU natives, not the linux-x86_64-gpu ones");
    }
    if (isAnyVisible(threads)) {
      return probe(Device.GPU, threads);
    }
    return Optional.of(
        Files.exists(Path.of("/proc/driver/nvidia"))
            ? "the NVIDIA driver is loaded, but CUDA 12.5, cuDNN 9.3 or a visible card is missing"
            : "the NVIDIA driver is not loaded (it needs a card, its driver, CUDA 12.5 and cuDNN 9.3)");
  }

  /**
   * Runs {@code Exp}, one of the kernels that TensorFlow compiles for the GPU on first use. If that
   * cannot be done, it is better to say so now than in the middle of a fit.
   */
  static Optional<String> probe(Device device, int threads) {
    try (Engine engine =
        new Engine(new TensorFlowBackend(device, threads), Engine.Kernels.COMPOSED)) {
      for (DType type : List.of(DType.FLOAT32, DType.FLOAT64)) {
        Step exp = (state, in) -> Step.Result.of("y", in.get("x").exp());
        engine.run(Named.none(), exp, Named.of("x", Array.vector(1, 2).cast(type)));
      }
      return Optional.empty();
    } catch (RuntimeException failure) {
      // TensorFlow's exceptions have no narrower class in common.
      return Optional.of(explain(String.valueOf(failure.getMessage())));
    }
  }

  /** TensorFlow names the missing file only in its log; the error says that compilation failed. */
  static String explain(String error) {
    return error.contains("JIT compilation failed") || error.contains("libdevice")
        ? "TensorFlow could not compile a kernel, which needs CUDA's nvvm/libdevice/libdevice.10.bc (set XLA_FLAGS=--xla_gpu_cuda_data_dir=FOLDER to the folder that holds nvvm)"
        : "a test operation failed (" + error.lines().findFirst().orElse("") + ")";
  }

  /** Every implementation of an operation that the loaded natives hold. */
  static List<KernelDef> kernelsOf(String operation) {
    try (TF_Status status = TF_Status.newStatus()) {
      TF_Buffer buffer = TF_GetRegisteredKernelsForOp(operation, status);
      status.throwExceptionIfNotOK();
      try {
        boolean isEmpty = buffer.length() == 0;
        return isEmpty ? List.of() : KernelList.parseFrom(buffer.copyData()).getKernelList();
      } catch (InvalidProtocolBufferException garbled) {
        throw new IllegalStateException("TensorFlow's list of kernels is garbled", garbled);
      } finally {
        TF_DeleteBuffer(buffer);
      }
    }
  }

  static boolean isAnyVisible(int threads) {
    // The first session fixes the process's thread pools and its use of GPU memory, so this one
    // must be configured like the real ones.
    byte[] config = TensorFlowMemory.config(Device.GPU, threads).toByteArray();
    try (TF_Status status = TF_Status.newStatus();
        TF_Graph graph = TF_Graph.newGraph();
        TF_SessionOptions options = TF_SessionOptions.newSessionOptions();
        BytePointer bytes = new BytePointer(config)) {
      TF_SetConfig(options, bytes, config.length, status);
      try (TF_Session session = TF_Session.newSession(graph, options, status)) {
        status.throwExceptionIfNotOK();
        TF_DeviceList devices = TF_SessionListDevices(session, status);
        status.throwExceptionIfNotOK();
        try {
          return IntStream.range(0, TF_DeviceListCount(devices))
              .anyMatch(i -> TF_DeviceListType(devices, i, status).getString().equals("GPU"));
        } finally {
          TF_DeleteDeviceList(devices);
        }
      }
    }
  }
}
