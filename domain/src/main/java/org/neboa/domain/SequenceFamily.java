package org.neboa.domain;

import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.neboa.api.BlanksException;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.frameworks.sequence.RecurrentModel;
import org.neboa.domain.internal.frameworks.sequence.Windows;

/**
 * A family of recurrent models of sequences of bits. It supplies {@link RecurrentConditionals}.
 * Training through time, scores, samples, lengths, fills and predictions are done here.
 */
public abstract class SequenceFamily extends TrainedFamily {
  /** For rows of so many bits. */
  protected abstract RecurrentConditionals conditionals(Settings settings, int columns);

  @Override
  public final boolean takesSequences() {
    return true;
  }

  @Override
  public final boolean takesStart() {
    return false;
  }

  @Override
  public final Table reads(Table rows, Settings settings) {
    return ColumnTypes.asBits(Sequences.require(rows, name()), name());
  }

  @Override
  public final Set<BlanksException.Task> withAnyBlanks() {
    return Set.of(BlanksException.Task.FILL);
  }

  @Override
  final List<Setting<?>> mechanismSettings() {
    return List.of(Windows.LENGTH);
  }

  /** Training takes windows as its rows, but parameters start from the rows in them. */
  @Override
  protected final List<Parameter> parameters(Snapshot snapshot) {
    UnaryOperator<Parameter> ofFrames =
        own ->
            new Parameter(
                own.name(),
                own.shape(),
                (windows, random) ->
                    own.start().values(Windows.rowsOf(windows, snapshot.schema()), random));
    return conditionals(snapshot).parameters().stream().map(ofFrames).toList();
  }

  @Override
  protected final Objective loss(Snapshot snapshot, Split data) {
    return new Windows(conditionals(snapshot), snapshot.schema().width());
  }

  @Override
  protected final Model model(Snapshot snapshot) {
    return new RecurrentModel(snapshot, conditionals(snapshot));
  }

  @Override
  protected final Model fit(Settings given, Table rows, FitContext context) {
    Split split = Split.of(rows, context, given);
    BlanksException.refuseAny(
        split.validation(), BlanksException.Task.FIT, name() + " is validated on complete rows");
    Split windows = split.map(own -> Windows.of(own, given.get(Windows.LENGTH)));
    Settings chosen = chooseSettings(given, split.train()).suggest(TrainingSettings.BATCH, 8);
    Settings settings = TrainingSettings.complete(chosen, windows.train().rows());
    Snapshot trained =
        train(new Snapshot(name(), settings, rows.schema(), Named.none()), windows, context);
    return restore(
        new RecurrentModel(trained, conditionals(trained)).withEndings(rows, 1, context));
  }

  private RecurrentConditionals conditionals(Snapshot snapshot) {
    return conditionals(snapshot.settings(), snapshot.schema().width());
  }
}
