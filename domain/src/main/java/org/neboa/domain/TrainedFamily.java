package org.neboa.domain;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.neboa.api.BlanksException;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;

/**
 * A family that is trained by gradient. It supplies its parameters, its loss and its model. Holding
 * out rows, training, checkpoints and going on from an earlier model are done here.
 *
 * <p>All three are built from a snapshot, so that a fit and a saved model cannot differ. Before
 * training, its arrays are the {@link #constants} alone.
 */
public abstract class TrainedFamily extends BaseFamily {

  /** The settings particular to this family. One with a training setting's name replaces that. */
  protected abstract List<Setting<?>> ownSettings();

  /** The arrays that training moves. */
  protected abstract List<Parameter> parameters(Snapshot snapshot);

  /** What training minimises on these rows. */
  protected abstract Objective loss(Snapshot snapshot, Split data);

  /**
   * Gives each of its {@code auto} settings a value for these rows, and any training ones it likes.
   */
  protected Settings chooseSettings(Settings settings, Table train) {
    return settings;
  }

  /**
   * What it works out before training, such as the columns' scales or their order. A fit that goes
   * on from a model keeps that model's, since its weights mean nothing under others.
   *
   * @param train the part of the rows that is not held out
   */
  protected Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    return Named.none();
  }

  /**
   * From the arrays that training moves to the model's, for a family that trains in other
   * coordinates.
   */
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Settings settings, Table train) {
    return UnaryOperator.identity();
  }

  /** The settings of the mechanism that the family is built on. */
  List<Setting<?>> mechanismSettings() {
    return List.of();
  }

  /** The rows as the loss takes them, such as in the model's order. */
  Table arranged(Snapshot snapshot, Table rows) {
    return rows;
  }

  /** The settings with nothing left to {@code auto} that training needs. */
  Settings complete(Settings settings, Table train) {
    return TrainingSettings.complete(settings, train.rows());
  }

  /** Adds what can only be worked out after training. */
  Snapshot finished(Snapshot trained, Table train, FitContext context) {
    return trained;
  }

  @Override
  public List<Setting<?>> settings() {
    Map<String, Setting<?>> all = new LinkedHashMap<>();
    joined(ownSettings(), mechanismSettings(), TrainingSettings.ALL)
        .forEach(own -> all.putIfAbsent(own.name(), own));
    return List.copyOf(all.values());
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  public Model restore(Snapshot snapshot) {
    Schema saved = snapshot.schema();
    Schema read = reads(Table.blank(saved, 0), snapshot.settings()).schema();
    for (int i = 0; i < saved.width(); i++) {
      ColumnTypes.require(saved.columns().get(i), read.columns().get(i).type());
    }
    return super.restore(snapshot);
  }

  @Override
  protected Model fit(Settings given, Table rows, FitContext context) {
    Split split = Split.of(rows, context.withProgress(Progress.SILENT), given);
    Optional<Named<Array>> earlier = context.start().map(Snapshot::arrays);
    Named<Array> constants =
        earlier.orElseGet(() -> constants(given, rows, split.train(), context.seed()));
    // Only now, since a bad setting such as an order is refused with the constants.
    split.announce(context);
    Snapshot untrained = new Snapshot(name(), given, rows.schema(), constants);
    Split data = split.map(own -> arranged(untrained, own));
    Table train = data.train();
    Settings sized = TrainingSettings.withFewerEpochsIfLarge(given, train);
    Settings settings = complete(chooseSettings(sized, train), train);
    Snapshot trained =
        train(new Snapshot(name(), settings, rows.schema(), constants), data, context);
    return restore(finished(trained, train, context));
  }

  /**
   * The last step of {@link #fit}, for a family that prepares its own rows. It adds the learned
   * arrays to a snapshot whose settings are {@link TrainingSettings#complete}.
   */
  protected final Snapshot train(Snapshot untrained, Split data, FitContext context) {
    return train(untrained, data, context, UnaryOperator.identity());
  }

  /** The same, for a family whose model holds something that it works out from those arrays. */
  protected final Snapshot train(
      Snapshot untrained, Split data, FitContext context, UnaryOperator<Snapshot> toSaved) {
    if (!withAnyBlanks().contains(BlanksException.Task.FIT)) {
      BlanksException.refuseAny(
          data.validation(), BlanksException.Task.FIT, name() + " is validated on complete rows");
    }
    Settings settings = untrained.settings();
    List<Parameter> parameters = parameters(untrained);
    UnaryOperator<Named<Tensor>> usual = fromTrainingCoordinates(settings, data.train());
    UnaryOperator<Named<Tensor>> toModel =
        context.start().map(old -> fixing(Parameter.restore(parameters, old), usual)).orElse(usual);
    Step convert = (state, in) -> new Step.Result(Named.none(), toModel.apply(state));
    Function<Named<Array>, Snapshot> snapshot =
        weights -> {
          try (Session session = context.engine().open(weights)) {
            Named<Array> learned = session.run(convert, Named.none());
            return toSaved.apply(
                untrained.withArrays(
                    learned.with(untrained.arrays().only(key -> !learned.has(key)))));
          }
        };
    Trainer trainer = new Trainer(loss(untrained, data), toModel, settings, data, context);
    return snapshot.apply(
        trainer.fit(parameters, snapshot.andThen(own -> Optional.of(restore(own)))));
  }

  /**
   * A change of coordinates, shifted so that it takes a model's arrays to themselves. Training can
   * then start from that model, although the change has no inverse at hand.
   */
  private static UnaryOperator<Named<Tensor>> fixing(
      Named<Array> model, UnaryOperator<Named<Tensor>> toModel) {
    return learned -> {
      Named<Tensor> start =
          learned.mapNamed((name, like) -> Tensor.constant(model.get(name).cast(like.type())));
      Named<Tensor> moved = toModel.apply(start);
      Named<Tensor> now = toModel.apply(learned);
      Named<Tensor> changed = now.only(name -> !now.get(name).equals(learned.get(name)));
      return now.with(
          changed.mapNamed((name, own) -> own.plus(start.get(name).minus(moved.get(name)))));
    };
  }
}
