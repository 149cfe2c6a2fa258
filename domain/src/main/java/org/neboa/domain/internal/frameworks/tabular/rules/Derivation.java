package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.List;
import java.util.stream.Stream;
import org.neboa.domain.internal.frameworks.tabular.columns.Offset;

/** How one column follows from others. At most one of the two ways is used. */
public record Derivation(Offset offset, List<Equation> equations) {
  public static final Derivation NONE = new Derivation(Offset.NONE, List.of());

  /** The columns that must come before it. */
  public List<Integer> terms() {
    Stream<Integer> read = equations.stream().flatMap(each -> each.formula().columns().stream());
    return Stream.concat(offset.columns().stream(), read).distinct().toList();
  }
}
