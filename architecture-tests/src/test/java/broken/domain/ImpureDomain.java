package broken.domain;

/** Breaks the purity rules on purpose. */
final class ImpureDomain {
  static int calls;

  boolean read() {
    return new java.io.File("weights").exists();
  }

  double draw() {
    return Math.random();
  }
}
