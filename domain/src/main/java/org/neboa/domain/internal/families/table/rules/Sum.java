package org.neboa.domain.internal.families.table.rules;

import java.util.List;
import java.util.stream.Stream;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.Offset;
import org.neboa.domain.internal.families.table.columns.Packed;

/** One column is exactly a signed sum of others. */
record Sum(int total, Offset parts) implements Rule {
  static final int KIND = 2;

  @Override
  public List<Integer> columns() {
    return Stream.concat(parts.columns().stream(), Stream.of(total)).toList();
  }

  @Override
  public Allowed allowed(int column, double[] row) {
    return Allowed.only(
        column == total
            ? parts.sum(row)
            : parts.sign(column) * (row[total] - parts.sumWithout(column, row)));
  }

  @Override
  public String spelled(List<String> names) {
    return names.get(total) + " = " + parts.spelled(names);
  }

  @Override
  public void write(Packed.Writer out) {
    parts.write(out.add(KIND, total));
  }
}
