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
 * not know, so a model is saved without these while they have their defaults, which loading puts
 * back.
 */
final class LaterSettings {
  private static final List<Setting<?>> FOR_TRAINING =
      List.of(TrainingSettings.WARM_UP, TrainingSettings.CLIP_NORM);
  private static final List<String> OF_BAYES_NET =
      List.of(
          "structure-score",
          "equivalent-sample-size",
          "required",
          "forbidden",
          "bootstrap",
          "hidden-variables",
          "restarts");

  private LaterSettings() {}

  static Snapshot withoutUnused(Snapshot snapshot, List<Family> families) {
    if (snapshot.schema().keepsSpelling()) {
      return snapshot; // Its format is too new for that release in any case.
    }
    Map<String, String> settings = new LinkedHashMap<>(snapshot.settings().asMap());
    List<Setting<?>> added =
        families.stream()
            .filter(family -> family.name().equals(snapshot.family()))
            .flatMap(family -> family.settings().stream())
            .filter(
                setting ->
                    snapshot.family().equals("bayes-net")
                        ? OF_BAYES_NET.contains(setting.name())
                        : FOR_TRAINING.contains(setting))
            .toList();
    added.forEach(setting -> settings.remove(setting.name(), Setting.AUTO));
    Settings.defaults().validated(added).asMap().forEach(settings::remove);
    return new Snapshot(
        snapshot.family(),
        Settings.of(settings),
        snapshot.schema(),
        snapshot.arrays(),
        snapshot.children().stream().map(child -> withoutUnused(child, families)).toList());
  }
}
