package org.neboa.api;

import java.util.List;

/** A model that can say what it found out about its training rows. */
public interface Findings extends Model {
  /** One line for each column or rule. */
  List<String> findings();

  /** The rules alone, such as {@code total = net + tax}. Its samples obey them all. */
  List<String> rules();
}
