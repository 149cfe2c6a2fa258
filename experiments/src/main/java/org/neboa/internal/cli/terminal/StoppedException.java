package org.neboa.internal.cli.terminal;

/** Ends a command that was stopped by Ctrl-C and has saved its work so far. */
public final class StoppedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StoppedException(String message) {
    super(message);
  }
}
