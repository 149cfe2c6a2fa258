package org.neboa.internal.cli.terminal;

/** A command that did what it could after Ctrl-C. */
public final class StoppedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StoppedException(String message) {
    super(message);
  }
}
