package org.neboa.domain.internal.families.table;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.Offset;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.ColumnCodec;
import org.neboa.domain.internal.families.table.columns.Support;
import org.neboa.domain.internal.families.table.columns.Variable;
import org.neboa.domain.internal.families.table.rules.Determination;
import org.neboa.domain.internal.families.table.rules.OffsetSearch;
import org.neboa.domain.internal.families.table.rules.Rule;
import org.neboa.domain.internal.families.table.rules.RuleSearch;

/**
 * A table as the network's variables, with its rules. Rows are first extended: each column that had
 * blanks in training gains an indicator, a further column that is 1 where its cell is blank.
 */
final class TableCodec {
  /** Rules and offsets are looked for among this many columns, since every pair is tried. */
  private static final int MOST_SEARCHED = 150;

  final Schema schema;

  /** For the table's columns, and then for the indicators. */
  final List<ColumnCodec> columns;

  final List<Variable> variables;
  final List<Rule> rules;
  private final int[] withBlanks;
  private final int[] firstVariable;
  private final List<List<Rule>> rulesOf;

  private TableCodec(Schema schema, int[] withBlanks, List<ColumnCodec> columns, List<Rule> rules) {
    this.schema = schema;
    this.withBlanks = withBlanks;
    this.columns = columns;
    this.rules = rules;
    Stream.concat(
            rules.stream().map(Rule::columns), columns.stream().map(each -> each.offset.columns()))
        .flatMap(List::stream)
        .forEach(column -> Objects.checkIndex(column, columns.size()));
    this.variables = columns.stream().flatMap(column -> column.variables.stream()).toList();
    this.firstVariable = new int[columns.size() + 1];
    columns.forEach(
        each ->
            firstVariable[each.column + 1] = firstVariable[each.column] + each.variables.size());
    this.rulesOf =
        columns.stream()
            .map(
                each ->
                    rules.stream().filter(rule -> rule.columns().contains(each.column)).toList())
            .toList();
  }

  /**
   * Works out the columns and their rules. {@code train} is the part of the rows that is not held
   * out.
   *
   * @param schema the model's, under which the rows are {@link RareLabels#pooled}
   * @param ruled the columns that may have rules and offsets
   */
  static TableCodec of(
      Schema schema, Table rows, Table train, IntPredicate ruled, Support support) {
    return rows.isLarge()
        ? ExtremeRows.codec(
            rows,
            train.spread(Table.SAMPLE_ROWS),
            support.leastSubjects(),
            some -> of(schema, some, some, train, ruled, support))
        : of(schema, rows, train, train, ruled, support);
  }

  /** Labels are counted in {@code counted}, which may be too large for anything else. */
  private static TableCodec of(
      Schema schema, Table rows, Table train, Table counted, IntPredicate ruled, Support support) {
    int width = rows.width();
    int[] withBlanks =
        IntStream.range(0, width).filter(i -> rows.known(i).count() < rows.rows()).toArray();
    Table extended = extended(rows, withBlanks);
    Table ofTraining = extended(train, withBlanks);
    List<Column> columns = extended(schema, withBlanks).columns();
    List<Integer> searched =
        IntStream.range(0, extended.width())
            .filter(i -> ruled.test(i < width ? i : withBlanks[i - width]))
            .limit(MOST_SEARCHED)
            .boxed()
            .toList();
    List<Offset> offsets =
        OffsetSearch.of(
            extended,
            searched.stream()
                .filter(i -> !extended.schema().columns().get(i).hasStates())
                .toList());
    return new TableCodec(
        schema,
        withBlanks,
        IntStream.range(0, extended.width())
            .mapToObj(
                i ->
                    ColumnCodec.of(
                        columns.get(i),
                        extended,
                        i < width && schema.columns().get(i).hasStates() ? counted : ofTraining,
                        i,
                        offsets.get(i),
                        support))
            .toList(),
        RuleSearch.of(columns, extended, searched, offsets, support.leastSubjects()));
  }

