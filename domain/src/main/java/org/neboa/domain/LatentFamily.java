package org.neboa.domain;

import java.util.List;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.families.Takes;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.RealCoding;
import org.neboa.domain.internal.frameworks.latent.LatentModel;
import org.neboa.domain.internal.frameworks.latent.WeightedBound;
import org.neboa.domain.internal.inference.chains.ImportanceScores;

/**
 * A family of directed models with latent variables. It supplies a prior, a decoder and a proposal.
 * Training by the importance-weighted bound, scores with their errors, fills and features are done
 * here. It reads bits, or else numbers as reals, and takes any blanks.
 */
public abstract class LatentFamily extends TrainedFamily implements Takes.AnyBlanks {
  /** The draws of z for each row in training. 1 gives the usual variational bound. */
  public static final Setting<Integer> DRAWS = WeightedBound.DRAWS;

  /** For columns that are all binary or all real. */
  protected abstract LatentVariables variables(Settings settings, Schema columns);

  @Override
  public Table reads(Table rows, Settings settings) {
    return ColumnTypes.asBitsOrReals(rows, name());
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return List.of(DRAWS, ImportanceScores.SAMPLES.byDefault(1000), LatentModel.BURN_IN);
  }

  @Override
  protected final Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    return RealCoding.constants(rows, train);
  }

  @Override
  final Settings complete(Settings settings, Table train) {
    return TrainingSettings.complete(settings.suggest(DRAWS, 5), train.rows());
  }

  @Override
  protected final List<Parameter> parameters(Snapshot snapshot) {
    return variables(snapshot.settings(), snapshot.schema()).parameters();
  }

  @Override
  protected final Objective loss(Snapshot snapshot, Split data) {
    return bound(snapshot);
  }

  @Override
  protected final Model model(Snapshot snapshot) {
    return new LatentModel(snapshot, bound(snapshot));
  }

  private WeightedBound bound(Snapshot snapshot) {
    Settings settings = snapshot.settings();
    return new WeightedBound(
        variables(settings, snapshot.schema()), RealCoding.restore(snapshot), settings);
  }
}
