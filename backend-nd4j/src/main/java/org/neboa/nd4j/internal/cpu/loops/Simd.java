package org.neboa.nd4j.internal.cpu.loops;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Constructor;
import java.util.Optional;
import org.neboa.api.tensor.DType;

/** What this JVM can do with vectors, and a loader for the classes that use the Vector API. */
public final class Simd {
  private static final Optional<String> OBSTACLE = findObstacle();
  private static final int FLOAT_LANES = isAvailable() ? floatLanes() : 1;

  private Simd() {}

  public static boolean isAvailable() {
    return OBSTACLE.isEmpty();
  }

  /** Why the vector loops cannot be used, or nothing if they can. */
  public static Optional<String> whyUnavailable() {
    return OBSTACLE;
  }

  /** The width of a vector: 512 with AVX-512, 256 with AVX2, and 128 with Arm's Neon. */
  public static int bits() {
    return FLOAT_LANES * Float.SIZE;
  }

  /** The number of vector registers. */
  public static int registers() {
    return bits() >= 512 || "aarch64".equals(System.getProperty("os.arch")) ? 32 : 16;
  }

  /** The subclass for a precision: for float32, that of {@code X} is {@code VectorFloatX}. */
  @SuppressWarnings("unchecked")
  public static <T> T instance(Class<? super T> base, DType type) {
    String prefix = type == DType.FLOAT32 ? "VectorFloat" : "VectorDouble";
    return (T) instance(base, prefix + base.getSimpleName());
  }

  /**
   * An instance of the named subclass in the same package. Such classes are found by name because
   * they are compiled separately, and link only when the Vector API is on.
   */
  public static <T> T instance(Class<T> base, String name) {
    try {
      Constructor<?> constructor =
          Class.forName(base.getPackageName() + "." + name).getDeclaredConstructor();
      constructor.setAccessible(true);
      return base.cast(constructor.newInstance());
    } catch (ReflectiveOperationException broken) {
      throw new LinkageError(name + " is missing from this build", broken);
    }
  }

  /** Without hardware support the Vector API still runs, but so slowly that a fit seems to hang. */
  private static Optional<String> findObstacle() {
    try {
      Class.forName("jdk.incubator.vector.FloatVector");
    } catch (ClassNotFoundException off) {
      return Optional.of(
          "the Vector API is off; start java with --add-modules jdk.incubator.vector");
    }
    try {
      if (!Boolean.parseBoolean(option("UseFMA"))) {
        return Optional.of("the processor has no fused multiply-add, or -XX:-UseFMA turned it off");
      }
      if (!Boolean.parseBoolean(option("UseCompiler"))
          || (Boolean.parseBoolean(option("TieredCompilation"))
              && Integer.parseInt(option("TieredStopAtLevel")) < 4)) {
        return Optional.of("-Xint or -XX:TieredStopAtLevel turned off the optimising compiler");
      }
      return Integer.parseInt(option("MaxVectorSize")) < 16
          ? Optional.of("the JVM's vectors have fewer than 128 bits")
          : Optional.empty();
    } catch (IllegalArgumentException | NoClassDefFoundError cannotAsk) {
      // Nearly every processor with 256-bit vectors has the instruction, and every 64-bit Arm.
      return floatLanes() >= 8 || "aarch64".equals(System.getProperty("os.arch"))
          ? Optional.empty()
          : Optional.of("the JVM cannot tell whether the processor has fused multiply-add");
    }
  }

  private static int floatLanes() {
    return Simd.<PrimitiveLoops<?>>instance(PrimitiveLoops.class, DType.FLOAT32).lanes();
  }

  private static String option(String name) {
    return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
        .getVMOption(name)
        .getValue();
  }
}
