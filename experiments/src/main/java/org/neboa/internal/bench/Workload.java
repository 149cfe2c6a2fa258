package org.neboa.internal.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What is timed, and which peer does the same. */
public enum Workload {
  NADE("nade", "torch", 1e-4),
  NADE_DENSE("nade-training", "torch", 1e-4),
  NADE_TENSORFLOW("nade-training", "torch", 1e-4),
  RBM("rbm", "sklearn", 1e-4),
  DEEP_NADE("deep-nade", "torch", 1e-4),
  RNADE("rnade", "torch", 1e-4),
  KDE("kde", "sklearn", 1e-8),
  GMM("gmm", "sklearn", 1e-8),
  NETWORKS("networks", "pyagrum", 1e-6);

  /** Our rates, and the numbers that the peer must also reach. */
  record Ours(List<Measured> rates, List<Double> answer) {
    Ours(List<Measured> rates, double[] answer) {
      this(rates, Arrays.stream(answer).boxed().toList());
    }
  }

  /** The Python module that its peer needs. */
  public final String module;

  final String script;
  final double tolerance;

  Workload(String script, String module, double tolerance) {
    this.script = script;
    this.module = module;
    this.tolerance = tolerance;
  }

  Ours run(Rig rig) {
    return switch (this) {
      case NADE -> new NeuralWork(rig).nade();
      case NADE_DENSE -> new NeuralWork(rig).denseNade();
      case NADE_TENSORFLOW -> new NeuralWork(rig).nadeOnTensorFlow();
      case RBM -> new NeuralWork(rig).rbm();
      case DEEP_NADE -> new NeuralWork(rig).deepNade();
      case RNADE -> new NeuralWork(rig).rnade();
      case KDE -> new ClassicalWork(rig).kde();
      case GMM -> new ClassicalWork(rig).gmm();
      case NETWORKS -> new ClassicalWork(rig).networks();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
