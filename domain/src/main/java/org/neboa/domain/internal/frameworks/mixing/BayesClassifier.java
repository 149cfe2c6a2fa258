package org.neboa.domain.internal.frameworks.mixing;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Collectors;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Explainer;
import org.neboa.api.Imputer;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.domain.internal.conditioning.Guesses;
import org.neboa.domain.internal.conditioning.Particles;
import org.neboa.domain.internal.math.CategoricalSampler;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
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
      double[] logs = Vectors.of(own.rows(), r -> logShare + own.logDensity(r));
      joint.add(new Scores(logs, own::kind, own.error()).withStdErrors(own::stdError));
    }
    return joint;
  }

  @Override
  public Scores score(Table given, Engine engine) {
    Table rows = withLabel(given);
    List<Scores> each = scoreClasses(rows, engine);
    Scores summed = ModelMixture.mixed(each, Vectors.filled(each.size(), 1));
    double[] labels = rows.column(labelColumn);
    IntToDoubleFunction logDensity =
        r -> (Double.isNaN(labels[r]) ? summed : each.get((int) labels[r])).logDensity(r);
    return new Scores(Vectors.of(labels.length, logDensity), summed::kind, summed.error())
        .withStdErrors(summed::stdError);
  }

  @Override
  public Table sample(int count, long seed, Engine engine) {
    double[] shares = snapshot.arrays().get("shares").toDoubles();
    Filler sample = (model, own, ownSeed) -> model.sample(own.rows(), ownSeed, engine);
    return byClass(Table.blank(schema(), count), seed, row -> shares, sample);
  }

  @Override
  public Table draw(Table given, long seed, Engine engine) {
    Table rows = withLabel(given);
    boolean unlabelled = Arrays.stream(rows.column(labelColumn)).anyMatch(Double::isNaN);
    List<Scores> each = unlabelled ? scoreClasses(rows, engine) : List.of();
    Filler draw =
        (model, own, ownSeed) -> {
          Refuse.when(
              !(model instanceof Imputer), model.snapshot().family() + " cannot fill blanks");
          return ((Imputer) model).draw(own, ownSeed, engine);
        };
    return byClass(rows, seed, row -> posterior(each, row), draw);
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
    for (int r = 0; r < u.length; r++) {
      double c = rows.get(r, labelColumn);
      classOfRow[r] =
          Double.isNaN(c) ? new CategoricalSampler(probabilities.apply(r)).pick(u[r]) : (int) c;
    }
    return RowGroups.map(
        rows,
        classOfRow,
        (c, own) -> {
          try {
            Table rest = own.withoutColumn(labelColumn);
            Table filled = filler.fill(models.get(c), rest, randomness.branch(c).asLong());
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
    double[] shares = Particles.shares(logJoint(given, row));
    Refuse.when(Doubles.max(shares) == 0, "row " + (row + 1) + " is impossible under every class");
    return shares;
  }

  private Column label() {
    return schema().columns().get(labelColumn);
  }

  Table withLabel(Table rows) {
    return Binding.of(this, rows).all().alignedTo(schema());
  }

  /**
   * A classifier whose classes' models can explain rows. A label's surprise is measured against the
   * most probable class. The other cells' come from the row's own class or, if it has no label,
   * from the most probable one.
   */
  static final class Explaining extends BayesClassifier implements Explainer {
    Explaining(Snapshot snapshot, int labelColumn, List<Model> explainers) {
      super(snapshot, labelColumn, explainers);
    }

    @Override
    public Array surprises(Table given, Engine engine) {
      Table rows = withLabel(given);
      Table unlabelled = rows.withoutColumn(labelColumn);
      List<Scores> each = scoreClasses(rows, engine);
      int width = rows.width();
      double[] nats = new double[rows.rows() * width];
      int[] classOfRow = new int[rows.rows()];
      for (int row = 0; row < classOfRow.length; row++) {
        double[] joint = logJoint(each, row);
        int best = Vectors.argmax(joint);
        double label = rows.get(row, labelColumn);
        classOfRow[row] = Double.isNaN(label) ? best : (int) label;
        nats[row * width + labelColumn] =
            joint[best] > joint[classOfRow[row]] ? joint[best] - joint[classOfRow[row]] : 0;
      }
      for (int c : Arrays.stream(classOfRow).distinct().toArray()) {
        int[] members = RowGroups.members(classOfRow, c);
        Array own = ((Explainer) models.get(c)).surprises(unlabelled.selectRows(members), engine);
        for (int cell = 0; cell < own.shape().size(); cell++) {
          int column = cell % (width - 1);
          nats[members[cell / (width - 1)] * width + (column < labelColumn ? column : column + 1)] =
              own.get(cell);
        }
      }
      return Array.of(Shape.of(rows.rows(), width), nats);
    }
  }
}
