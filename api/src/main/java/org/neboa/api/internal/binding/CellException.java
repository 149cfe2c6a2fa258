package org.neboa.api.internal.binding;

import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** An error in one cell. A caller who knows the table's file can turn the row into a line. */
public final class CellException extends InputException {
  private static final long serialVersionUID = 1;

  private final long row;
  private final String column;
  private final String problem;

  /** Names a row, counted from 0, and a column. */
  public CellException(long row, String column, String problem) {
    super("row " + (row + 1) + ", column " + Messages.quoted(column) + ": " + problem);
    this.row = row;
    this.column = column;
    this.problem = problem;
  }

  public int row() {
    return Math.toIntExact(row);
  }

  public String column() {
    return column;
  }

  public String problem() {
    return problem;
  }
}
