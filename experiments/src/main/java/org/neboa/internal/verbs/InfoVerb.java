package org.neboa.internal.verbs;

import java.time.LocalDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.FileLayout;
import org.neboa.api.Findings;
import org.neboa.api.Model;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.TimeFormat;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.network.Factorised;
import org.neboa.api.network.Network;
import org.neboa.datasets.internal.tables.people.StandIns;
import org.neboa.domain.internal.evaluation.GivenStructure;
import org.neboa.domain.internal.evaluation.MixtureFamily;

/** Describes a model: its columns, its structure, its settings and how it was made. */
public final class InfoVerb {
  /** The array in which a saved model of any family keeps its normalising constant. */
  private static final String LOG_Z = "log_z";

  /** Its fields all differ, so that it shows their order. */
  private static final LocalDateTime EXAMPLE_TIME = LocalDateTime.of(1999, 12, 31, 23, 58, 59);

  private final Map<String, String> facts = new LinkedHashMap<>();

  private InfoVerb() {}

  /** Each fact under its name, in the order in which to show them. */
  public static Map<String, String> describe(Model model, Optional<Provenance> provenance) {
    InfoVerb info = new InfoVerb();
    info.facts.put("family", model.snapshot().family());
    info.addColumns(model.schema());
    info.addParameters(model, model.schema().layout());
    provenance.ifPresent(info::addOrigin);
    return Collections.unmodifiableMap(info.facts);
  }

  private void addColumns(Schema schema) {
    String names = schema.named() ? ": " + Messages.listed(schema.names()) : ", with no header";
    facts.put("columns", schema.width() + names);
    if (!schema.columns().stream().allMatch(c -> c.type() == Column.Type.BINARY && c.isNumeric())) {
      schema.columns().forEach(each -> facts.put("column " + each.name(), described(each, schema)));
    }
    for (Unmodelled column : schema.layout().unmodelled()) {
      String name = column.name();
      Optional<String> like =
          column.standIn().map(own -> "like " + new StandIns(own, name, 0).spell(own.first()));
      String use = ", not modelled; in samples " + like.orElse("blank");
      facts.put("column " + name, column.reason() + use);
    }
    if (!schema.layout().inputs().isEmpty()) {
      facts.put("inputs", Messages.listed(schema.layout().inputs()));
    }
    if (!schema.layout().subject().isEmpty()) {
      facts.put(
          schema.isSequential() ? "sequence" : "subject",
          Messages.listed(schema.layout().subject()));
    }
  }

  private void addParameters(Model model, FileLayout layout) {
    Snapshot snapshot = model.snapshot();
    if (model instanceof Findings found) {
      List<String> lines = found.findings();
      IntStream.range(0, lines.size()).forEach(i -> facts.put("finding " + (i + 1), lines.get(i)));
    }
    layout.threshold().ifPresent(level -> facts.put("binarized at", Messages.number(level)));
    if (snapshot.family().equals(MixtureFamily.NAME)) {
      for (int k = 0; k < snapshot.children().size(); k++) {
        String family = snapshot.children().get(k).family();
        String weight = String.format(Locale.ROOT, "%.3f", snapshot.arrays().get("weights").get(k));
        facts.put("member " + (k + 1), family + ", with the weight " + weight);
      }
    }
    Snapshot weights = snapshot;
    for (int index : Classifier.labelOf(model).stream().toArray()) {
      Column label = model.schema().columns().get(index);
      facts.put("label", label.name() + ": " + Messages.listed(label.stateNames()));
    }
    if (model instanceof Classifier) {
      weights = snapshot.children().get(0);
      facts.put("first class's family", weights.family());
    }
    if (weights.arrays().has(LOG_Z)) {
      facts.put("log Z", String.format(Locale.ROOT, "%.6f", weights.arrays().get(LOG_Z).get(0)));
    }
    if (model instanceof Factorised factorised) {
      Network network = factorised.network();
      facts.put("factors", Integer.toString(network.factors().size()));
      if (network.directed()) {
        facts.put("arcs", new GivenStructure(network).edges().replace(",", ", "));
      }
    }
    weights.settings().asMap().forEach((name, value) -> facts.put("setting " + name, value));
    weights.arrays().forEach((name, array) -> facts.put("array " + name, array.toString()));
  }

  private void addOrigin(Provenance origin) {
    facts.put("fitted on", origin.backend() + ", " + origin.device() + ", " + origin.precision());
    facts.put("seed", Long.toString(origin.seed()));
    facts.put(
        "data",
        origin.dataSha256().isEmpty()
            ? "about " + origin.trainingRows() + " rows"
            : origin.trainingRows() + " rows, SHA-256 " + origin.dataSha256());
    origin.versions().forEach((name, version) -> facts.put(name + " version", version));
  }

  private static String described(Column column, Schema schema) {
    if (!column.isNumeric()) {
      return column.type() + ": " + Messages.listed(column.labels());
    }
    if (column.notation().time().isPresent()) {
      TimeFormat time = column.notation().time().get();
      String example = time.spell((double) time.ticksAt(EXAMPLE_TIME, Optional.empty()));
      return "time in %s, written as %s"
          .formatted(time.tick().toString().toLowerCase(Locale.ROOT), example);
    }
    String example =
        schema.layout().keptSpelling(column.name()).map(own -> own.spell(20)).orElse("20");
    return column.type() + (example.equals("20") ? "" : ", written as " + example);
  }
}
