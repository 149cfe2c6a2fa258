package org.neboa.internal.experiment;

import java.util.List;
import java.util.function.Function;
import org.neboa.Neboa;
import org.neboa.api.Setting;
import org.neboa.api.internal.Messages;
import org.neboa.internal.config.Yaml;
import org.neboa.internal.report.Section;

/** An item of {@code studies}: an experiment that is more than fitting and ranking. */
interface Study {
  List<String> KINDS = List.of("dimension", "two-modes", "mean-field");

  String title();

  /** Text that changes whenever its result would, apart from the configuration. */
  default String identity() {
    return toString();
  }

  Section run(Neboa neboa);

  /** Checks an item, which becomes a study once the data is read. */
  static Function<List<DataSet>, Study> of(Yaml item, List<String> data) {
    Yaml kind = item.get("study");
    if (kind.text().equals("mean-field")) {
      return MeanFieldStudy.of(item, data);
    }
    Study study =
        switch (kind.text()) {
          case "dimension" -> DimensionStudy.of(item);
          case "two-modes" -> TwoModesStudy.of(item);
          default -> throw kind.fault(Messages.unknown("study", kind.text(), KINDS));
        };
    return read -> study;
  }

  /** The numbers under a setting's name, in order. */
  static <T extends Comparable<T>> List<T> values(Yaml item, Setting<T> setting) {
    List<Yaml> items = item.get(setting.name()).items();
    return items.stream().map(value -> value.as(setting)).distinct().sorted().toList();
  }
}
