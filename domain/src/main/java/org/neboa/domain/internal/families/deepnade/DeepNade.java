package org.neboa.domain.internal.families.deepnade;

import java.util.List;
import java.util.Set;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.Model;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;

/**
 * The family {@code deep-nade}. A table of bits goes to {@link BitDeepNade}, which takes many
 * columns in one step, and any other table to {@link MixedDeepNade}.
 */
public final class DeepNade implements Family {
  private final BitDeepNade bits = new BitDeepNade();
  private final MixedDeepNade mixed = new MixedDeepNade();

  @Override
  public String name() {
    return bits.name();
  }

  @Override
  public String summary() {
    return bits.summary();
  }

  @Override
  public List<Setting<?>> settings() {
    return bits.settings();
  }

  @Override
  public Set<BlanksException.Task> withAnyBlanks() {
    return bits.withAnyBlanks();
  }

  @Override
  public Table reads(Table rows, Settings settings) {
    return rows;
  }

  @Override
  public boolean takesStart() {
    return true;
  }

  @Override
  public Estimator estimator(Settings settings) {
    Settings validated = settings.validated(settings());
    return (train, context) -> forColumns(train.schema()).estimator(validated).fit(train, context);
  }

  @Override
  public Model restore(Snapshot snapshot) {
    return forColumns(snapshot.schema()).restore(snapshot);
  }

  private Family forColumns(Schema schema) {
    return schema.allAre(Column.Type.BINARY) ? bits : mixed;
  }
}
