package org.neboa.domain.nn;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.Parameter;

/**
 * A table as its network sees it. The network's inputs are the features of every cell, with zeros
 * for an unknown one, and its outputs are the parameters of every cell's distribution. Both come
 * group by group. In a fixed order, a column's index is its position in that order.
 */
public record Columns(List<ColumnGroup> groups) {
  public Columns {
    groups = List.copyOf(groups);
  }

  public int count() {
    return groups.stream().mapToInt(ColumnGroup::size).sum();
  }

  public int inputs() {
    return groups.stream().mapToInt(ColumnGroup::inputs).sum();
  }

  public int outputs() {
    return groups.stream().mapToInt(ColumnGroup::outputs).sum();
  }

  /** For a {@link MaskedLinear} that reads the inputs. */
  public int[] inputDegrees() {
    return columnOfEach(ColumnGroup::inputs).map(column -> column + 1).toArray();
  }

  /** For a {@link MaskedLinear} that gives the outputs. */
  public int[] outputDegrees() {
    return columnOfEach(ColumnGroup::outputs).toArray();
  }

  /**
   * A last layer, which starts with small weights and with biases that fit each column by itself.
   */
  public Linear outputLayer(String name, int inputs) {
    Parameter.Start marginals =
        (train, randomness) ->
            groups.stream()
                .flatMapToDouble(
                    group -> Arrays.stream(group.marginals().values(train, randomness)))
                .toArray();
    Parameter W = Parameter.normal(name + "_W", 0.01, inputs, outputs());
    return new Linear(W, new Parameter(name + "_b", Shape.of(outputs()), marginals));
  }

  private IntStream columnOfEach(ToIntFunction<ColumnGroup> units) {
    return groups.stream()
        .flatMapToInt(
            group ->
                IntStream.range(0, units.applyAsInt(group))
                    .map(unit -> group.columns().get(unit % group.size())));
  }
}
