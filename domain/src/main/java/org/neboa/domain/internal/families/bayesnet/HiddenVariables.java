package org.neboa.domain.internal.families.bayesnet;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.domain.internal.frameworks.factorised.NetworkModel;

/** Variables of a network that no row shows. They follow the columns, and are always blank. */
record HiddenVariables(List<Column> variables) {
  static final Setting<String> HIDDEN =
      Setting.text(
          "hidden-variables",
          "variables with their states, such as h=3,g=low|high",
          "variables of the given arcs that the rows lack; auto is none");

  static HiddenVariables of(Settings settings) {
    String[] each = settings.isAuto(HIDDEN) ? new String[0] : settings.get(HIDDEN).split(",", -1);
    return new HiddenVariables(Stream.of(each).map(HiddenVariables::parse).toList());
  }

  boolean isEmpty() {
    return variables.isEmpty();
  }

  Schema addedTo(Schema columns) {
    for (Column variable : variables) {
      if (columns.names().contains(variable.name())) {
        String name = Messages.quoted(variable.name());
        throw new InputException(
            "the hidden variable " + name + " is a column of the rows; leave that out");
      }
    }
    return isEmpty()
        ? columns
        : new Schema(Stream.concat(columns.columns().stream(), variables.stream()).toList(), true);
  }

  Table addedTo(Table rows) {
    return NetworkModel.withHidden(rows, addedTo(rows.schema()));
  }

  private static Column parse(String text) {
    String[] parts = text.split("=", 2);
    if (parts.length < 2
        || parts[0].isBlank()
        || !parts[1].strip().matches("[1-9]\\d{0,2}|[^|]+(\\|[^|]+)+")) {
      throw HIDDEN.refusal(text);
    }
    Stream<String> states =
        parts[1].contains("|")
            ? Stream.of(parts[1].split("\\|", -1)).map(String::strip)
            : IntStream.range(0, Integer.parseInt(parts[1].strip())).mapToObj(Integer::toString);
    return Column.categorical(parts[0].strip(), states.toList());
  }
}
