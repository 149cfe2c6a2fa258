package org.neboa.domain.internal.frameworks.perclass;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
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
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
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
  public List<Scores> scoreClasses(Table rows, Engine engine) {
    Table unlabelled = withLabel(rows).withoutColumn(labelColumn);
    List<Scores> joint = new ArrayList<>();
    for (Model model : models) {
      Scores own = model.score(unlabelled, engine);
      double logShare = Math.log(snapshot.arrays().get("shares").get(joint.size()));
      joint.add(
          new Scores(
              Arrays.stream(own.logDensities()).map(log -> logShare + log).toArray(),
              own::kind,
              own.error()));
    }
    return joint;
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = withLabel(given);
    List<Scores> each = scoreClasses(rows, engine);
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
    List<Scores> each = unlabelled ? scoreClasses(rows, engine) : List.of();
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
                    models.get(c), own.withoutColumn(labelColumn), randomness.branch(c).asLong());
            return filled.withColumn(labelColumn, label(), Vectors.filled(own.rows(), c));
          } catch (BlanksException fault) {
            throw fault.at("among the rows of class " + Messages.quoted(label().spell(c)));
          }
        });
  }

  static double[] logJoint(List<Scores> classes, int row) {
    return classes.stream().mapToDouble(scores -> scores.logDensity(row)).toArray();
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

  Table withLabel(Table rows) {
    return Binding.of(this, rows).all().alignedTo(schema());
  }
}
