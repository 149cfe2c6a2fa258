package org.neboa.domain.internal.frameworks.tabular.rules;

import java.util.List;
import org.neboa.api.InputException;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.frameworks.tabular.columns.Offset;

/** Something that holds between a few columns in the rows in which they are all known. */
public sealed interface Rule permits Codes, Determination, Equation, Inequality {
  /** How format 2 held an exact sum. */
  int KIND_OF_SUM = 2;

  List<Integer> columns();

  /** What one of its columns may be, given the row's other cells. Blanks are NaN. */
  Allowed allowed(int column, double[] row);

  /** False if one of its cells is blank. */
  boolean isBrokenBy(double[] row);

  /** Samples obey every rule, but only a firm one lowers the score of a row that breaks it. */
  boolean isFirm();

  /** The rule in words. */
  String spelled(List<String> names);

  /** Writes the rule after a number for its kind. */
  void write(Packed.Writer out);

  static Rule read(Packed.Reader in) {
    double[] head = in.next();
    return switch ((int) head[0]) {
      case Determination.KIND_OF_CELL ->
          Determination.read(Formula.cell((int) head[1]), (int) head[2], in);
      case Determination.KIND -> Determination.read(Formula.read(in), (int) head[1], in);
      case Inequality.KIND_OF_CELLS ->
          new Inequality(
              Formula.cell((int) head[1]), Formula.cell((int) head[2]), head[3] == 1, true);
      case Inequality.KIND ->
          new Inequality(Formula.read(in), Formula.read(in), head[1] == 1, head[2] == 1);
      case Codes.KIND -> new Codes((int) head[1], in.next());
      case KIND_OF_SUM -> Equation.ofSum((int) head[1], Offset.read(in));
      case Equation.KIND -> Equation.read(head, in);
      default -> throw new InputException("the model has a rule of an unknown kind; upgrade neboa");
    };
  }
}
