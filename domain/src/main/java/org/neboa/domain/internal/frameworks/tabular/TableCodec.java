package org.neboa.domain.internal.frameworks.tabular;

import com.google.common.collect.ImmutableList;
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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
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
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.columns.Allowed;
import org.neboa.domain.internal.frameworks.tabular.columns.CalendarField;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.frameworks.tabular.rules.Derivation;
import org.neboa.domain.internal.frameworks.tabular.rules.Determination;
import org.neboa.domain.internal.frameworks.tabular.rules.Equation;
import org.neboa.domain.internal.frameworks.tabular.rules.Rule;
import org.neboa.domain.internal.math.Vectors;

/**
 * A table as the network's variables, with its rules. Rows are first extended: each column that had
 * blanks in training gains an indicator, a further column that is 1 where its cell is blank.
 */
public final class TableCodec {
  /** A model that lacks this array follows the file's order. */
  private static final String ORDER = "order";

  public final Schema schema;

  /** For the table's columns, and then for the indicators. */
  public final List<ColumnCodec> columns;

  public final List<Variable> variables;

  /** Those that are rules, and those that hold in only some rows. */
  public final List<Equation> equations;

  /** Of the extended columns. Scores and samples follow it. */
  public final int[] ownOrder;

  final List<Rule> rules;

  /** The rules, and the other equations. */
  private final List<Rule> relations;

  private final int[] withBlanks;
  private final int[] inputs;
  private final int[] firstVariable;
  private final List<List<Rule>> rulesOf;
  private final List<List<ColumnCodec>> totalsOf;

  TableCodec(
      Schema schema,
      int[] withBlanks,
      List<ColumnCodec> columns,
      List<Rule> relations,
      int[] wished) {
    this.schema = schema;
    this.withBlanks = withBlanks;
    this.inputs = schema.inputs();
    this.columns = columns;
    this.relations = relations;
    this.rules =
        relations.stream().filter(each -> !(each instanceof Equation own) || own.isRule()).toList();
    this.equations = ImmutableList.copyOf(Iterables.filter(relations, Equation.class));
    Stream.concat(
            relations.stream().map(Rule::columns),
            columns.stream().map(each -> each.offset().columns()))
        .flatMap(List::stream)
        .forEach(column -> Objects.checkIndex(column, columns.size()));
    this.variables = columns.stream().flatMap(column -> column.variables().stream()).toList();
    this.firstVariable = Vectors.starts(columns.size(), i -> columns.get(i).variables().size());
    this.rulesOf =
        Vectors.list(
            columns.size(),
            i -> rules.stream().filter(rule -> rule.columns().contains(i)).toList());
    this.totalsOf =
        Vectors.list(
            columns.size(),
            i -> columns.stream().filter(total -> total.offset().sign(i) != 0).toList());
    this.ownOrder = order(wished);
  }

  public static TableCodec restore(Snapshot snapshot) {
    int width = snapshot.schema().width();
    Packed.Reader table = new Packed.Reader(snapshot, "rules");
    int[] withBlanks = table.nextIndices(width);
    List<Rule> rules = table.nextList(() -> Rule.read(table));
    List<ColumnCodec> columns = new ArrayList<>();
    for (Column column : extended(snapshot.schema(), withBlanks).columns()) {
      int i = columns.size();
      columns.add(ColumnCodec.read(new Packed.Reader(snapshot, "column_" + i), i, column));
    }
    int[] order =
        snapshot.arrays().has(ORDER)
            ? new Packed.Reader(snapshot, ORDER).nextIndices(width)
            : Vectors.range(width);
    return new TableCodec(snapshot.schema(), withBlanks, columns, rules, order);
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
      rules.stream().filter(rule -> rule.isBrokenBy(row)).forEach(broken::add);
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
    List<Rule> kept = relations.stream().filter(rule -> !broken.contains(rule)).toList();
    return new TableCodec(schema, withBlanks, columns, kept, ownColumns());
  }

  public Named<Array> toArrays() {
    Map<String, Array> arrays = new LinkedHashMap<>();
    Consumer<Packed.Writer> ofRules =
        out -> {
          out.add(withBlanks).add(relations.size());
          relations.forEach(rule -> rule.write(out));
        };
    arrays.put("rules", Packed.of(ofRules));
    arrays.put(ORDER, Packed.of(out -> out.add(ownColumns())));
    columns.forEach(column -> arrays.put("column_" + column.column(), Packed.of(column::write)));
    return Named.copyOf(arrays);
  }

