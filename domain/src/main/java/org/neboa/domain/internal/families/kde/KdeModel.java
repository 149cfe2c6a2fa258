package org.neboa.domain.internal.families.kde;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.api.Interval;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.TakesAnyBlanks;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Batches;
import org.neboa.domain.internal.rows.RowGroups;

/** A kernel estimate. So are its marginals and conditionals, so blanks are exact. */
record KdeModel(Snapshot snapshot, KernelSums kernels) implements TakesAnyBlanks {
  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = given.alignedTo(schema());
    int[] groups = RowGroups.byBlanks(rows);
    double[] logs = RowGroups.collect(rows, groups, alike -> kernels.logDensities(alike, engine));
    DType type = engine.precision(FLOAT64);
    return new Scores(logs, r -> kernels.scales.kindOfScore(rows.row(r), type), Interval.NONE);
  }

  @Override
  public Table draw(Table rows, long seed, Engine engine) {
    return fill(rows, Optional.of(Randomness.of(seed).branch("sample")), engine);
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return fill(rows, Optional.empty(), engine);
  }

  private Table fill(Table given, Optional<Randomness> randomness, Engine engine) {
    Table rows = given.alignedTo(schema());
    BiFunction<Integer, Table, Table> fill =
        (group, alike) -> fillAlike(alike, randomness.map(all -> all.branch(group)), engine);
    return RowGroups.map(rows, RowGroups.byBlanks(rows), fill);
  }

  private Table fillAlike(Table alike, Optional<Randomness> randomness, Engine engine) {
    if (alike.firstBlank(0).isEmpty()) {
      return alike;
    }
    WhitenedPoints space = kernels.whitened(alike);
    List<double[]> points = points(alike, space, randomness, engine);
    Table.Builder filled = new Table.Builder(schema(), alike.rows());
    for (int r = 0; r < alike.rows(); r++) {
      double[] point = points.get(r);
      if (Double.isNaN(point[0])) {
        String why =
            "no kernel reaches the row's known cells; widen the bandwidth, or use the gaussian kernel";
        throw new CellException(r, schema().names().get(alike.firstBlank(r).orElseThrow()), why);
      }
      double[] w = space.of(alike.row(r), space.known, FLOAT64);
      double square = Vectors.sum(space.known, i -> Math.pow(w[i] - point[i], 2));
      double[] offset =
          randomness.isPresent()
              ? kernels.kernel.draw(
                  space.blanks, square, randomness.get().branch("offset").branch(r))
              : new double[space.blanks];
      double[] whole =
          Vectors.of(point.length, i -> i < w.length ? w[i] : point[i] + offset[i - w.length]);
      filled.add(space.fill(alike.row(r), whole));
    }
    return filled.build();
  }

  /**
   * For each row, a point drawn by its kernel or else their mean. With nothing known, every point
   * is as likely, and their mean is the origin.
   */
  private List<double[]> points(
      Table alike, WhitenedPoints space, Optional<Randomness> randomness, Engine engine) {
    if (space.known == 0) {
      return randomness.isEmpty()
          ? Collections.nCopies(alike.rows(), new double[space.blanks])
          : Arrays.stream(randomness.get().uniforms(alike.rows()))
              .mapToObj(u -> space.point((int) (u * kernels.count())))
              .toList();
    }
    Function<Batches.Batch, Stream<double[]>> near =
        batch -> {
          Optional<Randomness> own = randomness.map(all -> all.branch(batch.index()));
          return Arrays.stream(kernels.pointsFor(batch, space, own, engine), 0, batch.count());
        };
    Batches batches = Batches.of(alike, space.encoder(engine.precision(FLOAT64)));
    return batches.stream().flatMap(near).toList();
  }
}
