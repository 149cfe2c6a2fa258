package org.neboa.datasets.internal.tables.columns;

import java.math.BigDecimal;
import java.math.MathContext;
import org.neboa.api.Spelling.Marks;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.StoredType;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Text holds 6% as 6, and a workbook as 0.06. A later file is read on the scale of its model. */
public enum Percentages {
  AS_WRITTEN(0),
  /** A workbook's 0.06, for a model that has 6. */
  TO_POINTS(2),
  /** The text 6%, for a model that has 0.06. */
  TO_FRACTIONS(-2);

  /** The digits after these are the rounding error of a division by 100. */
  private static final MathContext DIGITS = new MathContext(15);

  private final int places;

  Percentages(int places) {
    this.places = places;
  }

  static Percentages of(TextColumn text, String unit, Marks model) {
    if (unit.equals("%")) {
      return model.fractions() ? TO_FRACTIONS : AS_WRITTEN;
    }
    return model.unit().equals("%") && areStored(text) ? TO_POINTS : AS_WRITTEN;
  }

  static boolean areStored(TextColumn text) {
    return text.any(cell -> cell.type == StoredType.PERCENT);
  }

  /** The model's number for the file's. */
  double read(double written) {
    return this == AS_WRITTEN ? written : moved(written, places);
  }

  /** The model's number as a cell of the file, whose scale is not the model's. */
  public Cell cell(double value, char decimal) {
    if (Double.isNaN(value)) {
      return Cell.BLANK;
    }
    double points = this == TO_POINTS ? value : moved(value, 2);
    String text =
        BigDecimal.valueOf(points).stripTrailingZeros().toPlainString().replace('.', decimal) + "%";
    return new Cell(StoredType.PERCENT, Cell.real(moved(points, -2)).plain(), text);
  }

  private static double moved(double value, int places) {
    return BigDecimal.valueOf(value).round(DIGITS).movePointRight(places).doubleValue();
  }
}