  /** The row with its indicators. */
  public double[] extended(double[] row) {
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
  public int indicator(int column) {
    int at = Arrays.binarySearch(withBlanks, column);
    return at < 0 ? -1 : schema.width() + at;
  }

  /** Whether a column is given to a conditional model, and so has no term in a score. */
  public boolean isInput(int column) {
    return Arrays.binarySearch(inputs, column) >= 0;
  }

  /** How many variables are a conditional model's inputs. */
  public int inputVariables() {
    return variablesOf(inputs).length;
  }

  /** The index of a column's first variable. */
  public int firstVariable(int column) {
    return firstVariable[column];
  }

  public ColumnCodec columnOf(int variable) {
    int at = Arrays.binarySearch(firstVariable, variable);
    return columns.get(at < 0 ? -at - 2 : at);
  }

  /** The {@link #ownOrder} without the indicators. */
  public int[] ownColumns() {
    return Arrays.stream(ownOrder).filter(column -> column < schema.width()).toArray();
  }

  /** The variables of some columns, in their order. */
  public int[] variablesOf(int[] some) {
    return Arrays.stream(some)
        .flatMap(i -> IntStream.range(firstVariable[i], firstVariable[i + 1]))
        .toArray();
  }

  /** Each variable's value in an extended row, or NaN. */
  public double[] encode(double[] row) {
    double[] values = new double[variables.size()];
    for (ColumnCodec column : columns) {
      double steps = column.encode(row);
      for (int i = 0; i < column.fields().size(); i++) {
        values[firstVariable[column.column()] + i] = column.fields().get(i).of(steps);
      }
    }
    return values;
  }

  /** Gives an observer every known variable of some extended rows. */
  public void observe(double[][] rows, BiConsumer<Integer, double[]> observer) {
    columns.forEach(column -> observe(column, rows, observer));
  }

  /** The same for one column. */
  void observe(ColumnCodec column, double[][] rows, BiConsumer<Integer, double[]> observer) {
    double[] steps = column.encode(rows);
    int variable = firstVariable[column.column()];
    for (CalendarField field : column.fields()) {
      observer.accept(variable++, field.of(steps));
    }
  }

  /** The columns that are measured from this one. */
  public List<ColumnCodec> totalsOf(int column) {
    return totalsOf.get(column);
  }

  /**
   * A column after all that it is measured from. The widest term comes last, since the last is the
   * one that is solved for when the total is known.
   */
  public IntStream withTerms(int column) {
    return IntStream.concat(
            columns.get(column).offset().columns().stream()
                .map(columns::get)
                .sorted(Comparator.comparingDouble(term -> term.range().width()))
                .flatMapToInt(term -> withTerms(term.column())),
            IntStream.of(column))
        .distinct();
  }

  /** What the rules allow a cell to be, given the other cells that are known. */
  public Allowed allowed(int column, double[] row) {
    return allowed(column, row, true);
  }

  /** The same, by the firm rules alone. */
  Allowed required(int column, double[] row) {
    return allowed(column, row, false);
  }

  private Allowed allowed(int column, double[] row, boolean byAll) {
    Allowed allowed = Allowed.ANY;
    for (Rule rule : rulesOf.get(column)) {
      allowed = byAll || rule.isFirm() ? allowed.and(rule.allowed(column, row)) : allowed;
    }
    return allowed;
  }

  /** Whether a rule says that a column is blank, given the table's known cells. */
  boolean isNotApplicable(int indicator, double[] row) {
    return rulesOf.get(indicator).stream()
        .filter(
            rule ->
                rule instanceof Determination lookup
                    && lookup.to() == indicator
                    && lookup.from().columns().get(0) < schema.width())
        .anyMatch(rule -> !rule.allowed(indicator, row).contains(0));
  }

  /** The equations that give a column. */
  public List<Equation> equationsFor(int column) {
    return equations.stream().filter(equation -> equation.column() == column).toList();
  }

  /**
   * An order of the extended columns that keeps to the wished one as far as it can. Indicators come
   * first, though any inputs precede the other columns' own, and a column comes after its terms.
   * One that is determined follows its first determinant.
   */
  public int[] order(int[] wished) {
    Set<Integer> order = new LinkedHashSet<>();
    Arrays.stream(inputs).map(this::indicator).filter(i -> i >= 0).forEach(order::add);
    int given = order.size() + inputs.length;

    List<List<Integer>> terms =
        Vectors.list(
            columns.size(), i -> new Derivation(columns.get(i).offset(), equationsFor(i)).terms());

    while (order.size() < columns.size()) {
      if (order.size() == given) {
        IntStream.range(schema.width(), columns.size()).forEach(order::add);
      }
      boolean areInputsLeft = order.size() < given;
      // Lowest first: a column whose determinant has come, a free one, then one that waits for it.
      int[] rank = new int[columns.size()];
      for (Determination rule : Iterables.filter(rules, Determination.class)) {
        rank[rule.to()] = order.containsAll(rule.from().columns()) || rank[rule.to()] < 0 ? -1 : 1;
      }
      IntPredicate isReady =
          i ->
              !order.contains(i)
                  && order.containsAll(terms.get(i))
                  && (!areInputsLeft || isInput(i));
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
      for (Equation each : equationsFor(i)) {
        if (!each.isRule()) {
          int percent = (int) (100 * each.share());
          found.add(each.formula().spelled(schema.names()) + " in " + percent + "% of rows");
        }
      }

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

  public List<String> spelledRules() {
    List<String> names = new ArrayList<>(schema.names());
    Arrays.stream(withBlanks).forEach(i -> names.add("whether " + names.get(i) + " is blank"));
    return rules.stream().map(rule -> rule.spelled(names)).toList();
  }

  static Table extended(Table rows, int[] withBlanks) {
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
  static Schema extended(Schema schema, int[] withBlanks) {
    List<Column> all = new ArrayList<>(schema.columns());
    Arrays.stream(withBlanks).forEach(i -> all.add(Column.binary("\0" + all.get(i).name())));
    return schema.withColumns(all);
  }
}
