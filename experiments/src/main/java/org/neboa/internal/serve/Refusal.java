package org.neboa.internal.serve;

import org.neboa.api.InputException;

/** A request that is answered with an error's status. Other bad input gets 400. */
final class Refusal extends InputException {
  private static final long serialVersionUID = 1;

  final int status;

  Refusal(int status, String message) {
    super(message);
    this.status = status;
  }
}
