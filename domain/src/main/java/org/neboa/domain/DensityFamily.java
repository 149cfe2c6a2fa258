package org.neboa.domain;

import java.util.List;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.codecs.RealCoding;
import org.neboa.domain.internal.frameworks.density.DensityModel;

/**
 * Any family that is trained by gradient and scores exactly. It supplies a {@link Density}, which
 * is its parameters, loss, scores and draws. Batches, scaling, training and saving are done here.
 * It reads bits unless it overrides {@link #reads}, and is conditional if the rows have inputs.
 */
public abstract class DensityFamily extends TrainedFamily {
  private final String name;
  private final String summary;

  protected DensityFamily(String name, String summary) {
    this.name = name;
    this.summary = summary;
  }

  /** For rows of so many inputs, followed by so many other columns. */
  protected abstract Density density(Settings settings, int inputs, int outputs);

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String summary() {
    return summary;
  }

  @Override
  public boolean takesInputs() {
    return true;
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of();
  }

  @Override
  protected final Named<Array> constants(Settings settings, Table rows, Table train, long seed) {
    return RealCoding.constants(rows, train);
  }

  @Override
  final Table arranged(Snapshot snapshot, Table rows) {
    return DensityModel.arranged(RealCoding.restore(snapshot), rows, DType.FLOAT32);
  }

  @Override
  protected final List<Parameter> parameters(Snapshot snapshot) {
    return density(snapshot).parameters();
  }

  @Override
  protected final Objective loss(Snapshot snapshot, Split data) {
    return density(snapshot);
  }

  @Override
  protected final Model model(Snapshot snapshot) {
    return snapshot.schema().inputs().length == 0
        ? new DensityModel(snapshot, density(snapshot))
        : new DensityModel.GivenInputs(snapshot, density(snapshot));
  }

  private Density density(Snapshot snapshot) {
    int inputs = snapshot.schema().inputs().length;
    return density(snapshot.settings(), inputs, snapshot.schema().width() - inputs);
  }
}