  static TableCodec restore(Snapshot snapshot) {
    Packed.Reader table = new Packed.Reader(snapshot, "rules");
    int[] withBlanks = Arrays.stream(table.next()).mapToInt(i -> (int) i).toArray();
    List<Rule> rules =
        Stream.generate(() -> Rule.read(table))
            .limit(Math.max(0, (int) table.nextNumber()))
            .toList();
    List<Column> extended = extended(snapshot.schema(), withBlanks).columns();
    return new TableCodec(
        snapshot.schema(),
        withBlanks,
        IntStream.range(0, extended.size())
            .mapToObj(
                i ->
                    ColumnCodec.read(
                        new Packed.Reader(snapshot, "column_" + i), i, extended.get(i)))
            .toList(),
        rules);
  }

  /** The same columns, without the rules that these rows break. Notes say what does not fit. */
  TableCodec forNewRows(Table rows, Progress progress) {
    Set<Rule> broken = new HashSet<>();
    int[] outside = new int[schema.width()];
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = extended(rows.row(r));
      for (int i = 0; i < outside.length; i++) {
        outside[i] += Double.isNaN(row[i]) || columns.get(i).range.contains(row[i]) ? 0 : 1;
      }
      rules.stream().filter(rule -> !obeys(row, rule)).forEach(broken::add);
    }
    for (int i = 0; i < outside.length; i++) {
      if (outside[i] > 0) {
        progress.note(
            "The column %s is outside the model's range in %s. The range stays, so those cells are not learned; a fit afresh would learn them."
                .formatted(
                    Messages.quoted(schema.names().get(i)), Messages.count(outside[i], "row")));
      }
    }
    List<String> spelled = spelledRules();
    IntStream.range(0, rules.size())
        .filter(i -> broken.contains(rules.get(i)))
        .forEach(
            i ->
                progress.note(
                    "The new rows break a rule, which is dropped: " + spelled.get(i) + "."));
    return new TableCodec(
        schema,
        withBlanks,
        columns,
        rules.stream().filter(rule -> !broken.contains(rule)).toList());
  }

  boolean obeys(double[] row, Rule rule) {
    ColumnCodec last = columns.get(rule.columns().get(rule.columns().size() - 1));
    double steps = last.encode(row);
    return Double.isNaN(steps) || last.encode(rule.allowed(last.column, row), row).contains(steps);
  }

  Named<Array> toArrays() {
    Packed.Writer table =
        new Packed.Writer()
            .add(Arrays.stream(withBlanks).asDoubleStream().toArray())
            .add(rules.size());
    rules.forEach(rule -> rule.write(table));
    Map<String, Array> arrays = new LinkedHashMap<>(Map.of("rules", table.toArray()));
    for (ColumnCodec column : columns) {
      Packed.Writer own = new Packed.Writer();
      column.write(own);
      arrays.put("column_" + column.column, own.toArray());
    }
    return Named.copyOf(arrays);
  }

  /** The row with its indicators. */
  double[] extended(double[] row) {
    return extended(row, withBlanks);
  }

  /**
   * The same, where only some columns' blanks are known to be blank; the others are just hidden.
   */
  double[] extended(double[] row, IntPredicate staysBlank) {
    double[] extended = extended(row);
    for (int i = 0; i < withBlanks.length; i++) {
      if (Double.isNaN(row[withBlanks[i]]) && !staysBlank.test(withBlanks[i])) {
        extended[row.length + i] = Double.NaN;
      }
    }
    return extended;
  }

  /** The index of a column's indicator, or -1 if it has none. */
  int indicator(int column) {
    int at = Arrays.binarySearch(withBlanks, column);
    return at < 0 ? -1 : schema.width() + at;
  }

  /** The index of a column's first variable. */
  int firstVariable(int column) {
    return firstVariable[column];
  }

  /** Each variable's value in an extended row, or NaN. */
  double[] encode(double[] row) {
    double[] values = new double[variables.size()];
    for (ColumnCodec column : columns) {
      double steps = column.encode(row);
      for (int i = 0; i < column.fields.size(); i++) {
        values[firstVariable[column.column] + i] = column.fields.get(i).of(steps);
      }
    }
    return values;
  }

  /** Gives the network every known variable of some extended rows. */
  void observe(double[][] rows, Predictor.Rows network) {
    List<double[]> encoded = Arrays.stream(rows).map(this::encode).toList();
    IntStream.range(0, variables.size())
        .forEach(
            v -> network.observe(v, encoded.stream().mapToDouble(values -> values[v]).toArray()));
  }

  /** The columns that are measured from this one. */
  List<ColumnCodec> totalsOf(int column) {
    return columns.stream().filter(total -> total.offset.sign(column) != 0).toList();
  }

  /**
   * A column after all that it is measured from. The widest term comes last, since the last is the
   * one that is solved for when the total is known.
   */
  IntStream withTerms(int column) {
    return IntStream.concat(
            columns.get(column).offset.columns().stream()
                .map(columns::get)
                .sorted(Comparator.comparingDouble(term -> term.range.high() - term.range.low()))
                .flatMapToInt(term -> withTerms(term.column)),
            IntStream.of(column))
        .distinct();
  }

  /** What the rules allow a cell to be, given the other cells that are known. */
  Allowed allowed(int column, double[] row) {
    Allowed allowed = Allowed.ANY;
    for (Rule rule : rulesOf.get(column)) {
      allowed = allowed.and(rule.allowed(column, row));
    }
    return allowed;
  }

  /**
   * An order of the extended columns that keeps to the wished one as far as it can. Indicators come
   * first, and a column comes after its offset's. One that is determined follows its first
   * determinant.
   */
  int[] order(int[] wished) {
    Set<Integer> order = new LinkedHashSet<>();
    IntStream.range(schema.width(), columns.size()).forEach(order::add);
    List<Determination> determinations =
        rules.stream()
            .filter(Determination.class::isInstance)
            .map(Determination.class::cast)
            .toList();
    Set<Integer> determined =
        determinations.stream().map(rule -> rule.to).collect(Collectors.toSet());
    while (order.size() < columns.size()) {
      Set<Integer> due =
          determinations.stream()
              .filter(rule -> order.contains(rule.from))
              .map(rule -> rule.to)
              .collect(Collectors.toSet());
      order.add(
          Arrays.stream(wished)
              .filter(
                  column ->
                      !order.contains(column)
                          && order.containsAll(columns.get(column).offset.columns()))
              .boxed()
              .min(
                  Comparator.comparingInt(
                      column -> due.contains(column) ? 0 : determined.contains(column) ? 2 : 1))
              .orElseThrow(
                  () ->
                      new InputException(
                          "the model's columns are measured from each other in a circle")));
    }
    return order.stream().mapToInt(column -> column).toArray();
  }

  List<String> findings() {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < schema.width(); i++) {
      List<String> found = new ArrayList<>(columns.get(i).findings(schema));
      if (indicator(i) >= 0) {
        found.add("sometimes blank");
      }
      if (!found.isEmpty()) {
        lines.add("Column " + schema.names().get(i) + ": " + String.join(", ", found));
      }
    }
    spelledRules().forEach(rule -> lines.add("Rule: " + rule));
    return lines;
  }

  List<String> spelledRules() {
    List<String> names =
        Stream.concat(
                schema.names().stream(),
                Arrays.stream(withBlanks)
                    .mapToObj(i -> "whether " + schema.names().get(i) + " is blank"))
            .toList();
    return rules.stream().map(rule -> rule.spelled(names)).toList();
  }

  private static Table extended(Table rows, int[] withBlanks) {
    int width = rows.width();
    return Table.computed(
            extended(rows.schema(), withBlanks),
            rows.rows(),
            (r, i) ->
                i < width
                    ? rows.get(r, i)
                    : Double.isNaN(rows.get(r, withBlanks[i - width])) ? 1 : 0)
        .with(rows.fingerprints());
  }

  private static double[] extended(double[] row, int[] withBlanks) {
    double[] extended = Arrays.copyOf(row, row.length + withBlanks.length);
    for (int i = 0; i < withBlanks.length; i++) {
      extended[row.length + i] = Double.isNaN(row[withBlanks[i]]) ? 1 : 0;
    }
    return extended;
  }

  /** No file gives a column a name with a null character, so the indicators' names are free. */
  private static Schema extended(Schema schema, int[] withBlanks) {
    return schema.withColumns(
        Stream.concat(
                schema.columns().stream(),
                Arrays.stream(withBlanks)
                    .mapToObj(i -> Column.binary("\0" + schema.names().get(i))))
            .toList());
  }
}
