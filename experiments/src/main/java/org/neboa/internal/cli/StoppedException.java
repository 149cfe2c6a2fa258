package org.neboa.internal.cli;

/** Ends a command that was stopped by Ctrl-C and has saved its work so far. */
final class StoppedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  StoppedException(String message) {
    super(message);
  }
}
