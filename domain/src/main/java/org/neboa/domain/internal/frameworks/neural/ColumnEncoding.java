package org.neboa.domain.internal.frameworks.neural;

import static org.neboa.api.tensor.DType.FLOAT64;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.distributions.Categorical;
import org.neboa.domain.internal.distributions.NormalMixture;
import org.neboa.domain.internal.distributions.RoundedLogisticMixture;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.Group;

/** A table's columns, grouped by their heads, and how their cells enter a tensor. */
public final class ColumnEncoding {
  public static final Setting<Integer> COMPONENTS =
      Setting.integer("components", 1, 1000, "components in the mixture for each number");
  public static final Setting<Double> MIN_SCALE = Scales.MIN_SCALE.byDefault(0.01);

  /** An extreme that the training rows reach this often is taken for the end of the range. */
  private static final int HITS_FOR_A_BOUND = 5;

  private static final double UNBOUNDED = 1e300;

  private final Schema schema;
  private final Scales scales;
  private final Named<Array> bounds;
  private final List<Group> groups = new ArrayList<>();

  private ColumnEncoding(Schema schema, Settings settings, Scales scales, Named<Array> bounds) {
    this.schema = schema;
    this.scales = scales;
    this.bounds = bounds;
    Map<String, List<Integer>> byHead =
        IntStream.range(0, schema.width())
            .boxed()
            .collect(
                Collectors.groupingBy(
                    i -> headName(schema.columns().get(i)), TreeMap::new, Collectors.toList()));
    byHead.forEach(
        (name, members) ->
            groups.add(
                new Group(
                    name,
                    head(schema.columns().get(members.get(0)), settings),
                    members.stream().mapToInt(i -> i).toArray(),
                    toArrays())));
  }

  public static ColumnEncoding of(Table train, Settings settings) {
    Scales scales = Scales.of(train);
    IntFunction<Array> bound =
        sign ->
            Array.vector(
                IntStream.range(0, train.width())
                    .mapToDouble(i -> bound(train, i, sign) - scales.centre(i))
                    .toArray());
    return new ColumnEncoding(
        train.schema(),
        settings,
        scales,
        Named.of("low", bound.apply(-1)).with("high", bound.apply(1)));
  }

  /** The layout of a snapshot whose arrays are for the columns of {@code schema}, in its order. */
  public static ColumnEncoding restore(Snapshot snapshot, Schema schema) {
    Shape shape = Shape.of(schema.width());
    return new ColumnEncoding(
        schema,
        snapshot.settings(),
        Scales.restore(snapshot),
        Named.of("low", snapshot.array("low", shape)).with("high", snapshot.array("high", shape)));
  }

  /** More rows can shape more components. */
  public static int usualComponents(Table train) {
    return Math.max(1, Math.min(10, (int) Math.sqrt(train.rows() / 16.0)));
  }

  public Named<Array> toArrays() {
    return scales.toArrays().with(bounds);
  }

  public List<Group> groups() {
    return groups;
  }

  /** A group's output biases, which start at each column's own distribution. */
  public Parameter biases(String name, Group group) {
    int outputs = group.head().outputs();
    return new Parameter(
        name,
        Shape.of(outputs * group.size()),
        (train, randomness) -> {
          double[] biases = new double[outputs * group.size()];
          for (int member = 0; member < group.size(); member++) {
            int column = group.column(member);
            double[] own =
                group
                    .head()
                    .start(
                        train
                            .known(column)
                            .map(x -> (x - scales.centre(column)) / scales.scale(column))
                            .sorted()
                            .toArray());
            for (int output = 0; output < outputs; output++) {
              biases[output * group.size() + member] = own[output];
            }
          }
          return biases;
        });
  }

  /**
   * Rows as float64 {@code [n,2D]}: the centred cells, with 0 for a blank, and then 1 for each
   * known.
   */
  public Array encode(Table rows, int[] indices) {
    int width = schema.width();
    double[] values = new double[Shape.of(indices.length, 2 * width).size()];
    for (int r = 0; r < indices.length; r++) {
      for (int column = 0; column < width; column++) {
        double value = rows.get(indices[r], column);
        if (!Double.isNaN(value)) {
          values[2 * r * width + column] = scales.centred(value, column, FLOAT64);
          values[(2 * r + 1) * width + column] = 1;
        }
      }
    }
    return Array.of(Shape.of(indices.length, 2 * width), values);
  }

  /** The cells of encoded rows, as {@code [D,n]}. */
  public static Tensor values(Tensor rows) {
    return rows.slice(1, 0, rows.extent(1) / 2).transpose();
  }

  /** 1 for each known cell of encoded rows, as {@code [n,D]}. */
  public static Tensor known(Tensor rows) {
    return rows.slice(1, rows.extent(1) / 2, rows.extent(1));
  }

  int width() {
    return schema.width();
  }

  double decode(double x, int column) {
    return x + scales.centre(column);
  }

  private static String headName(Column column) {
    return column.hasStates() ? "states" + column.states() : column.type().toString();
  }

  private static ColumnDistribution head(Column column, Settings settings) {
    return switch (column.type()) {
      case BINARY, CATEGORICAL -> new Categorical(column.states());
      case INTEGER -> new RoundedLogisticMixture(settings.get(COMPONENTS));
      case REAL -> new NormalMixture(settings.get(COMPONENTS), settings.get(MIN_SCALE));
    };
  }

  /** The low end of a column for the sign -1, and the high end for 1. Counts end at 0. */
  private static double bound(Table train, int column, int sign) {
    if (train.schema().columns().get(column).type() != Column.Type.INTEGER) {
      return sign * UNBOUNDED;
    }
    double extreme = sign * train.known(column).map(x -> sign * x).max().orElse(0);
    if (train.known(column).filter(x -> x == extreme).count() >= HITS_FOR_A_BOUND) {
      return extreme;
    }
    return sign < 0 && extreme >= 0 ? 0 : sign * UNBOUNDED;
  }
}
