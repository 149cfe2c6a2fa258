package org.neboa.internal.experiment;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.neboa.Configuration;
import org.neboa.api.Progress;
import org.neboa.datasets.internal.catalogue.Catalogue;
import org.neboa.internal.config.Yaml;

/**
 * Finds the file that a {@code source} names: beside the experiment, in the data folder, or in the
 * catalogue.
 */
record DataFiles(Configuration configuration, Progress progress) {
  /** The file of a source; a catalogue name with no split of its own means {@code defaultSplit}. */
  Supplier<Path> find(Yaml source, String defaultSplit) {
    Optional<Path> file = file(source);
    if (file.isPresent()) {
      return file::get;
    }
    List<String> parts = List.of(source.text().split(":", 2));
    Catalogue catalogue = catalogue();
    if (!parts.get(0).matches("[\\w-]+")) {
      String elsewhere =
          configuration
              .data()
              .map(folder -> " or in " + folder)
              .orElse(", and NEBOA_DATA is not set");
      throw source.fault(
          "there is no file '" + source.text() + "' beside the experiment" + elsewhere);
    }
    String split = parts.size() > 1 ? parts.get(1) : defaultSplit;
    source.checked(() -> catalogue.dataset(parts.get(0)).split(split));
    return () -> source.checked(() -> catalogue.fetch(parts.get(0), split));
  }

  /** Whether a source names a benchmark with all its splits. */
  boolean hasSplits(Yaml source) {
    return file(source).isEmpty() && !source.text().contains(":");
  }

  private Optional<Path> file(Yaml source) {
    Path beside = source.parsed(source.file()::resolveSibling);
    Optional<Path> inData = configuration.data().map(folder -> source.parsed(folder::resolve));
    // A benchmark comes before a folder of its name.
    Predicate<Path> holdsRows =
        path ->
            Files.isRegularFile(path)
                || (Files.isDirectory(path) && !catalogue().names().contains(source.text()));
    return Optional.of(beside).filter(holdsRows).or(() -> inData.filter(holdsRows));
  }

  private Catalogue catalogue() {
    return Catalogue.standard(configuration.data(), configuration.cache(), progress);
  }
}
