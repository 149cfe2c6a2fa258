package org.neboa.domain;

import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Readings;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Session;
import org.neboa.api.tensor.Step;
import org.neboa.api.tensor.Tensor;
import org.neboa.domain.internal.training.Reparameterised;

/**
 * What the families that are trained by gradient share: settings, parameters and the training loop.
 */
public abstract class TrainedFamily implements Family {
  TrainedFamily() {}

  /** The settings particular to this family. */
  protected abstract List<Setting<?>> ownSettings();

  /**
   * Gives each of its {@code auto} settings a value for this data, and any training ones it likes.
   */
  protected Settings suit(Settings settings, Table train) {
    return settings;
  }

  /** The arrays of a model of this many columns. */
  protected abstract List<Parameter> parameters(Settings settings, int columns);

  /**
   * From the arrays that training moves to the model's, for a family that trains in other
   * coordinates.
   */
  protected UnaryOperator<Named<Tensor>> fromTrainingCoordinates(Settings settings, Table train) {
    return UnaryOperator.identity();
  }

  /** The settings of the mechanism that the family is built on. */
  abstract List<Setting<?>> mechanismSettings();

  abstract Model fit(Settings settings, Table data, FitContext context);

  /** The model of a snapshot whose settings are validated and whose parameters are checked. */
  abstract Model model(Snapshot snapshot, Named<Array> parameters);

  @Override
  public final List<Setting<?>> settings() {
    return Stream.of(ownSettings(), mechanismSettings(), TrainingSettings.ALL)
        .flatMap(List::stream)
        .toList();
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  public final Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) -> {
      Table rows = reads(train, validated);
      if (!withAnyBlanks().contains(BlanksException.Task.FIT)) {
        Split.refuseBlanks(rows, context, name());
      }
      return fit(validated, rows, context);
    };
  }

  @Override
  public final Model restore(Snapshot snapshot) {
    Settings settings = snapshot.settings().validated(settings());
    Schema schema = Readings.require(snapshot.schema(), columnType(settings));
    Named<Array> parameters = Parameter.restore(parameters(settings, schema.width()), snapshot);
    return model(
        new Snapshot(name(), settings, schema, snapshot.arrays().with(parameters)), parameters);
  }

  Column.Type columnType(Settings settings) {
    return Column.Type.BINARY;
  }

  /**
   * The model's arrays after training under settings that are {@link #complete}.
   *
   * @param check is given the starting arrays, and the function from them to the model's
   */
  final Named<Array> train(
      Objective objective,
      Settings settings,
      Split data,
      FitContext context,
      BiConsumer<Named<Array>, UnaryOperator<Named<Tensor>>> check) {
    List<Parameter> parameters = parameters(settings, data.train().width());
    UnaryOperator<Named<Tensor>> usual = fromTrainingCoordinates(settings, data.train());
    UnaryOperator<Named<Tensor>> toModel =
        context
            .start()
            .map(model -> Reparameterised.fixing(Parameter.restore(parameters, model), usual))
            .orElse(usual);
    Named<Array> learned =
        new Trainer(new Reparameterised(objective, toModel), settings, data, context)
            .fit(parameters, start -> check.accept(start, toModel));
    try (Session session = context.engine().open(learned)) {
      return session.run(
          (state, in) -> new Step.Result(Named.none(), toModel.apply(state)), Named.none());
    }
  }

  /** The settings with nothing left to {@code auto} that training needs. */
  final Settings complete(Settings settings, Split data) {
    return TrainingSettings.complete(
        suit(TrainingSettings.withFewerEpochsIfLarge(settings, data.train()), data.train()),
        data.train().rows());
  }
}
