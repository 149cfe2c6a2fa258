package org.neboa.domain.internal.verification;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Device;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;

/** A backend with or without its kernels. It counts its uses, to tell what it had no part in. */
public record BackendUnderTest(Backend backend, Engine.Kernels use, AtomicLong uploads)
    implements ForwardingBackend {
  /** The backend as it is, and again without its kernels if it has any. */
  public static List<BackendUnderTest> variants(Backend backend) {
    return Stream.of(Engine.Kernels.FUSED, Engine.Kernels.COMPOSED)
        .filter(use -> use == Engine.Kernels.FUSED || !backend.kernels().isEmpty())
        .map(use -> new BackendUnderTest(backend, use, new AtomicLong()))
        .toList();
  }

  public String label() {
    String device = device() == Device.GPU ? "/gpu" : "";
    return name() + device + (use == Engine.Kernels.COMPOSED ? "/composed" : "");
  }

  public Engine open(DType precision) {
    return new Engine(this, use, precision);
  }

  @Override
  public Memory upload(Named<Array> state) {
    uploads.incrementAndGet();
    return backend.upload(state);
  }
}
