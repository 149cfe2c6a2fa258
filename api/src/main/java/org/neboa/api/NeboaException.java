package org.neboa.api;

/** A failure whose message is written for the user. */
public class NeboaException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NeboaException(String message) {
    super(message);
  }

  public NeboaException(String message, Throwable cause) {
    super(message, cause);
  }
}
