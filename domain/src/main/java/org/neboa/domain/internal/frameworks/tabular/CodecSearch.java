package org.neboa.domain.internal.frameworks.tabular;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Backend;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Support;
import org.neboa.domain.internal.frameworks.tabular.formulas.FormulaSearch;
import org.neboa.domain.internal.frameworks.tabular.rules.Derivation;
import org.neboa.domain.internal.frameworks.tabular.rules.Equation;
import org.neboa.domain.internal.frameworks.tabular.rules.Inequality;
import org.neboa.domain.internal.frameworks.tabular.rules.Rule;
import org.neboa.domain.internal.frameworks.tabular.rules.RuleSearch;
import org.neboa.domain.internal.math.Vectors;

/**
 * Works out a table's columns, formulas, rules and order.
 *
 * @param schema the model's, under which the rows are {@link RareLabels#pooled}
 * @param train the part of the rows that is not held out
 * @param ruled the columns that may have rules and formulas
 * @param declared the rules that the user gave
 * @param links of the columns to their pasts, if the rows are events
 */
record CodecSearch(
    Schema schema,
    Table train,
    IntPredicate ruled,
    List<Rule> declared,
    List<Link> links,
    Support support,
    Backend backend) {
  /** Rules and formulas are looked for among this many columns, since every pair is tried. */
  private static final int MOST_SEARCHED = 150;

  TableCodec of(Table rows) {
    return rows.isLarge()
        ? ExtremeRows.codec(
            rows, train.spread(Table.SAMPLE_ROWS), support.leastSubjects(), some -> of(some, some))
        : of(rows, train);
  }

  /** Labels are counted in all the training rows, which may be too many for anything else. */
  private TableCodec of(Table rows, Table fitted) {
    int width = rows.width();
    int least = support.leastSubjects();
    int[] withBlanks = Vectors.where(width, i -> rows.known(i).count() < rows.rows());
    Table extended = TableCodec.extended(rows, withBlanks);
    Table ofTraining = TableCodec.extended(fitted, withBlanks);
    List<Column> columns = TableCodec.extended(schema, withBlanks).columns();
    List<Integer> searched =
        IntStream.range(0, extended.width())
            .filter(i -> ruled.test(i < width ? i : withBlanks[i - width]))
            .limit(MOST_SEARCHED)
            .boxed()
            .toList();
    List<Integer> numbers =
        searched.stream()
            .filter(i -> i < width && (columns.get(i).isNumeric() || columns.get(i).isBoolean()))
            .toList();
    List<Derivation> derived =
        new ArrayList<>(FormulaSearch.of(extended, numbers, declared, least, backend));
    links.forEach(
        link -> derived.set(link.column(), link.derivation(derived.get(link.column()), extended)));
    IntFunction<ColumnCodec> codec =
        i -> {
          Table own = i < width && columns.get(i).hasStates() ? train : ofTraining;
          boolean isDerived = !derived.get(i).terms().isEmpty();
          return ColumnCodec.of(
              columns.get(i), extended, own, i, derived.get(i).offset(), isDerived, support);
        };
    List<Rule> rules = new ArrayList<>();
    derived.forEach(each -> rules.addAll(each.equations()));
    Iterables.addAll(rules, Iterables.filter(declared, Inequality.class));
    List<ColumnCodec> codecs =
        new ArrayList<>(backend.sideBySide(extended.width(), codec).toList());
    links.forEach(link -> codecs.set(link.column(), link.onward(codecs.get(link.column()))));
    List<Equation> exact =
        derived.stream()
            .flatMap(each -> each.equations().stream())
            .filter(
                each ->
                    each.isRule() && each.slack() < codecs.get(each.column()).rounding().value(1))
            .toList();
    rules.addAll(RuleSearch.of(columns, extended, searched, exact, least));
    IntPredicate isGiven =
        i -> Ints.contains(schema.inputs(), i < width ? i : withBlanks[i - width]);
    rules.removeIf(rule -> rule.columns().stream().allMatch(isGiven::test));
    for (Link link : links) {
      Set<Integer> both = Set.of(link.column(), link.before());
      rules.removeIf(
          rule ->
              !(rule instanceof Equation)
                  && link.trend() != Link.Trend.NONE
                  && both.containsAll(rule.columns()));
      link.rule().ifPresent(rules::add);
    }

    return new TableCodec(schema, withBlanks, codecs, rules, ColumnOrder.learned(fitted));
  }
}
