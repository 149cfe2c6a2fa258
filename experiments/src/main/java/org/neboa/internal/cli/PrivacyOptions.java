package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.neboa.FitOptions;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Settings;
import org.neboa.api.TableFormat;
import org.neboa.internal.config.Yaml;
import picocli.CommandLine.Option;

/** The options of a fit under differential privacy. */
final class PrivacyOptions {
  @Option(
      names = "--epsilon",
      paramLabel = "E",
      description =
          "Fit private-net, under differential privacy. Less is more private; 1 is usual.")
  private Optional<String> epsilon = Optional.empty();

  @Option(
      names = "--delta",
      paramLabel = "D",
      description = "With --epsilon, the chance that its promise fails (default: 1e-6).")
  private Optional<String> delta = Optional.empty();

  @Option(
      names = "--domain",
      paramLabel = "FILE",
      description =
          "With --epsilon, a YAML file of the columns' labels and bounds that are public.")
  private Optional<Path> domain = Optional.empty();

  /** The domain's columns, once it has been read. */
  private Map<String, Yaml> declared = Map.of();

  Settings over(Settings given) {
    Settings own = epsilon.map(value -> given.with("epsilon", value)).orElse(given);
    return delta.map(value -> own.with("delta", value)).orElse(own);
  }

  /** A column with declared labels holds labels, even if they are numbers. */
  TableFormat applyTo(TableFormat base) {
    TableFormat format = base.literally();
    for (Map.Entry<String, Yaml> column : columns().entrySet()) {
      if (!column.getValue().isMapping()) {
        format = format.withType(column.getKey(), Column.Type.CATEGORICAL);
      }
    }
    return format;
  }

  FitOptions applyTo(FitOptions base) {
    FitOptions options = base;
    for (Map.Entry<String, Yaml> column : columns().entrySet()) {
      Yaml own = column.getValue();
      if (own.isMapping()) {
        String low = own.allowing(List.of("low", "high")).get("low").text();
        options = options.withPublicBounds(column.getKey(), low, own.get("high").text());
      } else {
        options = options.withPublicLabels(column.getKey(), own.each(label -> label));
      }
    }
    return options;
  }

  private Map<String, Yaml> columns() {
    if (domain.isPresent() && declared.isEmpty()) {
      declared = Yaml.read(domain.get()).entries();
      if (declared.isEmpty()) {
        throw new InputException(domain.get() + " declares no column");
      }
    }
    return declared;
  }
}
