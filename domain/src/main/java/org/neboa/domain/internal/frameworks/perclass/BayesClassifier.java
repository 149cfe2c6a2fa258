package org.neboa.domain.internal.frameworks.perclass;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.Prediction;
import org.neboa.api.BlanksException;
import org.neboa.api.Classifier;
import org.neboa.api.Column;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.LogSpace;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.RowGroups;

/** {@code f(class, v) = share_class f_class(v)}. A label that is blank or absent is summed out. */
class BayesClassifier implements Classifier, Imputer {
  private static final int DRAWS_PER_GUESS = 63;

  private final Snapshot snapshot;
  final int labelColumn;
  final List<Model> models;

  BayesClassifier(Snapshot snapshot, int labelColumn, List<Model> models) {
    this.snapshot = snapshot;
    this.labelColumn = labelColumn;
    this.models = models;
  }

  @Override
  public Snapshot snapshot() {
    return snapshot;
  }

  @Override
  public int labelColumn() {
    return labelColumn;
  }

  @Override
  public boolean canScore(Table rows, Engine engine) {
    Table unlabelled = withLabel(rows).withoutColumn(labelColumn);
    return models.stream().allMatch(model -> model.canScore(unlabelled, engine));
  }

  /** To draw a label, every class must score the rows. */
  @Override
  public boolean canFill(Table given, Engine engine) {
    Table rows = withLabel(given);
    Table unlabelled = rows.withoutColumn(labelColumn);
    return (rows.known(labelColumn).count() == rows.rows() || canScore(rows, engine))
        && models.stream().allMatch(model -> Conditioning.of(model, engine).canFill(unlabelled));
  }

  @Override
  public Set<String> informativeBlanks() {
    return models.stream()
        .flatMap(model -> model.informativeBlanks().stream())
        .collect(Collectors.toSet());
  }

  @Override
  public Model withUnknown(Set<String> columns) {
    return PerClass.classifier(
        snapshot, labelColumn, models.stream().map(model -> model.withUnknown(columns)).toList());
  }

  @Override
  public Prediction classify(Table rows, Engine engine) {
    OptionalInt present = labelIn(rows);
    List<Scores> given =
        scoreClasses(present.isPresent() ? rows.withoutColumn(present.getAsInt()) : rows, engine);
    int classes = models.size();
    double[] probabilities =
        IntStream.range(0, rows.rows())
            .mapToObj(row -> posterior(given, row))
            .flatMapToDouble(Arrays::stream)
            .toArray();
    List<Optional<String>> truth =
        IntStream.range(0, rows.rows())
            .mapToObj(
                row ->
                    present.stream()
                        .filter(at -> !Double.isNaN(rows.get(row, at)))
                        .mapToObj(at -> rows.schema().columns().get(at).spell(rows.get(row, at)))
                        .findAny())
            .toList();
    boolean exact = given.stream().allMatch(scores -> scores.kind() == Kind.EXACT);
    return new Prediction(
        label(),
        Array.of(Shape.of(rows.rows(), classes), probabilities),
        truth,
        exact ? Kind.EXACT : Kind.APPROXIMATE);
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = withLabel(given);
    List<Scores> each = scoreClasses(rows.withoutColumn(labelColumn), engine);
    double[] logDensities = new double[rows.rows()];
    for (int row = 0; row < logDensities.length; row++) {
      double c = rows.get(row, labelColumn);
      logDensities[row] =
          Double.isNaN(c) ? LogSpace.sum(logJoint(each, row)) : logJoint(each, row)[(int) c];
    }
    double widest = each.stream().mapToDouble(scores -> scores.error().high()).max().orElseThrow();
    return new Scores(
        logDensities,
        row -> each.stream().map(scores -> scores.kind(row)).reduce(Kind.EXACT, Kind::and),
        new Interval(-widest, widest));
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    double[] shares = snapshot.arrays().get("shares").toDoubles();
    return byClass(
        Table.blank(schema(), count),
        seed,
        row -> shares,
        (model, own, ownSeed) -> model.sample(own.rows(), ownSeed, engine));
  }

  @Override
  public Table draw(Table given, long seed, Engine engine) {
    Table rows = withLabel(given);
    boolean unlabelled = Arrays.stream(rows.column(labelColumn)).anyMatch(Double::isNaN);
    List<Scores> each =
        unlabelled ? scoreClasses(rows.withoutColumn(labelColumn), engine) : List.of();
    return byClass(
        rows,
        seed,
        row -> posterior(each, row),
        (model, own, ownSeed) -> {
          if (!(model instanceof Imputer imputer)) {
            throw new InputException(model.snapshot().family() + " cannot fill blanks");
          }
          return imputer.draw(own, ownSeed, engine);
        });
  }

  @Override
  public Table guess(Table rows, long seed, Engine engine) {
    return Guesses.byDrawing(this, withLabel(rows), DRAWS_PER_GUESS, seed, engine);
  }

  private interface Filler {
    Table fill(Model model, Table rows, long seed);
  }

  /** Draws each blank label from its probabilities, then lets that class's model do the rest. */
  private Table byClass(Table rows, long seed, IntFunction<double[]> probabilities, Filler filler) {
    Randomness randomness = Randomness.of(seed).branch("classes");
    double[] u = randomness.uniforms(rows.rows());
    int[] classOfRow = new int[u.length];
    Arrays.setAll(
        classOfRow,
        row ->
            Double.isNaN(rows.get(row, labelColumn))
                ? new CategoricalSampler(probabilities.apply(row)).pick(u[row])
                : (int) rows.get(row, labelColumn));
    return RowGroups.map(
        rows,
        classOfRow,
        (c, own) -> {
          try {
            Table filled =
                filler.fill(
                    models.get(c),
                    own.withoutColumn(labelColumn),
                    randomness.branch(c).seed().toLongs()[0]);
            return filled.withColumn(labelColumn, label(), Vectors.filled(own.rows(), c));
          } catch (BlanksException fault) {
            throw fault.at("among the rows of class " + Messages.quoted(label().spell(c)));
          }
        });
  }

  List<Scores> scoreClasses(Table unlabelled, Engine engine) {
    return models.stream().map(model -> model.score(unlabelled, engine)).toList();
  }

  double[] logJoint(List<Scores> given, int row) {
    Array shares = snapshot.arrays().get("shares");
    return IntStream.range(0, models.size())
        .mapToDouble(c -> Math.log(shares.get(c)) + given.get(c).logDensity(row))
        .toArray();
  }

  private double[] posterior(List<Scores> given, int row) {
    double[] joint = logJoint(given, row);
    double evidence = LogSpace.sum(joint);
    if (Double.isInfinite(evidence)) {
      throw new InputException("row " + (row + 1) + " is impossible under every class");
    }
    return Arrays.stream(joint).map(x -> Math.exp(x - evidence)).toArray();
  }

  private Column label() {
    return schema().columns().get(labelColumn);
  }

  private OptionalInt labelIn(Table rows) {
    List<String> names = rows.schema().names();
    boolean byName = rows.schema().named() && names.containsAll(models.get(0).schema().names());
    boolean lacksIt =
        byName ? !names.contains(label().name()) : rows.width() == schema().width() - 1;
    return lacksIt
        ? OptionalInt.empty()
        : OptionalInt.of(schema().locateIn(rows.schema())[labelColumn]);
  }

  Table withLabel(Table rows) {
    return labelIn(rows).isPresent()
        ? rows.alignedTo(schema())
        : rows.alignedTo(models.get(0).schema())
            .withColumn(labelColumn, label(), Vectors.filled(rows.rows(), Double.NaN));
  }
}
