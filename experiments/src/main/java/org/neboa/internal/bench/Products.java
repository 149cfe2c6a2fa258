package org.neboa.internal.bench;

import java.util.List;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Step;

/** Three products of large square matrices: the most arithmetic that a backend can do. */
record Products(Bench bench, DType type) {
  private static final int SIDE = 1024;

  private static final Step FIRST_ROW =
      (m, in) ->
          Step.Result.of(
              "row",
              m.get("a").matmul(m.get("b")).matmul(m.get("a")).matmul(m.get("b")).slice(0, 0, 1));

  /** In GFLOP/s. */
  Rate rate() {
    try (Session session = open()) {
      return Rate.timing(
          6 * Math.pow(side(), 3) / 1e9,
          bench.repeats(),
          () -> session.run(FIRST_ROW, Named.none()));
    }
  }

  Workload.Outcome outcome(Harness harness) {
    harness.saveForPeer("matrix", matrix());
    try (Session session = open()) {
      return new Workload.Outcome(
          List.of(new Measurement(type.toString(), "GFLOP", rate(), 0, type)),
          session.run(FIRST_ROW, Named.none()).get("row").toDoubles());
    }
  }

  private Session open() {
    return bench.neboa().engine().open(Named.of("a", matrix()).with("b", matrix()));
  }

  private Array matrix() {
    return Array.of(Shape.of(side(), side()), Randomness.of(0).normals(side() * side())).cast(type);
  }

  private int side() {
    return Math.min(SIDE, bench.maxRows());
  }
}
