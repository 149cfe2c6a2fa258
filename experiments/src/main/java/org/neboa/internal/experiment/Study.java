package org.neboa.internal.experiment;

import com.google.common.base.Functions;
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
    return switch (kind.text()) {
      case "dimension" -> Functions.constant(DimensionStudy.of(item))::apply;
      case "two-modes" -> Functions.constant(TwoModesStudy.of(item))::apply;
      case "mean-field" -> MeanFieldStudy.of(item, data);
      default -> throw kind.fault(Messages.unknown("study", kind.text(), KINDS));
    };
  }

  /** The numbers under a setting's name, in order. */
  static <T extends Comparable<T>> List<T> values(Yaml item, Setting<T> setting) {
    List<Yaml> items = item.get(setting.name()).items();
    return items.stream().map(value -> value.as(setting)).distinct().sorted().toList();
  }
}
