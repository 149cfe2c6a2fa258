package org.neboa.internal.cli;

/**
 * Ends a run with the status 3, for a check that the user asked to fail. Its findings are printed
 * already.
 */
final class CheckFailed extends RuntimeException {
  private static final long serialVersionUID = 1;
}
