package org.neboa.domain.internal.frameworks.tabular;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.neboa.api.Column;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.api.tensor.Backend;
import org.neboa.domain.Split;
import org.neboa.domain.internal.frameworks.tabular.columns.Support;
import org.neboa.domain.internal.frameworks.tabular.formulas.DeclaredRules;
import org.neboa.domain.internal.frameworks.tabular.rules.Rule;
import org.neboa.domain.internal.math.Vectors;

/** The first step of a fit: the rows without what too few subjects hold, split, and their codec. */
public record EncodedTable(TableCodec codec, Split split) {
  private static final Setting<Boolean> RULES =
      Setting.flag("rules", "find the rules that every training row obeys, and keep to them")
          .byDefault(true);
  private static final Setting<String> NO_RULES_FOR =
      Setting.text(
          "no-rules-for",
          "column names with commas between",
          "columns that no rule may involve; auto is none");
  private static final Setting<String> RULE =
      Setting.text(
          "rule",
          "equations or inequalities with semicolons between",
          "rules that samples must obey; auto is none");

  private static final Setting<Boolean> UNSEEN =
      Setting.flag(
              "unseen",
              "keep some probability for labels and numbers outside those of the training rows")
          .byDefault(true);

  public static final List<Setting<?>> SETTINGS =
      List.of(RULES, RULE, NO_RULES_FOR, UNSEEN, Subjects.LEAST);

  /** Notes say what was found. */
  public static EncodedTable of(Settings given, Table data, FitContext context) {
    Schema schema = shared(given, data, context);
    return of(
        given, data, Split.of(data, context, given), schema, List.of(), column -> true, context);
  }

  /** The model's columns, without the labels that too few subjects hold. */
  public static Schema shared(Settings given, Table data, FitContext context) {
    for (int i = 0; i < data.width(); i++) {
      if (data.known(i).findAny().isEmpty()) {
        String name = Messages.quoted(data.schema().names().get(i));
        throw new InputException("the column " + name + " is empty; leave it out");
      }
    }
    return context
        .start()
        .map(Snapshot::schema)
        .orElseGet(() -> RareLabels.without(data, given.get(Subjects.LEAST)));
  }

  /** Under given columns, of which some are linked to their pasts, and only some may have rules. */
  public static EncodedTable of(
      Settings given,
      Table data,
      Split parts,
      Schema schema,
      List<Link> links,
      IntPredicate mayBeRuled,
      FitContext context) {
    int least = given.get(Subjects.LEAST);
    UnaryOperator<Table> hide =
        context.start().isPresent() ? rows -> rows : withoutRareBits(data, least);
    UnaryOperator<Table> shared = rows -> RareLabels.pooled(hide.apply(rows), schema);
    Split split = parts.map(shared);

    TableCodec codec;
    if (context.start().isPresent()) {
      codec =
          TableCodec.restore(context.start().get())
              .forNewRows(shared.apply(data), context.progress());
    } else {
      List<Rule> declared =
          given.isAuto(RULE)
              ? List.of()
              : DeclaredRules.parse(given.get(RULE), data, context.progress());
      IntPredicate ruled = ruled(given, schema).and(mayBeRuled);
      Map<String, Integer> withheld = new HashMap<>();
      data.schema().columns().forEach(column -> withheld.put(column.name(), column.states()));
      schema.columns().forEach(own -> withheld.merge(own.name(), -own.states(), Integer::sum));
      Support support = new Support(given.get(UNSEEN), least, withheld);
      Backend backend = context.engine().backend();
      codec =
          new CodecSearch(schema, split.train(), ruled, declared, links, support, backend)
              .of(shared.apply(data));
    }
    codec.findings().forEach(line -> context.progress().note(line + "."));
    return new EncodedTable(codec, split);
  }

  private static IntPredicate ruled(Settings settings, Schema schema) {
    String[] names =
        settings.isAuto(NO_RULES_FOR) ? new String[0] : settings.get(NO_RULES_FOR).split(",", -1);
    List<Integer> exempt = Arrays.stream(names).map(String::strip).map(schema::indexOf).toList();
    return column -> settings.get(RULES) && !exempt.contains(column);
  }

  /**
   * Puts the other value in place of each bit that too few subjects hold. A column of bits has both
   * of its values whatever the rows hold, so a rare one cannot be left out as a label is.
   */
  private static UnaryOperator<Table> withoutRareBits(Table all, int least) {
    double[] only = Vectors.filled(all.width(), Double.NaN);
    for (int i = 0; i < only.length; i++) {
      Column column = all.schema().columns().get(i);
      if (column.hasStates() && !RareLabels.areText(column)) {
        boolean[] shared = Subjects.share(all, i, least);
        only[i] = shared[0] == shared[1] || least == 1 ? Double.NaN : shared[0] ? 0 : 1;
      }
    }
    if (Arrays.stream(only).allMatch(Double::isNaN)) {
      return rows -> rows;
    }
    return rows -> {
      Table.Cells cells =
          (r, i) -> Double.isNaN(only[i] + rows.get(r, i)) ? rows.get(r, i) : only[i];
      return Table.computed(rows.schema(), rows.rows(), cells).with(rows.fingerprints());
    };
  }
}
