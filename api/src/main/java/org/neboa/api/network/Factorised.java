package org.neboa.api.network;

import org.neboa.api.Model;

/** A model that is a discrete network, so it can be queried and written to a network file. */
public interface Factorised extends Model {
  Network network();
}
