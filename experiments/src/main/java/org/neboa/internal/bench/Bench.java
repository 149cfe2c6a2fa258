package org.neboa.internal.bench;

import com.google.common.primitives.Doubles;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.neboa.Neboa;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.DType;
import org.neboa.datasets.internal.io.ScratchFolder;

/**
 * Times each workload through the public library, and then the same work in a Python peer.
 *
 * @param bits the rows for the binary families, read when first needed
 * @param maxRows a cap on every table, for a quick look
 * @param settings overrides of each workload's settings, for the families that have them
 */
public record Bench(
    Neboa neboa,
    Supplier<Table> bits,
    List<Path> networks,
    int maxRows,
    int repeats,
    Settings settings) {

  /** Our measurements of a workload, and the peer's. */
  public record Result(List<Measurement> ours, Optional<Peer.Result> theirs) {}

  public Result run(Workload work, Optional<Peer> peer) {
    return ScratchFolder.use(
        folder -> {
          Workload.Outcome ours = work.run(new Harness(this, folder));
          return new Result(
              ours.rates(),
              peer.map(python -> python.run(work, folder, this, Doubles.toArray(ours.answer()))));
        });
  }

  /** The backend's GFLOP/s in large matrix products. */
  public Rate products(DType type) {
    return new Products(this, type).rate();
  }
}
