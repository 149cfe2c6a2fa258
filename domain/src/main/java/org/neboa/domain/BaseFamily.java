package org.neboa.domain;

import java.util.ArrayList;
import java.util.List;
import org.neboa.api.BlanksException;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Inputs;

/** Validates settings and rows for a family, which supplies the fit and the model. */
public abstract class BaseFamily implements Family {

  /**
   * Fits rows that are as the family {@link #reads} them, and have blanks only if it takes any in a
   * fit. The settings are validated.
   */
  protected abstract Model fit(Settings settings, Table rows, FitContext context);

  /** The model of a snapshot whose settings are validated. */
  protected abstract Model model(Snapshot snapshot);

  @Override
  public final Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) -> {
      Inputs.requireTaken(this, train.schema());
      Table rows = reads(train, validated);
      if (!withAnyBlanks().contains(BlanksException.Task.FIT)) {
        BlanksException.refuseAny(
            rows, BlanksException.Task.FIT, name() + " is fitted on complete rows");
      }
      return fit(validated, rows, context);
    };
  }

  @Override
  public Model restore(Snapshot snapshot) {
    Inputs.requireTaken(this, snapshot.schema());
    Settings validated = snapshot.settings().validated(settings());
    return model(new Snapshot(name(), validated, snapshot.schema(), snapshot.arrays()));
  }

  /** Some lists of settings, end to end. */
  @SafeVarargs
  protected static List<Setting<?>> joined(List<? extends Setting<?>>... lists) {
    List<Setting<?>> all = new ArrayList<>();
    for (List<? extends Setting<?>> list : lists) {
      all.addAll(list);
    }
    return List.copyOf(all);
  }
}
