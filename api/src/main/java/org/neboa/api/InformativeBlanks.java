package org.neboa.api;

/**
 * A model that has learned where blanks fall. Its samples have blanks, and a row's score is that of
 * its known cells given which cells are blank.
 */
public interface InformativeBlanks extends Model {
  /** Whether the training rows had blanks in this column. A blank in any other is summed out. */
  boolean expectsBlanks(int column);
}
