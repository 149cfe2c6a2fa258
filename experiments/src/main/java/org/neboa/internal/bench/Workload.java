package org.neboa.internal.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.neboa.api.tensor.DType;

/** What is timed, and which peer does the same. */
public enum Workload {
  PRODUCTS("products", "torch", 1e-4),
  NADE("nade", "torch", 1e-4),
  NADE_DENSE("nade-training", "torch", 1e-4),
  NADE_TENSORFLOW("nade-training", "torch", 1e-4),
  RBM("rbm", "sklearn", 1e-4),
  DEEP_NADE("deep-nade", "torch", 1e-4),
  RNADE("rnade", "torch", 1e-4),
  PIXEL_CNN("pixel-cnn", "torch", 1e-4),
  TRANSFORMER("transformer", "torch", 1e-4),
  TABLE("table", "torch", 1e-4),
  CSV("csv", "pandas", 1e-10),
  PARQUET("parquet", "pyarrow", 1e-10),
  KDE("kde", "sklearn", 1e-8),
  GMM("gmm", "sklearn", 1e-8),
  NETWORKS("networks", "pyagrum", 1e-6);

  /** Our rates, and the numbers that the peer must also reach. */
  record Outcome(List<Measurement> rates, List<Double> answer) {
    Outcome(List<Measurement> rates, double[] answer) {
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

  Outcome run(Harness harness) {
    return switch (this) {
      case PRODUCTS -> new Products(harness.bench(), DType.FLOAT32).outcome(harness);
      case NADE -> new NeuralWorkloads(harness).nade();
      case NADE_DENSE -> new NeuralWorkloads(harness).denseNade();
      case NADE_TENSORFLOW -> new NeuralWorkloads(harness).nadeOnTensorFlow();
      case RBM -> new NeuralWorkloads(harness).rbm();
      case DEEP_NADE -> new NeuralWorkloads(harness).deepNade();
      case RNADE -> new NeuralWorkloads(harness).rnade();
      case PIXEL_CNN -> new NeuralWorkloads(harness).pixelCnn();
      case TRANSFORMER -> new NeuralWorkloads(harness).transformer();
      case TABLE -> new TableWorkloads(harness).table();
      case CSV -> new TableWorkloads(harness).csv();
      case PARQUET -> new TableWorkloads(harness).parquet();
      case KDE -> new ClassicalWorkloads(harness).kde();
      case GMM -> new ClassicalWorkloads(harness).gmm();
      case NETWORKS -> new ClassicalWorkloads(harness).networks();
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
