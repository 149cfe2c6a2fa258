package org.neboa.api;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * How a model was fitted.
 *
 * @param dataSha256 a checksum of the training cells, whatever file they came from
 * @param versions of neboa, Java and the backend's library
 */
public record Provenance(
    long seed,
    String backend,
    String device,
    String precision,
    int trainingRows,
    String dataSha256,
    Map<String, String> versions) {
  public Provenance {
    versions = Collections.unmodifiableMap(new TreeMap<>(versions));
  }
}
