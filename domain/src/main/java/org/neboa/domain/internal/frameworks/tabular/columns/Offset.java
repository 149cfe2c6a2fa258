package org.neboa.domain.internal.frameworks.tabular.columns;

import com.google.common.primitives.Doubles;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.domain.internal.codecs.Packed;

/**
 * A signed sum of other columns, which is taken off a column before it is modelled: a total less
 * its parts, or an end less its start. The shift is a whole number of steps, so its log-Jacobian is
 * 0.
 */
public record Offset(List<Integer> added, List<Integer> subtracted) {
  public static final Offset NONE = new Offset(List.of(), List.of());

  public static Offset read(Packed.Reader in) {
    Function<double[], List<Integer>> indices =
        saved -> Arrays.stream(saved).mapToObj(i -> (int) i).toList();
    return new Offset(indices.apply(in.next()), indices.apply(in.next()));
  }

  public void write(Packed.Writer out) {
    out.add(Doubles.toArray(added)).add(Doubles.toArray(subtracted));
  }

  public List<Integer> columns() {
    return Stream.concat(added.stream(), subtracted.stream()).toList();
  }

  public Offset without(int column) {
    return new Offset(
        added.stream().filter(i -> i != column).toList(),
        subtracted.stream().filter(i -> i != column).toList());
  }

  /** 1, -1, or 0 for a column that is no part of it. */
  public int sign(int column) {
    return added.contains(column) ? 1 : subtracted.contains(column) ? -1 : 0;
  }

  /** The sum without one column's term; NaN if another of its cells is blank. */
  public double sumWithout(int column, double[] row) {
    double sum = 0;
    for (int k = 0; k < added.size(); k++) {
      sum += added.get(k) == column ? 0 : row[added.get(k)];
    }
    for (int k = 0; k < subtracted.size(); k++) {
      sum -= subtracted.get(k) == column ? 0 : row[subtracted.get(k)];
    }
    return sum;
  }

  public double sum(double[] row) {
    return sumWithout(-1, row);
  }

  /** For example, {@code fare + tip - discount}. */
  public String spelled(List<String> names) {
    return added.stream().map(names::get).collect(Collectors.joining(" + "))
        + subtracted.stream().map(i -> " - " + names.get(i)).collect(Collectors.joining());
  }
}
