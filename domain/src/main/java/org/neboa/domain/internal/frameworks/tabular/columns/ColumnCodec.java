package org.neboa.domain.internal.frameworks.tabular.columns;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.privacy.RareLabels;
import org.neboa.api.internal.privacy.Subjects;
import org.neboa.domain.internal.codecs.Microaggregation;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Vectors;

/**
 * One column as the network's variables. A number is turned into its {@link Rounding} cell, has its
 * {@link Offset} taken off, and is split into {@link CalendarField}s if it is a time. A label is
 * one variable as it is.
 *
 * @param range the ends of the training rows, each a value or a mean of enough subjects
 * @param alone with an offset, the column's own distribution, for rows whose offset is blank
 */
public record ColumnCodec(
    int column,
    Rounding rounding,
    Offset offset,
    Allowed range,
    int split,
    List<CalendarField> fields,
    List<Variable> variables,
    Optional<NumberVariable> alone) {
  /**
   * A split of times is preferred by this many nats for each field, since other columns can then
   * depend on the fields.
   */
  private static final double FIELD_BONUS = 0.03;

  /**
   * For a column of a table. Its rounding and range come from all the rows, but its distributions
   * from the training rows alone, so that the held-out rows score as new ones would.
   *
   * @param column as the model has it; the rows may have one more label, for those that it lacks
   * @param isDerived whether it follows from other columns, and so must be one variable
   */
  public static ColumnCodec of(
      Column column,
      Table all,
      Table train,
      int index,
      Offset offset,
      boolean isDerived,
      Support support) {
    int least = support.leastSubjects();
    boolean open = support.open();
    if (column.hasStates()) {
      Table rows = Subjects.fill(train, index, 1) ? train : all;
      int withheld = support.withheld().getOrDefault(column.name(), 0);
      boolean takesNew = open && !column.isNumeric();
      return ofLabels(
          index, LabelVariable.of(rows.known(index), column.states(), withheld, takesNew));
    }
    if (!Subjects.fill(all, index, least) && !Subjects.differ(all, index)) {
      throw RareLabels.tooFewSubjects(column, least);
    }
    // The means of very few subjects could miss the range of all the rows altogether.
    Table rows = Subjects.fill(train, index, least * least) ? train : all;
    Function<DoubleStream, SharedCounts> counts =
        cells -> SharedCounts.of(cells.toArray(), rows.fingerprints(), least);
    Microaggregation ends = new Microaggregation(all.column(index), all.fingerprints(), least);
    Rounding rounding = rounding(column, ends.counts());
    boolean smooth = column.notation().declared();
    double[] indices = steps(rows, index, rounding, offset);
    Function<CalendarField, SharedCounts> ofField =
        field -> counts.apply(Arrays.stream(indices).map(field::of));
    double ticksPerDay =
        column.notation().time().map(time -> time.ticksPerDay() / rounding.value(1)).orElse(0.0);
    int split =
        !isDerived && ticksPerDay >= 1 && ticksPerDay == Math.rint(ticksPerDay)
            ? bestSplit(ofField, ticksPerDay)
            : 0;
    Allowed range = Allowed.between(ends.low(rounding::nearest), ends.high(rounding::nearest));
    List<CalendarField> fields = CalendarField.split(split, ticksPerDay);
    Function<SharedCounts, NumberVariable> variable = own -> NumberVariable.of(own, smooth, open);
    List<Variable> variables = fields.stream().map(ofField).<Variable>map(variable).toList();
    if (offset.equals(Offset.NONE) && fields.size() == 1) {
      // The training rows' ends are means of other groups. Samples must reach all that scores give
      // mass to.
      Marginal own = ((NumberVariable) variables.get(0)).marginal;
      range =
          Allowed.between(
              Math.min(range.low(), rounding.value(own.low())),
              Math.max(range.high(), rounding.value(own.high())));
    }
    DoubleStream whole = Arrays.stream(rows.column(index)).map(rounding::index);
    Optional<NumberVariable> alone =
        offset.equals(Offset.NONE)
            ? Optional.empty()
            : Optional.of(variable.apply(counts.apply(whole)));
    return new ColumnCodec(index, rounding, offset, range, split, fields, variables, alone);
  }

  public static Rounding rounding(Table rows, int index) {
    Column column = rows.schema().columns().get(index);
    return column.hasStates()
        ? Rounding.WHOLE
        : rounding(column, new ValueCounts(rows.known(index)));
  }

  private static Rounding rounding(Column column, ValueCounts values) {
    return column.notation().declared()
        ? Rounding.finest(values.values)
        : Rounding.of(values.values, column.type() == Column.Type.INTEGER);
  }

  /** A column less an offset, in steps. */
  public static double[] steps(Table rows, int index, Rounding rounding, Offset offset) {
    IntToDoubleFunction shift =
        r -> offset.equals(Offset.NONE) ? 0 : rounding.index(offset.sum(rows.row(r)));
    return Vectors.of(
        rows.rows(), r -> rounding.index(rows.get(r, index)) - shift.applyAsDouble(r));
  }

  public static ColumnCodec read(Packed.Reader in, int index, Column column) {
    if (column.hasStates()) {
      LabelVariable labels = LabelVariable.read(in);
      if (labels.labels() != column.states()) {
        throw new InputException(
            "the column " + Messages.quoted(column.name()) + " has other labels than its arrays");
      }
      return ofLabels(index, labels);
    }
    Rounding rounding = Rounding.read(in);
    Offset offset = Offset.read(in);
    double[] facts = in.next();
    int split = (int) facts[2];
    Allowed range = Allowed.between(facts[0], facts[1]);
    List<CalendarField> fields = CalendarField.split(split, facts[3]);
    List<Variable> variables =
        fields.stream().<Variable>map(field -> NumberVariable.read(in)).toList();
    Optional<NumberVariable> alone =
        offset.equals(Offset.NONE) ? Optional.empty() : Optional.of(NumberVariable.read(in));
    return new ColumnCodec(index, rounding, offset, range, split, fields, variables, alone);
  }

  public void write(Packed.Writer out) {
    if (!isLabel()) {
      rounding.write(out);
      offset.write(out);
      out.add(range.low(), range.high(), split, fields.get(0).ticksPerDay());
    }
    variables.forEach(variable -> variable.write(out));
    alone.ifPresent(variable -> variable.write(out));
  }

  public boolean isLabel() {
    return variables.get(0) instanceof LabelVariable;
  }

  /** How many it has; 0 for a number. */
  public int labels() {
    return variables.get(0) instanceof LabelVariable own ? own.labels() : 0;
  }

  /** The same with its range longer by so much at each end. */
  public ColumnCodec widened(double more) {
    Allowed wider = Allowed.between(range.low() - more, range.high() + more);
    return new ColumnCodec(column, rounding, offset, wider, split, fields, variables, alone);
  }

  /** The row's cell less its offset, in steps; NaN if either is blank. */
  public double encode(double[] row) {
    return rounding.index(row[column]) - rounding.index(offset.sum(row));
  }

  public double[] encode(double[][] rows) {
    double[] steps = new double[rows.length];
    boolean isLabel = isLabel();
    for (int r = 0; r < rows.length; r++) {
      steps[r] = isLabel ? rows[r][column] : encode(rows[r]);
    }
    return steps;
  }

  /** The cell that {@link #encode} would turn into this many steps. */
  public double decode(double steps, double[] row) {
    return decoder(row).applyAsDouble(steps);
  }

  /** The same, for many numbers of steps in one row. */
  public DoubleUnaryOperator decoder(double[] row) {
    double shift = rounding.index(offset.sum(row));
    double first = rounding.index(range.low());
    double last = rounding.index(range.high());
    // An end of the range may have more digits than the finest step.
    return steps ->
        steps + shift == first
            ? range.low()
            : steps + shift == last ? range.high() : rounding.value(steps + shift);
  }

  /** Some values of the cell, in the terms of {@link #encode}. Only a label's test carries over. */
  public Allowed encode(Allowed values, double[] row) {
    if (isLabel() || values.isAny()) {
      return values;
    }
    double shift = rounding.index(offset.sum(row));
    // The ends of a sum may be out by a rounding error.
    boolean toNearest = values.isOneValue() || values.equals(range);
    double low = toNearest ? rounding.index(values.low()) : rounding.ceiling(values.low());
    double high = toNearest ? rounding.index(values.high()) : rounding.floor(values.high());
    return Allowed.between(low - shift, high - shift);
  }

  /** Whether a value is among some, which may be one value that is out by a rounding error. */
  public boolean allows(Allowed values, double value) {
    return values.isOneValue()
        ? rounding.index(values.low()) == rounding.index(value) && values.passes(value)
        : values.contains(value);
  }

  /** The nearest number in the range. */
  public double clamped(double value) {
    return Vectors.clamp(value, range.low(), range.high());
  }

  /** The steps that an equation leaves the cell, unless they are none, or too many to matter. */
  public Optional<Uniform> solutions(Allowed values, double[] row) {
    Allowed steps =
        isLabel()
            ? Allowed.between(
                Math.max(0, Math.ceil(values.low())),
                Math.min(labels() - 1, Math.floor(values.high())))
            : encode(values, row);
    return !values.isAny()
            && steps.low() <= steps.high()
            && steps.width() < 1e9
            && fields.size() == 1
        ? Optional.of(new Uniform(steps.low(), steps.high()))
        : Optional.empty();
  }

  /** The log-density of a cell whose offset is blank, by the column's own distribution. */
  public double logDensityAlone(double value) {
    return alone.orElseThrow().logMass(rounding.index(value)) + rounding.logJacobian();
  }

  /** What was found out about the column, in words; empty if there is nothing to say. */
  public List<String> findings(Schema schema) {
    Column own = schema.columns().get(column);
    if (variables.get(0) instanceof LabelVariable labels) {
      return labels.pooled() > 0
          ? List.of(
              labels.pooled() + " of its " + labels.labels() + " labels are uncommon, and pooled")
          : List.of();
    }
    if (range.isOneValue()) {
      return List.of("always " + own.spell(range.low()));
    }
    List<String> found = new ArrayList<>();
    found.add("from " + own.spell(range.low()) + " to " + own.spell(range.high()));
    if (own.notation().time().isEmpty() && range.width() < rounding.value(1e7)) {
      BigDecimal step = BigDecimal.valueOf(rounding.value(1));
      found.add(
          rounding.isClock()
              ? "a time of day"
              : "in steps of " + step.stripTrailingZeros().toPlainString());
    }
    NumberVariable whole = alone.orElse((NumberVariable) variables.get(0));
    for (double k : whole.frequent) {
      double mass = whole.marginal.mass(k);
      if (split == 0 && mass >= 0.1 && mass * (whole.marginal.high() - whole.marginal.low()) > 5) {
        found.add(Math.round(100 * mass) + "% at " + own.spell(rounding.value(k)));
      }
    }
    if (split > 0) {
      found.add(
          "by " + String.join(" and ", fields.stream().map(f -> f.unit().toString()).toList()));
    }
    alone.ifPresent(unused -> found.add("measured from " + offset.spelled(schema.names())));
    return found;
  }

  private static ColumnCodec ofLabels(int index, LabelVariable labels) {
    List<CalendarField> whole = CalendarField.split(0, 0);
    return new ColumnCodec(
        index,
        Rounding.WHOLE,
        Offset.NONE,
        Allowed.ANY,
        0,
        whole,
        List.of(labels),
        Optional.empty());
  }

  private static int bestSplit(Function<CalendarField, SharedCounts> ofField, double ticksPerDay) {
    ToDoubleFunction<SharedCounts> merit =
        own ->
            Marginal.fit(own).logLikelihood()
                + (own.cells().values.length > 1 ? 1 : -1) * FIELD_BONUS;
    IntToDoubleFunction ofSplit =
        i -> CalendarField.split(i, ticksPerDay).stream().map(ofField).mapToDouble(merit).sum();
    return Vectors.argmax(Vectors.of(CalendarField.SPLIT_COUNT, ofSplit));
  }
}
