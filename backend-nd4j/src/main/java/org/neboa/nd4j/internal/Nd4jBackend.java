package org.neboa.nd4j.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.bytedeco.openblas.presets.openblas_nolapack;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.NativeOpsHolder;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.nd4j.internal.kernels.FusedKernel;
import org.neboa.nd4j.internal.kernels.Workers;

/** ND4J for the primitives, and the JVM's own code for the kernels. */
final class Nd4jBackend implements Backend {
  private final KernelBinder kernels;

  private final Workers workers;

  Nd4jBackend(int threads, Consumer<String> notes) {
    // Idle OpenMP and OpenBLAS threads spin, and starve each other and the kernels: a product
    // followed by a sum ran 12 times slower. So both get one thread, and Workers splits the work.
    Nd4j.getEnvironment().setMaxThreads(1);
    Nd4j.getEnvironment().setMaxMasterThreads(1);
    NativeOpsHolder.getInstance().getDeviceNativeOps().setOmpNumThreads(1);
    openblas_nolapack.blas_set_num_threads(1);
    workers = new Workers(threads);
    kernels = new KernelBinder(workers, notes);
  }

  @Override
  public String name() {
    return Nd4jProvider.NAME;
  }

  @Override
  public String version() {
    Properties artifact = new Properties();
    try (InputStream in =
        Nd4j.class.getResourceAsStream("/META-INF/maven/org.nd4j/nd4j-api/pom.properties")) {
      if (in != null) {
        artifact.load(in);
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return "ND4J " + artifact.getProperty("version", "of unknown version");
  }

  @Override
  public Device device() {
    return Device.CPU;
  }

  @Override
  public Set<Kernel> kernels() {
    return FusedKernel.OFFERED;
  }

  @Override
  public Memory upload(Named<Array> state) {
    return new Nd4jMemory(state, kernels, workers);
  }
}
