package org.neboa.internal.verbs;

import com.google.common.collect.Sets;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.neboa.api.InputException;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Sequential;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Engine;
import org.neboa.domain.internal.evaluation.RowScorer;
import org.neboa.domain.internal.monitoring.Baseline;
import org.neboa.internal.config.Remedies;

/**
 * A model, with all that the verbs need to run it, and a seed for any that is given none. The
 * engine is asked for only when there is work, since the first call opens the backend.
 *
 * @param unknown the columns whose blanks are no evidence
 */
public record ModelContext(
    Model model,
    Optional<Provenance> provenance,
    Baseline baseline,
    Set<String> unknown,
    Supplier<Engine> engine,
    Progress progress,
    long seed,
    Remedies remedies) {
  public Schema schema() {
    return model.schema();
  }

  /** The model as one of its capabilities. {@code lacking} ends the message if it lacks that. */
  public <T extends Model> T as(Class<T> capability, String lacking) {
    if (!capability.isInstance(model)) {
      throw new InputException("this " + model.snapshot().family() + " model " + lacking);
    }
    return capability.cast(model);
  }

  public ModelContext withUnknown(Set<String> columns) {
    return new ModelContext(
        model.withUnknown(columns),
        provenance,
        baseline,
        Sets.union(unknown, columns).immutableCopy(),
        engine,
        progress,
        seed,
        remedies);
  }

  public <T> T run(Function<RowScorer, T> work) {
    return remedies.around(
        () -> work.apply(new RowScorer(model, provenance, engine.get(), progress)));
  }

  /** Binds rows that must hold no invalid number. */
  public Binding bind(Table rows) {
    Table keyed = model instanceof Sequential ? Sequences.keyed(rows, schema()) : rows;
    return Binding.of(model, keyed).requireValid();
  }

  /** For a model of sequences, each row gains what it needs to be asked about alone. */
  public Table withPasts(Table rows) {
    return model instanceof Sequential own ? run(on -> own.withPasts(rows, on.engine())) : rows;
  }

  /** Checks an option that is a probability. */
  public static double requireShare(double value, String what) {
    if (!(value > 0 && value < 1)) {
      throw new InputException(what + " must lie between 0 and 1, not " + Messages.number(value));
    }
    return value;
  }
}
