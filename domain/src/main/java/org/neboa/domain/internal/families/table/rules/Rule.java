package org.neboa.domain.internal.families.table.rules;

import java.util.List;
import org.neboa.api.InputException;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.Offset;
import org.neboa.domain.internal.families.table.columns.Packed;

/** Something that holds between a few columns in every training row in which they are all known. */
public sealed interface Rule permits Determination, Inequality, Sum {
  List<Integer> columns();

  /** What one of its columns may be, given the row's other cells. Blanks are NaN. */
  Allowed allowed(int column, double[] row);

  /** The rule in words. */
  String spelled(List<String> names);

  /** Writes the rule after a number for its kind. */
  void write(Packed.Writer out);

  static Rule read(Packed.Reader in) {
    double[] head = in.next();
    return switch ((int) head[0]) {
      case Determination.KIND ->
          new Determination((int) head[1], (int) head[2], in.next(), in.next());
      case Inequality.KIND -> new Inequality((int) head[1], (int) head[2], head[3] == 1);
      case Sum.KIND -> new Sum((int) head[1], Offset.read(in));
      default -> throw new InputException("the model has a rule of an unknown kind; upgrade neboa");
    };
  }
}
