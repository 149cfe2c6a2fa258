package org.neboa.internal.cli.commands;

import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.Configuration;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Classifier;
import org.neboa.api.Column;
import org.neboa.api.Findings;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Snapshot;
import org.neboa.api.TimeFormat;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Factorised;
import org.neboa.api.network.Network;
import org.neboa.api.tensor.Backend;
import org.neboa.api.tensor.DType;
import org.neboa.datasets.internal.tables.people.StandIns;
import org.neboa.domain.Operations;
import org.neboa.domain.internal.evaluation.GivenStructure;
import org.neboa.internal.config.Backends;
import org.neboa.internal.config.Version;
import org.neboa.internal.report.Figures;
import org.neboa.internal.report.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "info",
    description = "Describe a saved model or, without one, this installation.",
    footer = "%nExample:%n  neboa info m.neboa")
final class InfoCommand extends Subcommand {
  /** The array in which a saved model of any family keeps its normalising constant. */
  private static final String LOG_Z = "log_z";

  /** Its fields all differ, so that it shows their order. */
  private static final LocalDateTime EXAMPLE_TIME = LocalDateTime.of(1999, 12, 31, 23, 58, 59);

  @Parameters(arity = "0..1", paramLabel = "MODEL", description = "A model file.")
  private @Nullable Path file;

  @Override
  void run(Neboa neboa) {
    terminal().print(file == null ? installation(neboa) : describe(neboa.load(file)), false);
  }

  private static Figures installation(Neboa neboa) {
    Configuration configuration = neboa.configuration();
    Backend backend = neboa.engine().backend();
    Optional<String> folder = configuration.data().map(data -> "read from " + data);
    return new Figures()
        .with("neboa", Version.NEBOA)
        .with("java", Runtime.version().toString())
        .with("cores", Runtime.getRuntime().availableProcessors())
        .with("threads", configuration.threads())
        .with("installed backends", Messages.listed(Backends.names()))
        .with("backend", backend.name() + " (" + backend.version() + ")")
        .with("device", backend.device().toString())
        .with(
            "precision", configuration.precision().map(DType::toString).orElse("each model's own"))
        .with("kernels", configuration.kernels().toString())
        .with("seed", Long.toString(configuration.seed()))
        .with("data sets", folder.orElse("downloaded to " + configuration.cache()));
  }

  private static String described(Column column, Schema schema) {
    if (!column.isNumeric()) {
      return column.type() + ": " + Messages.listed(column.labels());
    }
    if (column.notation().time().isPresent()) {
      TimeFormat time = column.notation().time().get();
      return "time in %s, written as %s"
          .formatted(
              time.tick().toString().toLowerCase(Locale.ROOT),
              time.spell((double) time.ticksAt(EXAMPLE_TIME, Optional.empty())));
    }
    return schema
        .keptSpelling(column.name())
        .map(spelling -> spelling.spell(20))
        .filter(example -> !example.equals("20"))
        .map(example -> column.type() + ", written as " + example)
        .orElse(column.type().toString());
  }

  private static Figures describe(FittedModel model) {
    Snapshot snapshot = model.model().snapshot();
    Schema schema = snapshot.schema();
    String names = schema.named() ? ": " + Messages.listed(schema.names()) : ", with no header";
    Figures figures =
        new Figures().with("family", snapshot.family()).with("columns", schema.width() + names);
    if (!schema.allAre(Column.Type.BINARY)
        || !schema.columns().stream().allMatch(Column::isNumeric)) {
      for (Column column : schema.columns()) {
        figures.with("column " + column.name(), described(column, schema));
      }
    }
    for (Unmodelled column : schema.unmodelled()) {
      String inSamples =
          column
              .standIn()
              .map(format -> "like " + new StandIns(format, column.name(), 0).spell(format.first()))
              .orElse("blank");
      figures.with(
          "column " + column.name(), column.reason() + ", not modelled; in samples " + inSamples);
    }
    if (!schema.subject().isEmpty()) {
      figures.with("subject", Messages.listed(schema.subject()));
    }
    if (model.model() instanceof Findings found) {
      List<String> lines = found.findings();
      IntStream.range(0, lines.size())
          .forEach(i -> figures.with("finding " + (i + 1), lines.get(i)));
    }
    schema.threshold().ifPresent(level -> figures.with("binarized at", Messages.number(level)));
    if (snapshot.family().equals(Operations.MIXTURE)) {
      for (int k = 0; k < snapshot.children().size(); k++) {
        String weight = TextTable.fixed(snapshot.arrays().get("weights").get(k), 3);
        figures.with(
            "member " + (k + 1),
            snapshot.children().get(k).family() + ", with the weight " + weight);
      }
    }
    Snapshot weights = snapshot;
    if (model.model() instanceof Classifier classifier) {
      Column label = schema.columns().get(classifier.labelColumn());
      weights = snapshot.children().get(0);
      figures.with("label", label.name() + ": " + Messages.listed(label.stateNames()));
      figures.with("first class's family", weights.family());
    }
    if (weights.arrays().has(LOG_Z)) {
      figures.with("log Z", weights.arrays().get(LOG_Z).get(0));
    }
    if (model.model() instanceof Factorised factorised) {
      Network network = factorised.network();
      figures.with("factors", network.factors().size());
      if (network.directed()) {
        figures.with("arcs", new GivenStructure(network).edges().replace(",", ", "));
      }
    }
    weights.settings().asMap().forEach((name, value) -> figures.with("setting " + name, value));
    weights.arrays().forEach((name, array) -> figures.with("array " + name, array.toString()));
    if (model.provenance().isPresent()) {
      Provenance origin = model.provenance().get();
      figures
          .with("fitted on", origin.backend() + ", " + origin.device() + ", " + origin.precision())
          .with("seed", Long.toString(origin.seed()))
          .with("data", origin.trainingRows() + " rows, SHA-256 " + origin.dataSha256());
      origin.versions().forEach((name, version) -> figures.with(name + " version", version));
    }
    return figures;
  }
}
