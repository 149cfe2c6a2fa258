package org.neboa;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.Family;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.domain.TrainingSettings;

/**
 * The settings that were added after the first release. That release refuses a setting that it does
 * not know, so a model is saved without these while they are auto, as they are again on loading.
 */
final class LaterSettings {
  private static final List<Setting<?>> ADDED =
      List.of(TrainingSettings.WARM_UP, TrainingSettings.CLIP_NORM);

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
        .forEach(setting -> settings.remove(setting.name(), Setting.AUTO));
    return new Snapshot(
        snapshot.family(),
        Settings.of(settings),
        snapshot.schema(),
        snapshot.arrays(),
        snapshot.children().stream().map(child -> withoutUnused(child, families)).toList());
  }
}
