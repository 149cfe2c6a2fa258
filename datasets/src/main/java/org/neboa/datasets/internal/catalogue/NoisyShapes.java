package org.neboa.datasets.internal.catalogue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Kind;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;

/** One of a few shapes, anywhere on a small canvas, with each pixel then flipped at random. */
public final class NoisyShapes {
  private static final int SIDE = 12;
  private static final int PIXELS = SIDE * SIDE;
  private static final double FLIP = 0.02;
  private static final List<String> DRAWINGS =
      List.of(
          "..###..  #######  ...#...  #.....#  ...#...",
          ".#...#.  #.....#  ...#...  .#...#.  ..###..",
          "#.....#  #.....#  ...#...  ..#.#..  .#####.",
          "#.....#  #.....#  #######  ...#...  #######",
          "#.....#  #.....#  ...#...  ..#.#..  .#####.",
          ".#...#.  #.....#  ...#...  .#...#.  ..###..",
          "..###..  #######  ...#...  #.....#  ...#...");
  private static final int SIZE = DRAWINGS.size();
  private static final int PITCH = SIZE + 2;
  private static final int SHAPES = DRAWINGS.get(0).length() / PITCH + 1;

  /** For each equally likely clean image, the probability that each pixel is 1. */
  private final List<double[]> components = new ArrayList<>();

  public NoisyShapes() {
    for (int shape = 0; shape < SHAPES; shape++) {
      for (int top = 0; top + SIZE <= SIDE; top++) {
        for (int left = 0; left + SIZE <= SIDE; left++) {
          components.add(place(shape, top, left));
        }
      }
    }
  }

  public Table sample(int count, Randomness randomness) {
    Table.Builder table = new Table.Builder(Schema.binary(PIXELS), count);
    for (int row = 0; row < count; row++) {
      double[] u = randomness.branch(row).uniforms(PIXELS + 1);
      double[] on = components.get((int) (u[PIXELS] * components.size()));
      table.add(IntStream.range(0, PIXELS).mapToDouble(i -> u[i] < on[i] ? 1 : 0).toArray());
    }
    return table.build();
  }

  /** The true log-density, by summing over every clean image. */
  public Scores score(Table rows) {
    return mixture(components, rows);
  }

  /** The best that a model can do if it takes the pixels as independent. */
  public Scores scoreAsIndependent(Table rows) {
    double[] means = new double[PIXELS];
    Arrays.setAll(means, i -> components.stream().mapToDouble(on -> on[i]).average().orElseThrow());
    return mixture(List.of(means), rows);
  }

  @Override
  public String toString() {
    return "%s shapes on a %s x %s canvas, with %s%% of the pixels flipped"
        .formatted(SHAPES, SIDE, SIDE, Math.round(100 * FLIP));
  }

  /** No product underflows: the least is 0.02^144, about 1e-245. */
  private static Scores mixture(List<double[]> components, Table rows) {
    ToDoubleFunction<double[]> density =
        row -> components.stream().mapToDouble(on -> probability(row, on)).average().orElseThrow();
    Stream<double[]> all = IntStream.range(0, rows.rows()).mapToObj(rows::row);
    return new Scores(all.mapToDouble(density).map(Math::log).toArray(), Kind.EXACT);
  }

  private static double probability(double[] row, double[] on) {
    double product = 1;
    for (int i = 0; i < PIXELS; i++) {
      product *= row[i] == 1 ? on[i] : 1 - on[i];
    }
    return product;
  }

  private static double[] place(int shape, int top, int left) {
    double[] on = new double[PIXELS];
    Arrays.fill(on, FLIP);
    for (int y = 0; y < SIZE; y++) {
      for (int x = 0; x < SIZE; x++) {
        if (DRAWINGS.get(y).charAt(shape * PITCH + x) == '#') {
          on[(top + y) * SIDE + left + x] = 1 - FLIP;
        }
      }
    }
    return on;
  }
}
