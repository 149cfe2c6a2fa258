package org.neboa.domain.internal.families.table;

import com.google.common.collect.Iterables;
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
import org.neboa.domain.internal.families.table.columns.Allowed;
import org.neboa.domain.internal.families.table.columns.ColumnCodec;
import org.neboa.domain.internal.families.table.columns.Offset;
import org.neboa.domain.internal.families.table.columns.Packed;
import org.neboa.domain.internal.families.table.columns.Support;
import org.neboa.domain.internal.families.table.columns.Variable;
import org.neboa.domain.internal.families.table.rules.Determination;
import org.neboa.domain.internal.families.table.rules.OffsetSearch;
import org.neboa.domain.internal.families.table.rules.Rule;
import org.neboa.domain.internal.families.table.rules.RuleSearch;
import org.neboa.domain.internal.math.Vectors;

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
  private final List<List<Rule>> rulesOf = new ArrayList<>();

  private TableCodec(Schema schema, int[] withBlanks, List<ColumnCodec> columns, List<Rule> rules) {
    this.schema = schema;
    this.withBlanks = withBlanks;
    this.columns = columns;
    this.rules = rules;
    Stream.concat(
            rules.stream().map(Rule::columns),
            columns.stream().map(each -> each.offset().columns()))
        .flatMap(List::stream)
        .forEach(column -> Objects.checkIndex(column, columns.size()));
    this.variables = columns.stream().flatMap(column -> column.variables().stream()).toList();
    this.firstVariable = Vectors.starts(columns.size(), i -> columns.get(i).variables().size());
    for (ColumnCodec each : columns) {
      rulesOf.add(rules.stream().filter(rule -> rule.columns().contains(each.column())).toList());
    }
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
    if (!rows.isLarge()) {
      return of(schema, rows, train, train, ruled, support);
    }
    Table sample = train.spread(Table.SAMPLE_ROWS);
    return ExtremeRows.codec(
        rows,
        sample,
        support.leastSubjects(),
        some -> of(schema, some, some, train, ruled, support));
  }

  /** Labels are counted in {@code counted}, which may be too large for anything else. */
  private static TableCodec of(
      Schema schema, Table rows, Table train, Table counted, IntPredicate ruled, Support support) {
    int width = rows.width();
    int[] withBlanks = Vectors.where(width, i -> rows.known(i).count() < rows.rows());
    Table extended = extended(rows, withBlanks);
    Table ofTraining = extended(train, withBlanks);
    List<Column> columns = extended(schema, withBlanks).columns();
    List<Integer> searched =
        IntStream.range(0, extended.width())
            .filter(i -> ruled.test(i < width ? i : withBlanks[i - width]))
            .limit(MOST_SEARCHED)
            .boxed()
            .toList();
    List<Offset> offsets = OffsetSearch.of(extended, searched);
    List<ColumnCodec> codecs = new ArrayList<>();
    for (int i = 0; i < extended.width(); i++) {
      Table own = i < width && columns.get(i).hasStates() ? counted : ofTraining;
      codecs.add(ColumnCodec.of(columns.get(i), extended, own, i, offsets.get(i), support));
    }
    List<Rule> rules = RuleSearch.of(columns, extended, searched, offsets, support.leastSubjects());
    return new TableCodec(schema, withBlanks, codecs, rules);
  }

  static TableCodec restore(Snapshot snapshot) {
    Packed.Reader table = new Packed.Reader(snapshot, "rules");
    int[] withBlanks = Arrays.stream(table.next()).mapToInt(i -> (int) i).toArray();
    int count = Math.max(0, (int) table.nextNumber());
    List<Rule> rules = Stream.generate(() -> Rule.read(table)).limit(count).toList();
    List<ColumnCodec> columns = new ArrayList<>();
    for (Column column : extended(snapshot.schema(), withBlanks).columns()) {
      int i = columns.size();
      columns.add(ColumnCodec.read(new Packed.Reader(snapshot, "column_" + i), i, column));
    }
    return new TableCodec(snapshot.schema(), withBlanks, columns, rules);
  }

  /** The same columns, without the rules that these rows break. Notes say what does not fit. */
  TableCodec forNewRows(Table rows, Progress progress) {
    Set<Rule> broken = new HashSet<>();
    int[] outside = new int[schema.width()];
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = extended(rows.row(r));
      for (int i = 0; i < outside.length; i++) {
        outside[i] += Double.isNaN(row[i]) || columns.get(i).range().contains(row[i]) ? 0 : 1;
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
    for (int i : Vectors.where(rules.size(), i -> broken.contains(rules.get(i)))) {
      progress.note("The new rows break a rule, which is dropped: " + spelled.get(i) + ".");
    }
    List<Rule> kept = rules.stream().filter(rule -> !broken.contains(rule)).toList();
    return new TableCodec(schema, withBlanks, columns, kept);
  }

  boolean obeys(double[] row, Rule rule) {
    ColumnCodec last = columns.get(rule.columns().get(rule.columns().size() - 1));
    double steps = last.encode(row);
    return Double.isNaN(steps)
        || last.encode(rule.allowed(last.column(), row), row).contains(steps);
  }

  Named<Array> toArrays() {
    Packed.Writer table = new Packed.Writer();
    table.add(Arrays.stream(withBlanks).asDoubleStream().toArray()).add(rules.size());
    rules.forEach(rule -> rule.write(table));
    Map<String, Array> arrays = new LinkedHashMap<>(Map.of("rules", table.toArray()));
    for (ColumnCodec column : columns) {
      Packed.Writer own = new Packed.Writer();
      column.write(own);
      arrays.put("column_" + column.column(), own.toArray());
    }
    return Named.copyOf(arrays);
  }

  /** The row with its indicators. */
  double[] extended(double[] row) {
    return extended(row, withBlanks);
  }

  /** The same, where only some columns' blanks are known to be blank; others are just hidden. */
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
      for (int i = 0; i < column.fields().size(); i++) {
        values[firstVariable[column.column()] + i] = column.fields().get(i).of(steps);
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
    return columns.stream().filter(total -> total.offset().sign(column) != 0).toList();
  }

  /**
   * A column after all that it is measured from. The widest term comes last, since the last is the
   * one that is solved for when the total is known.
   */
  IntStream withTerms(int column) {
    return IntStream.concat(
            columns.get(column).offset().columns().stream()
                .map(columns::get)
                .sorted(
                    Comparator.comparingDouble(term -> term.range().high() - term.range().low()))
                .flatMapToInt(term -> withTerms(term.column())),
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

    while (order.size() < columns.size()) {
      // Lowest first: a column whose determinant has come, a free one, then one that waits for it.
      int[] rank = new int[columns.size()];
      for (Determination rule : Iterables.filter(rules, Determination.class)) {
        rank[rule.to()] = order.contains(rule.from()) || rank[rule.to()] < 0 ? -1 : 1;
      }
      IntPredicate isReady =
          i -> !order.contains(i) && order.containsAll(columns.get(i).offset().columns());
      String circle = "the model's columns are measured from each other in a circle";
      order.add(
          Arrays.stream(wished)
              .filter(isReady)
              .boxed()
              .min(Comparator.comparingInt(i -> rank[i]))
              .orElseThrow(() -> new InputException(circle)));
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
    List<String> names = new ArrayList<>(schema.names());
    Arrays.stream(withBlanks).forEach(i -> names.add("whether " + names.get(i) + " is blank"));
    return rules.stream().map(rule -> rule.spelled(names)).toList();
  }

  private static Table extended(Table rows, int[] withBlanks) {
    int width = rows.width();
    Table.Cells cells =
        (r, i) ->
            i < width ? rows.get(r, i) : Double.isNaN(rows.get(r, withBlanks[i - width])) ? 1 : 0;
    Schema schema = extended(rows.schema(), withBlanks);
    return Table.computed(schema, rows.rows(), cells).with(rows.fingerprints());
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
    List<Column> all = new ArrayList<>(schema.columns());
    Arrays.stream(withBlanks).forEach(i -> all.add(Column.binary("\0" + all.get(i).name())));
    return schema.withColumns(all);
  }
}
