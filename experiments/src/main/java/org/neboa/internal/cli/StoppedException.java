package org.neboa.internal.cli;

/** A command that did what it could after Ctrl-C. */
final class StoppedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  StoppedException(String message) {
    super(message);
  }
}
