package org.neboa.domain.internal.frameworks.neural;

import static org.neboa.api.tensor.DType.FLOAT64;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.Parameter;
import org.neboa.domain.internal.codecs.Scales;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.nn.Cells;
import org.neboa.domain.nn.ColumnDistribution;
import org.neboa.domain.nn.ColumnGroup;
import org.neboa.domain.nn.Columns;

/** How cells become a network's inputs, and its outputs become the cells' distributions. */
public final class ColumnEncoding {
  /** An integer column's extreme value is taken for a bound if this many subjects have it. */
  private static final int HITS_FOR_A_BOUND = 5;

  private static final double UNBOUNDED = 1e300;

  /** Something computed for a group's cells from their parameters {@code out[P,N]}. */
  interface CellFunction {
    Tensor apply(ColumnDistribution distribution, Tensor out, Cells cells);
  }

  final Scales scales;
  final Named<Array> constants;
  private final Columns columns;

  /** The snapshot's {@link #constants} are for the columns of {@code schema}, in its order. */
  public ColumnEncoding(
      Snapshot snapshot, Schema schema, Function<Column, ColumnDistribution> distributions) {
    Shape shape = Shape.of(schema.width());
    this.scales = Scales.restore(snapshot);
    Named<Shape> bounds = Named.of("low", shape).with("high", shape);
    this.constants = scales.toArrays().with(bounds.mapNamed(snapshot::array));
    Map<String, List<Integer>> byName = new TreeMap<>();
    for (int i = 0; i < schema.width(); i++) {
      Column column = schema.columns().get(i);
      String name = column.hasStates() ? "states" + column.states() : column.type().toString();
      byName.computeIfAbsent(name, first -> new ArrayList<>()).add(i);
    }
    List<ColumnGroup> groups = new ArrayList<>();
    byName.forEach(
        (name, members) -> {
          ColumnDistribution shared = distributions.apply(schema.columns().get(members.get(0)));
          Parameter.Start start = (train, randomness) -> marginals(shared, members, train);
          groups.add(new ColumnGroup(name, shared, members, start));
        });
    this.columns = new Columns(groups);
  }

  /** Each column's centre, scale and bounds. */
  public static Named<Array> constants(Table rows, Scales scales) {
    double[] low = Vectors.of(rows.width(), i -> bound(rows, i, -1) - scales.centre(i));
    double[] high = Vectors.of(rows.width(), i -> bound(rows, i, 1) - scales.centre(i));
    return scales.toArrays().with("low", Array.vector(low)).with("high", Array.vector(high));
  }

  public Columns columns() {
    return columns;
  }

  /** As float64 {@code [n,2D]}: the centred cells, with 0 for a blank, and then 1 if known. */
  Array encode(Table rows, int[] indices) {
    int width = rows.width();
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

  static Tensor known(Tensor rows, DType type) {
    return rows.slice(1, rows.extent(1) / 2, rows.extent(1)).cast(type);
  }

  /** The network's inputs, which are zeros for the cells where {@code observed[n,D]} is 0. */
  Tensor inputs(Tensor rows, Tensor observed) {
    List<Tensor> parts = new ArrayList<>();
    for (ColumnGroup group : columns.groups()) {
      Tensor features = group.distribution().features(cells(group, rows), observed.type());
      parts.add(features.times(entries(group, observed)).reshape(group.inputs(), rows.extent(0)));
    }
    return Tensor.concat(0, parts).transpose();
  }

  /** A function's value for every cell, as {@code [n,D]}, given the network's outputs. */
  Tensor perCell(Tensor outputs, Tensor rows, CellFunction function) {
    int n = rows.extent(0);
    Tensor byOutput = outputs.transpose();
    List<Tensor> parts = new ArrayList<>();
    List<Integer> grouped = new ArrayList<>();
    int first = 0;
    for (ColumnGroup group : columns.groups()) {
      ColumnDistribution distribution = group.distribution();
      Tensor own = byOutput.slice(0, first, first + group.outputs());
      Tensor out = own.reshape(distribution.outputs(), group.size() * n);
      parts.add(function.apply(distribution, out, cells(group, rows)).reshape(group.size(), n));
      grouped.addAll(group.columns());
      first += group.outputs();
    }
    Tensor all = Tensor.concat(0, parts);
    Tensor places = Tensor.constant(Array.indices(Ints.toArray(grouped)));
    return (parts.size() == 1 ? all : all.scatterAdd(places, grouped.size())).transpose();
  }

  /** The cells {@code x[n]} of one column, whose index in the group is {@code member[1]}. */
  Cells cells(ColumnGroup group, Tensor x, Tensor member) {
    return cells(group, x, each -> each.gather(member));
  }

  /** A group's cells in encoded rows, column after column. */
  private Cells cells(ColumnGroup group, Tensor rows) {
    Shape all = Shape.of(group.size(), rows.extent(0));
    Tensor x = entries(group, rows.slice(1, 0, rows.extent(1) / 2));
    return cells(
        group, x, own -> own.reshape(group.size(), 1).broadcastTo(all).reshape(all.size()));
  }

  private Cells cells(ColumnGroup group, Tensor x, UnaryOperator<Tensor> columnsToCells) {
    UnaryOperator<Array> ofGroup =
        all -> Array.vector(group.columns().stream().mapToDouble(all::get).toArray());
    Named<Tensor> own = constants.map(ofGroup).map(Tensor::constant).map(columnsToCells);
    return new Cells(x, own.get("scale"), own.get("low"), own.get("high"));
  }

  /** A group's entries in a matrix {@code [n,D]}, column after column. */
  private static Tensor entries(ColumnGroup group, Tensor matrix) {
    Tensor indices = Tensor.constant(Array.indices(Ints.toArray(group.columns())));
    return matrix.transpose().gather(indices).reshape(group.size() * matrix.extent(0));
  }

  private double[] marginals(ColumnDistribution shared, List<Integer> members, Table train) {
    List<double[]> each = new ArrayList<>();
    for (int i : members) {
      DoubleStream z = train.known(i).map(x -> (x - scales.centre(i)) / scales.scale(i));
      each.add(shared.start(z.sorted().toArray()));
    }
    return Vectors.matrix(shared.outputs(), each.size(), (k, i) -> each.get(i)[k]).toDoubles();
  }

  /** A column's lower bound for the sign -1, and its upper bound for 1. Counts are bounded by 0. */
  private static double bound(Table train, int column, int sign) {
    if (train.schema().columns().get(column).type() != Column.Type.INTEGER) {
      return sign * UNBOUNDED;
    }
    double extreme = sign * train.known(column).map(x -> sign * x).max().orElse(0);
    IntUnaryOperator hit = row -> train.get(row, column) == extreme ? 0 : -1;
    boolean isBound = Subjects.share(train, 1, hit, HITS_FOR_A_BOUND)[0];
    return isBound ? extreme : sign < 0 && extreme >= 0 ? 0 : sign * UNBOUNDED;
  }
}
