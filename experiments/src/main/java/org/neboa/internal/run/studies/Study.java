package org.neboa.internal.run.studies;

import java.util.List;
import java.util.function.Function;
import org.neboa.Neboa;
import org.neboa.api.Setting;
import org.neboa.api.internal.Messages;
import org.neboa.internal.config.Yaml;
import org.neboa.internal.report.Section;
import org.neboa.internal.run.plan.DataSet;

/** An item of {@code studies}: an experiment that is more than fitting and ranking. */
public interface Study {
  String title();

  /** All that its result depends on, besides the configuration. */
  default String identity() {
    return toString();
  }

  Section run(Neboa neboa);

  /** Checks an item, which becomes a study once the data is read. */
  static Function<List<DataSet>, Study> of(Yaml item, List<String> data) {
    Yaml kind = item.get("study");
    return switch (kind.text()) {
      case "dimension" -> constant(DimensionStudy.of(item));
      case "two-modes" -> constant(TwoModesStudy.of(item));
      case "mean-field" -> MeanFieldStudy.of(item, data);
      default ->
          throw kind.fault(
              Messages.unknown(
                  "study", kind.text(), List.of("dimension", "two-modes", "mean-field")));
    };
  }

  /** The numbers under a setting's name, in order. */
  static <T extends Comparable<T>> List<T> values(Yaml item, Setting<T> setting) {
    return item.get(setting.name()).items().stream()
        .map(value -> value.as(setting))
        .distinct()
        .sorted()
        .toList();
  }

  private static Function<List<DataSet>, Study> constant(Study study) {
    return data -> study;
  }
}
