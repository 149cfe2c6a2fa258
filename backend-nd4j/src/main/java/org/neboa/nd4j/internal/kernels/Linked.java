package org.neboa.nd4j.internal.kernels;

import java.lang.reflect.Constructor;

/**
 * Finds the classes that use the Vector API by name, because they are compiled apart and link only
 * when it is there.
 */
public final class Linked {
  private Linked() {}

  /** An instance of the subclass of this simple name in the same package. */
  public static <T> T instance(Class<T> base, String name) {
    try {
      Constructor<? extends T> constructor =
          Class.forName(base.getPackageName() + "." + name)
              .asSubclass(base)
              .getDeclaredConstructor();
      constructor.setAccessible(true);
      return constructor.newInstance();
    } catch (ReflectiveOperationException broken) {
      throw new LinkageError(name + " is missing from this build", broken);
    }
  }
}
