package org.neboa.domain.internal.rows;

import org.neboa.api.InputException;

/** Turns down a user's input in one statement, where the message costs little to make. */
public final class Refuse {
  private Refuse() {}

  public static void when(boolean isWrong, String message) {
    if (isWrong) {
      throw new InputException(message);
    }
  }
}
