package org.neboa.internal.bench;

import static org.neboa.api.tensor.DType.FLOAT32;
import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Locale;
import java.util.function.Function;
import org.neboa.api.tensor.DType;

/** What is timed, and which peer does the same. */
@SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
public enum Workload {
  PRODUCTS(ClassicalWorkloads::products, FLOAT32, "products_peer.run", "torch", 1e-4),
  NADE(NeuralWorkloads::nade, FLOAT32, "nade_peer.everything", "torch", 1e-4),
  NADE_DENSE(NeuralWorkloads::denseNade, FLOAT32, "nade_peer.training", "torch", 1e-4),
  NADE_TENSORFLOW(NeuralWorkloads::nadeOnTensorFlow, FLOAT32, "nade_peer.training", "torch", 1e-4),
  RBM(NeuralWorkloads::rbm, FLOAT32, "scikit_peers.rbm", "sklearn", 1e-4),
  DEEP_NADE(NeuralWorkloads::deepNade, FLOAT32, "deep_nade_peer.run", "torch", 1e-4),
  RNADE(NeuralWorkloads::rnade, FLOAT32, "rnade_peer.run", "torch", 1e-4),
  PIXEL_CNN(NeuralWorkloads::pixelCnn, FLOAT32, "pixel_peers.pixel_cnn", "torch", 1e-4),
  TRANSFORMER(NeuralWorkloads::transformer, FLOAT32, "pixel_peers.transformer", "torch", 1e-4),
  TABLE(NeuralWorkloads::table, FLOAT32, "table_peer.run", "torch", 1e-4),
  QUESTIONS(QuestionWorkload::all, FLOAT32, "questions_peer.run", "sklearn, pandas", 1e-10),
  CSV(ClassicalWorkloads::csv, FLOAT64, "pandas_peer.run", "pandas", 1e-10),
  PARQUET(ClassicalWorkloads::parquet, FLOAT64, "pyarrow_peer.run", "pyarrow", 1e-10),
  KDE(ClassicalWorkloads::kde, FLOAT64, "scikit_peers.kde", "sklearn", 1e-8),
  GMM(ClassicalWorkloads::gmm, FLOAT64, "scikit_peers.gmm", "sklearn", 1e-8),
  NETWORKS(ClassicalWorkloads::networks, FLOAT64, "agrum_peer.run", "pyagrum", 1e-6);

  /** Adds our rates to the harness, and gives the numbers that the peer must also reach. */
  final Function<Harness, double[]> ours;

  /** A Python script's name, and after a dot that of its function. */
  final String peer;

  final DType type;
  final String library;
  final double tolerance;

  Workload(
      Function<Harness, double[]> ours, DType type, String peer, String library, double tolerance) {
    this.ours = ours;
    this.type = type;
    this.peer = peer;
    this.library = library;
    this.tolerance = tolerance;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
