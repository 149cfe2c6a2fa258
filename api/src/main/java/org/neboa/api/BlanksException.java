package org.neboa.api;

import java.util.OptionalInt;
import org.neboa.api.internal.Messages;

/** A model cannot do what was asked with this pattern of blank cells. */
public final class BlanksException extends InputException {
  private static final long serialVersionUID = 1;

  /** What can be asked of rows with blanks. */
  public enum Task {
    FIT,
    SCORE,
    FILL
  }

  private final Task task;

  /** Names a blank cell, by its row from 0 and its column, and the model's limit on blanks. */
  public BlanksException(Task task, int row, Column column, String limit) {
    this(
        task,
        "row %s is blank in column %s, but %s"
            .formatted(row + 1, Messages.quoted(column.name()), limit));
  }

  private BlanksException(Task task, String message) {
    super(message);
    this.task = task;
  }

  @Override
  public BlanksException at(Object place) {
    return new BlanksException(task, place + ": " + getMessage());
  }

  /** Refuses a table that has any blank. */
  public static void refuseAny(Table rows, Task task, String limit) {
    OptionalInt row = rows.rowsWithBlanks().findFirst();
    if (row.isPresent()) {
      Column column = rows.schema().columns().get(rows.firstBlank(row.getAsInt()).orElseThrow());
      throw new BlanksException(task, row.getAsInt(), column, limit);
    }
  }

  /** Whether some work ends without this exception. */
  static boolean accepts(Runnable work) {
    try {
      work.run();
      return true;
    } catch (BlanksException refusal) {
      return false;
    }
  }

  public Task task() {
    return task;
  }
}
