package org.neboa.domain;

import java.util.List;
import org.neboa.api.Model;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;

/** A model that keeps its learned arrays and its loss, so that its gradients can be checked. */
public abstract class TrainedModel implements Model {
  private final Snapshot snapshot;
  private final Named<Array> parameters;

  /**
   * Takes the parameters out of a snapshot and checks them. Its own snapshot has just those and the
   * constants.
   */
  protected TrainedModel(Snapshot given, List<Parameter> declared, Named<Array> constants) {
    this.parameters = Parameter.restore(declared, given);
    this.snapshot = given.withArrays(parameters.with(constants));
  }

  /** Shares another's arrays, and so what an engine has uploaded of them. */
  protected TrainedModel(TrainedModel other) {
    this.parameters = other.parameters;
    this.snapshot = other.snapshot;
  }

  @Override
  public final Snapshot snapshot() {
    return snapshot;
  }

  public final Named<Array> parameters() {
    return parameters;
  }

  public abstract Objective objective();
}
