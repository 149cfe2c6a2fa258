package org.neboa.domain.internal.frameworks.mixing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.neboa.api.Checkpoints;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Explainer;
import org.neboa.api.FitContext;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/** Fits and restores a model of each class, of any family, under the classes' shares. */
public final class PerClass {
  /** The family name in the snapshot, whose children are the classes' models. */
  public static final String NAME = "per-class";

  private PerClass() {}

  public static Model fit(Estimator estimator, Table train, int label, FitContext context) {
    Column column = train.schema().columns().get(label);
    Refuse.when(train.width() < 2, "the table has no column besides the label");

    Optional<Table> validation = context.validation().map(rows -> rows.alignedTo(train.schema()));
    List<Model> models = new ArrayList<>();
    double[] shares = new double[column.states()];
    for (int c : Vectors.range(shares.length)) {
      UnaryOperator<Table> ofClass = rows -> ofClass(rows, label, c);
      Table own = ofClass.apply(train);
      String name = "class " + Messages.quoted(column.spell(c));
      context.progress().note("Fitting " + name + " to " + own + ".");
      Optional<Table> held = validation.map(ofClass).filter(rows -> rows.rows() > 0);
      Checkpoints checkpoints = context.checkpoints().within("class-" + c);
      Optional<Snapshot> start = context.start().map(model -> model.children().get(c));
      FitContext ofOne =
          new FitContext(
              context.engine(), context.seed(), held, context.progress(), checkpoints, start);
      try {
        models.add(estimator.fit(own, ofOne));
      } catch (InputException fault) {
        throw fault.at("among the rows of " + name);
      }
      String lost = "a model for each class must keep every column, so it cannot take weights";
      Refuse.when(!models.get(c).schema().equals(own.schema()), lost);
      shares[c] = (double) own.rows() / train.rows();
    }
    Named<Array> arrays = Named.of("shares", Array.vector(shares));
    List<Snapshot> children = models.stream().map(Model::snapshot).toList();
    Snapshot snapshot =
        new Snapshot(NAME, Settings.of("label", label), train.schema(), arrays, children);
    return classifier(snapshot, label, models);
  }

  public static Model restore(Snapshot snapshot, Function<Snapshot, Model> restoreChild) {
    Schema schema = snapshot.schema();
    Setting<Integer> index = Setting.integer("label", 0, schema.width() - 1, "the label's index");
    int label = snapshot.settings().get(index);
    int classes = schema.columns().get(label).states();
    double[] shares = snapshot.array("shares", Shape.of(classes)).toDoubles();
    Schema rest = Table.blank(schema, 0).withoutColumn(label).schema();
    Refuse.when(
        snapshot.children().size() != classes
            || !snapshot.children().stream().allMatch(child -> child.schema().equals(rest))
            || Arrays.stream(shares).anyMatch(share -> share <= 0)
            || Math.abs(Arrays.stream(shares).sum() - 1) > 1e-9,
        "each class needs a positive share, all summing to 1, and a model of the other columns");
    return classifier(snapshot, label, snapshot.children().stream().map(restoreChild).toList());
  }

  static Model classifier(Snapshot snapshot, int label, List<Model> models) {
    return models.stream().allMatch(Explainer.class::isInstance)
        ? new BayesClassifier.Explaining(snapshot, label, models)
        : new BayesClassifier(snapshot, label, models);
  }

  /** The rows of one class, without their label. */
  private static Table ofClass(Table rows, int label, int wanted) {
    double[] values = rows.column(label);
    int blank = RowGroups.blanks(values).nextSetBit(0);
    Refuse.when(blank >= 0, "row " + (blank + 1) + " has no label; give it one or remove the row");
    return RowGroups.where(rows, r -> values[r] == wanted).withoutColumn(label);
  }
}
