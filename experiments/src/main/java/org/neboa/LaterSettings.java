package org.neboa;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.neboa.api.Family;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;

/**
 * The settings that were added after the first release. That release refuses a setting that it does
 * not know, so a model is saved without these while they have their defaults.
 */
final class LaterSettings {
  private static final Set<String> NAMES = Set.of("warm-up", "clip-norm");

  private LaterSettings() {}

  static Snapshot withoutDefaults(Snapshot snapshot, List<Family> families) {
    Map<String, String> settings = new LinkedHashMap<>(snapshot.settings().asMap());
    families.stream()
        .filter(family -> family.name().equals(snapshot.family()))
        .map(family -> Settings.defaults().validated(family.settings()).asMap())
        .forEach(defaults -> NAMES.forEach(name -> settings.remove(name, defaults.get(name))));
    return new Snapshot(
        snapshot.family(),
        Settings.of(settings),
        snapshot.schema(),
        snapshot.arrays(),
        snapshot.children().stream().map(child -> withoutDefaults(child, families)).toList());
  }
}
