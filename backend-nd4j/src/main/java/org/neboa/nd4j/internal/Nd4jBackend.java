package org.neboa.nd4j.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.EnumSet;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.nd4j.linalg.factory.Nd4j;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Kernel;
import org.neboa.api.tensor.Named;
import org.neboa.nd4j.internal.cpu.fused.FusedKernels;
import org.neboa.nd4j.internal.cpu.loops.Simd;
import org.neboa.nd4j.internal.cpu.matmul.LayerKernels;
import org.neboa.nd4j.internal.plan.Workers;

/** The default backend. Opening it loads no native code. */
final class Nd4jBackend implements Backend {
  private final Workers workers;
  private final Consumer<String> notes;
  private final AtomicBoolean warned = new AtomicBoolean();

  Nd4jBackend(int threads, Consumer<String> notes) {
    this.workers = new Workers(threads);
    this.notes = notes;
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
    Set<Kernel> offered = EnumSet.copyOf(FusedKernels.OFFERED);
    if (Simd.isAvailable()) {
      offered.addAll(LayerKernels.OFFERED);
    }
    return offered;
  }

  @Override
  public <T> Stream<T> sideBySide(int count, IntFunction<T> job) {
    return workers.map(count, job);
  }

  @Override
  public Memory upload(Named<Array> state) {
    return new Nd4jMemory(state, workers, this::warnIfSlow);
  }

  private void warnIfSlow() {
    if (!warned.getAndSet(true)) {
      Simd.whyUnavailable()
          .ifPresent(why -> notes.accept("The kernels run slowly because " + why + "."));
    }
  }
}
