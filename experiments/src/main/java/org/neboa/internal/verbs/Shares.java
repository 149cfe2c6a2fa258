package org.neboa.internal.verbs;

import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** Checks the options that are probabilities. */
final class Shares {
  private Shares() {}

  static double require(double value, String what) {
    if (!(value > 0 && value < 1)) {
      throw new InputException(what + " must lie between 0 and 1, not " + Messages.number(value));
    }
    return value;
  }
}
