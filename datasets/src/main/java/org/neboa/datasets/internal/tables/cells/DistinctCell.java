package org.neboa.datasets.internal.tables.cells;

/** One of a column's different cells, with the first line that has it. */
public final class DistinctCell {
  public final String text;
  public final ParsedNumber number;
  public final StoredType type;
  public final long line;
  public final Form form;

  /** A currency or percent sign in its text, or a currency in its format; or the empty string. */
  public final String unit;

  /** Whether it also stands for the other cells of its form that a sample leaves out. */
  public final boolean isExample;

  /** What {@link TextColumn#indexAt} gives for its rows. */
  public final int index;

  final long digits;
  boolean isBlank;
  boolean isBlankCode;
  int count;

  DistinctCell(Form form, long digits, long line, int index, boolean isExample) {
    this.index = index;
    this.form = form;
    this.digits = digits;
    this.line = line;
    this.isExample = isExample;
    this.text = form.text(digits);
    this.type = form.type;
    this.number = form.parsed(digits);
    this.isBlank = !form.hasDigits() && Cells.isBlank(text);
    this.unit = form.currency.isEmpty() ? number.unit() : form.currency;
  }

  public boolean isBlank() {
    return isBlank;
  }

  /** Whether it is blank by {@link TextColumn#takeAsBlanks}. */
  public boolean isBlankCode() {
    return isBlankCode;
  }

  public boolean isNumber() {
    return number.isNumber();
  }

  /** How many rows it stands for. */
  public int count() {
    return count;
  }

  public String label() {
    return Cells.toLabel(text);
  }
}
