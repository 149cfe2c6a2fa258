package org.neboa.domain.internal.training;

import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;

/**
 * Rows that a fit passes over many times. A backend with its own memory keeps them, encoded, if
 * they are not too many, and is then sent only their indices.
 */
public record FitRows(String name, Table table, Batches.Encoder encoder, boolean isKept) {
  private static final String KEPT = "rows/";

  /** They pass through the heap, in several copies, and must leave a small GPU room to work. */
  private static final double MOST_BYTES = Math.min(1e9, Runtime.getRuntime().maxMemory() / 8.0);

  public static FitRows of(String name, Table table, Batches.Encoder encoder, Engine engine) {
    return new FitRows(
        KEPT + name, table, encoder, engine.backend().hasOwnMemory() && fit(table, encoder));
  }

  private static boolean fit(Table table, Batches.Encoder encoder) {
    Array one = encoder.encode(table, new int[] {0});
    double bytes = (double) table.rows() * one.shape().size() * one.type().bytes();
    return one.type().isFloat() && bytes <= MOST_BYTES && !table.isLarge();
  }

  /** Whether a name in a session's state is that of such rows. */
  public static boolean holds(String name) {
    return name.startsWith(KEPT);
  }

  /** What a session must be opened with. */
  public Named<Array> state() {
    return isKept
        ? Named.of(name, encoder.encode(table, Vectors.range(table.rows())))
        : Named.none();
  }

  public Batches batches() {
    return Batches.of(table, (all, indices) -> sent(indices));
  }

  /** A step's inputs for one of those batches. */
  public Named<Array> inputs(Batches.Batch batch) {
    return Named.of(name, batch.rows());
  }

  public Named<Array> inputs(int[] indices) {
    return Named.of(name, sent(indices));
  }

  /** Inside a step, the rows that its inputs stand for. */
  public Tensor rows(Named<Tensor> state, Named<Tensor> inputs) {
    return isKept ? state.get(name).gather(inputs.get(name)) : inputs.get(name);
  }

  private Array sent(int[] indices) {
    return isKept ? Array.indices(indices) : encoder.encode(table, indices);
  }
}
