package org.neboa.domain.internal.rows;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.neboa.api.NeboaException;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Shape;
import org.neboa.api.tensor.Tensor;

/** Checks the shape of a family's tensor, since broadcasting would hide a mistake. */
public final class ShapeCheck {
  private ShapeCheck() {}

  /**
   * The tensor in the expected shape, whose first axis is the rows. Two other shapes are not
   * ambiguous and are accepted: {@code [n,1]} for {@code [n]}, and any that broadcasts, if the
   * tensor does not depend on the {@code inputs}.
   */
  public static Tensor require(String what, Tensor given, Shape expected, List<Tensor> inputs) {
    Shape shape = given.shape();
    if (shape.equals(expected)
        || (expected.rank() == 1 && shape.equals(Shape.of(expected.size(), 1)))) {
      return given.reshape(expected);
    }
    IntPredicate fits =
        axis -> shape.extent(axis) == 1 || shape.extent(axis) == expected.extent(axis);
    boolean broadcasts =
        shape.rank() <= expected.rank() && IntStream.range(-shape.rank(), 0).allMatch(fits);
    if (broadcasts
        && Tensor.ancestry(List.of(given), each -> each.origin().operands()).stream()
            .noneMatch(inputs::contains)) {
      return given.broadcastTo(expected);
    }
    throw new NeboaException(
        "the family's %s gave the shape %s for %s, but must give %s"
            .formatted(what, shape, Messages.count(expected.extent(0), "row"), expected));
  }

  /** For a tensor with an entry for each cell of the rows. */
  public static Tensor perCell(String what, Tensor given, Tensor rows) {
    return require(what, given, rows.shape(), List.of(rows));
  }

  /** For a tensor with an entry for each row. */
  public static Tensor perRow(String what, Tensor given, Tensor rows) {
    return require(what, given, Shape.of(rows.extent(0)), List.of(rows));
  }
}
