package org.neboa;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.neboa.api.Family;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.domain.TrainingSettings;

/**
 * The settings that were added after the first release. That release refuses a setting that it does
 * not know, so a model is saved without these while they are off.
 */
final class LaterSettings {
  private static final List<Setting<?>> ADDED =
      List.of(TrainingSettings.WARM_UP, TrainingSettings.CLIP_NORM);

  private static final Set<String> OFF = Set.of("0", Setting.AUTO);

  private LaterSettings() {}

  static Snapshot withoutUnused(Snapshot snapshot, List<Family> families) {
    if (snapshot.schema().keepsSpelling()) {
      return snapshot; // Its format is too new for that release in any case.
    }
    Map<String, String> settings = new LinkedHashMap<>(snapshot.settings().asMap());
    families.stream()
        .filter(family -> family.name().equals(snapshot.family()))
        .flatMap(family -> family.settings().stream())
        .filter(ADDED::contains)
        .forEach(setting -> OFF.forEach(off -> settings.remove(setting.name(), off)));
    return new Snapshot(
        snapshot.family(),
        Settings.of(settings),
        snapshot.schema(),
        snapshot.arrays(),
        snapshot.children().stream().map(child -> withoutUnused(child, families)).toList());
  }
}
