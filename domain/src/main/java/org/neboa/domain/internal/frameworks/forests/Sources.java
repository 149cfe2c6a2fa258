package org.neboa.domain.internal.frameworks.forests;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Partition;
import org.neboa.domain.internal.frameworks.tabular.columns.Rounding;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.trees.Bins;

/**
 * What trees read of a table: each variable's bin and, for a column with an offset, the bin of its
 * whole cell too.
 */
public final class Sources {
  public final TableCodec codec;
  public final List<Partition> partitions;

  /** How many rows the trees learned from, which sets the bins. */
  final int learned;

  /** Each source's column. */
  private final int[] columns;

  public Sources(TableCodec codec, int rows) {
    List<ColumnCodec> wholes =
        codec.columns.stream().filter(each -> each.alone().isPresent()).toList();
    this.codec = codec;
    this.learned = rows;
    this.partitions =
        Stream.concat(
                codec.variables.stream(), wholes.stream().flatMap(each -> each.alone().stream()))
            .map(variable -> variable.partition(rows))
            .toList();
    this.columns =
        Stream.concat(
                codec.columns.stream().flatMap(each -> each.fields().stream().map(field -> each)),
                wholes.stream())
            .mapToInt(each -> each.column())
            .toArray();
  }

  ColumnCodec columnOf(int source) {
    return codec.columns.get(columns[source]);
  }

  /** A column's variables, and then its whole cell. */
  public IntStream of(int column) {
    return IntStream.range(0, columns.length).filter(source -> columns[source] == column);
  }

  /** A batch of extended rows, of which nothing has been observed yet. */
  public Cells start(double[][] rows) {
    return new Cells(rows);
  }

  /** The same with every known cell observed. */
  public Cells observed(double[][] rows) {
    Cells cells = new Cells(rows);
    codec.observe(rows, cells::observe);
    return cells;
  }

  /** A bin's feature for the trees, in which 0 is a blank. */
  static byte[] feature(Partition partition, int[] bins) {
    byte[] feature = new byte[bins.length];
    double scale = Math.min(1, (double) Bins.MOST / partition.count());
    for (int r = 0; r < bins.length; r++) {
      feature[r] = (byte) (bins[r] < 0 ? 0 : 1 + (int) (bins[r] * scale));
    }
    return feature;
  }

  /** The sources in a batch of rows. */
  public final class Cells {
    final double[][] rows;
    final int count;

    /** Each variable's value in each row, or NaN. */
    final double[][] values;

    private final int[] @Nullable [] bins = new int[columns.length][];
    private final byte[] @Nullable [] features = new byte[columns.length][];

    private Cells(double[][] rows) {
      this.rows = rows;
      this.count = rows.length;
      this.values = new double[codec.variables.size()][];
      Arrays.setAll(values, variable -> Vectors.filled(count, Double.NaN));
    }

    /** Gives a variable's value in each row, or NaN where it stays as it was. */
    public void observe(int variable, double[] known) {
      for (int r = 0; r < count; r++) {
        values[variable][r] = Double.isNaN(known[r]) ? values[variable][r] : known[r];
      }
      bins[variable] = null;
      features[variable] = null;
    }

    public double[] row(int index) {
      return rows[index];
    }

    Partition partition(int source) {
      return partitions.get(source);
    }

    /** -1 where the source is unknown. */
    synchronized int[] bins(int source) {
      int[] own = bins[source];
      if (own == null) {
        double[] cells =
            source < values.length ? values[source] : indices(source, row -> row[columns[source]]);
        own = partition(source).binsOf(cells);
        bins[source] = own;
      }
      return own;
    }

    synchronized byte[] feature(int source) {
      byte[] own = features[source];
      if (own == null) {
        own = Sources.feature(partition(source), bins(source));
        features[source] = own;
      }
      return own;
    }

    /** The feature that a source would have if each row's cell were some number. */
    byte[] featureOf(int source, ToDoubleFunction<double[]> cell) {
      return Sources.feature(partition(source), partition(source).binsOf(indices(source, cell)));
    }

    /** The rows in which a variable is neither given nor known to be blank. */
    int[] missing(int variable) {
      int indicator = codec.indicator(columns[variable]);
      double[] own = values[variable];
      return Vectors.where(
          count, r -> Double.isNaN(own[r]) && (indicator < 0 || rows[r][indicator] != 1));
    }

    private double[] indices(int source, ToDoubleFunction<double[]> cell) {
      Rounding rounding = columnOf(source).rounding();
      return Vectors.of(count, r -> rounding.index(cell.applyAsDouble(rows[r])));
    }
  }
}
