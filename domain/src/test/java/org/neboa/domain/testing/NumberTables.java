package org.neboa.domain.testing;

import static java.lang.Double.NaN;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;

/** Tables of numbers for tests. */
public final class NumberTables {
  private NumberTables() {}

  /** Real rows with no header, whole numbers or not. */
  public static Table reals(double[]... rows) {
    return Table.of(Schema.real(rows[0].length), rows);
  }

  public static Table column(double... values) {
    return reals(
        Arrays.stream(values).mapToObj(value -> new double[] {value}).toArray(double[][]::new));
  }

  /** Two clusters, the second tilted, inside the square from 100 to 108. */
  public static Table clusters(int count, long seed) {
    Random random = new Random(seed);
    double[][] rows = new double[count][];
    for (int r = 0; r < count; r++) {
      double a = random.nextGaussian();
      double b = random.nextGaussian();
      double[] row =
          r % 3 == 0
              ? new double[] {2 + a / 2, 5.5 + b * 0.7}
              : new double[] {5 + a, 3 + 0.6 * a + 0.7 * b};
      rows[r] = Arrays.stream(row).map(x -> 100 + Math.max(0.05, Math.min(7.95, x))).toArray();
    }
    return reals(rows);
  }

  /** A label, a count that follows it, and a real that follows the count. */
  public static Table mixed(int count, long seed) {
    Random random = new Random(seed);
    double[][] rows = new double[count][];
    for (int r = 0; r < count; r++) {
      int label = random.nextInt(3);
      int n = label + random.nextInt(3);
      rows[r] = new double[] {label, n, 10 * n + 8 * random.nextGaussian()};
    }
    return Table.of(
        Schema.of(
            Column.categorical("size", List.of("S", "M", "L")),
            Column.integer("n"),
            Column.real("price")),
        rows);
  }

  /** The same rows, with this share of their cells blank. */
  public static Table blanked(Table rows, double share, long seed) {
    Random random = new Random(seed);
    return Table.of(
        rows.schema(),
        IntStream.range(0, rows.rows())
            .mapToObj(
                r ->
                    Arrays.stream(rows.row(r))
                        .map(x -> random.nextDouble() < share ? NaN : x)
                        .toArray())
            .toArray(double[][]::new));
  }
}
