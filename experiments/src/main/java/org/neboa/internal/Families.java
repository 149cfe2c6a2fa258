package org.neboa.internal;

import java.util.Comparator;
import java.util.List;
import java.util.ServiceLoader;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.internal.Spelling;

/** The model families on the class path. */
public record Families(List<Family> all) {
  public static Families installed() {
    return new Families(
        ServiceLoader.load(Family.class).stream()
            .map(ServiceLoader.Provider::get)
            .sorted(Comparator.comparing(Family::name))
            .toList());
  }

  public Family named(String name) {
    return all.stream()
        .filter(family -> family.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    Spelling.unknown(
                        "model family", name, all.stream().map(Family::name).toList())));
  }
}
