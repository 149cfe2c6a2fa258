package org.neboa.domain.internal.families.forest;

import java.util.List;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.domain.BaseFamily;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.events.EventFit;
import org.neboa.domain.internal.frameworks.events.EventModel;
import org.neboa.domain.internal.frameworks.forests.ForestChain;
import org.neboa.domain.internal.frameworks.forests.Lesson;
import org.neboa.domain.internal.frameworks.forests.VariableForest;
import org.neboa.domain.internal.frameworks.tabular.EncodedTable;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.TableRows;
import org.neboa.domain.internal.frameworks.tabular.TabularFamily;

/** The family {@code forest}: a {@link ForestChain} over a table's variables. */
public final class ForestFamily extends BaseFamily implements TabularFamily {
  @Override
  public String name() {
    return "forest";
  }

  @Override
  public String summary() {
    return "Bayesian network of small forests, for real tables: quick to fit, score and sample;"
        + " exact log-density";
  }

  @Override
  public List<Setting<?>> settings() {
    return joined(
        VariableForest.Size.SETTINGS, EncodedTable.SETTINGS, List.of(TrainingSettings.HOLDOUT));
  }

  @Override
  protected Model fit(Settings settings, Table rows, FitContext context) {
    return rows.schema().isSequential()
        ? EventFit.of(this, settings, rows, context)
        : fitEncoded(settings, EncodedTable.of(settings, rows, context), context);
  }

  @Override
  public Model restore(Snapshot snapshot) {
    return snapshot.schema().isSequential()
        ? EventModel.restore(this, snapshot)
        : super.restore(snapshot);
  }

  @Override
  public Model fitEncoded(Settings settings, EncodedTable data, FitContext context) {
    TableCodec codec = data.codec();
    ForestChain forests = ForestChain.fit(Lesson.of(codec, data.split()), settings, context);
    Snapshot snapshot =
        new Snapshot(name(), settings, codec.schema, codec.toArrays().with(forests.toArrays()));
    return new ForestModel(snapshot, new TableRows(codec), forests);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    return checked(
        () -> {
          TableCodec codec = TableCodec.restore(snapshot);
          return new ForestModel(
              snapshot, new TableRows(codec), ForestChain.restore(codec, snapshot));
        });
  }
}
