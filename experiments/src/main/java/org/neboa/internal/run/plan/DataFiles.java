package org.neboa.internal.run.plan;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.neboa.Configuration;
import org.neboa.api.Progress;
import org.neboa.datasets.internal.catalogue.Catalogue;
import org.neboa.internal.config.Yaml;

/**
 * Finds what an experiment file calls a source: beside that file, in the data folder, or in the
 * catalogue.
 */
record DataFiles(Configuration configuration, Progress progress) {
  /** The file of a source; a catalogue name with no split of its own means {@code usualSplit}. */
  Supplier<Path> find(Yaml source, String usualSplit) {
    Optional<Path> file = file(source);
    if (file.isPresent()) {
      return file::get;
    }
    List<String> parts = List.of(source.text().split(":", 2));
    Catalogue catalogue = Catalogue.standard(configuration.data(), configuration.cache(), progress);
    if (!parts.get(0).matches("[\\w-]+")) {
      throw source.fault(
          "there is no file '"
              + source.text()
              + "' beside the experiment"
              + configuration
                  .data()
                  .map(folder -> " or in " + folder)
                  .orElse(", and NEBOA_DATA is not set"));
    }
    String split = parts.size() > 1 ? parts.get(1) : usualSplit;
    source.checked(() -> catalogue.dataset(parts.get(0)).split(split));
    return () -> source.checked(() -> catalogue.fetch(parts.get(0), split));
  }

  /** Whether a source names a benchmark with all its splits. */
  boolean hasSplits(Yaml source) {
    return file(source).isEmpty() && !source.text().contains(":");
  }

  private Optional<Path> file(Yaml source) {
    return source.parsed(
        name ->
            Stream.concat(
                    Stream.of(source.file().resolveSibling(name)),
                    configuration.data().map(folder -> folder.resolve(name)).stream())
                .filter(Files::isRegularFile)
                .findFirst());
  }
}
