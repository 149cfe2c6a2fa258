package org.neboa.api;

/** Bad data, settings or usage. The message names the cause, its place and the way out. */
public class InputException extends NeboaException {
  private static final long serialVersionUID = 1;

  public InputException(String message) {
    super(message);
  }

  public InputException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The same error, with its file or other location put before the message. */
  public InputException at(Object place) {
    return new InputException(place + ": " + getMessage(), this);
  }
}
