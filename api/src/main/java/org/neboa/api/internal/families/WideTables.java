package org.neboa.api.internal.families;

import org.neboa.api.Column;
import org.neboa.api.Schema;

/** Tells tables such as pictures from those that the family {@code table} is meant for. */
public final class WideTables {
  private static final int MOST_BITS = 100;

  private WideTables() {}

  public static boolean isWideAndBinary(Schema schema) {
    return schema.width() > MOST_BITS && schema.allAre(Column.Type.BINARY);
  }
}
