package org.neboa.datasets.internal.catalogue;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.catalogue.Downloader.ProxySettings;
import org.neboa.datasets.internal.io.OutputFile;

/** Finds a benchmark's files: in the user's own data folder if there is one, else by download. */
public record Catalogue(
    List<Dataset> datasets, Optional<Path> dataFolder, Path cache, Downloader downloader) {
  /** The catalogue that ships with neboa. */
  public static Catalogue standard(Optional<Path> dataFolder, Path cache, Progress progress) {
    try (InputStream in = Catalogue.class.getResourceAsStream("catalogue.json")) {
      List<Dataset> datasets = List.of(new ObjectMapper().readValue(in, Dataset[].class));
      Downloader downloader = new Downloader(new ProxySettings(System.getenv()), progress);
      return new Catalogue(datasets, dataFolder, cache, downloader);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public List<String> names() {
    return datasets.stream().map(Dataset::name).toList();
  }

  public Dataset dataset(String name) {
    return datasets.stream()
        .filter(dataset -> dataset.name().equals(name))
        .findFirst()
        .orElseThrow(() -> new InputException(Messages.unknown("data set", name, names())));
  }

  /** Whether the split can be read without the network. */
  public boolean isPresent(Dataset dataset, Dataset.Split split) {
    return Files.isRegularFile(file(split.fillIn(dataset.path())));
  }

  /** The file of a split, downloaded first if need be. */
  public Path fetch(String name, String splitName) {
    Dataset dataset = dataset(name);
    Dataset.Split split = dataset.split(splitName);
    String path = split.fillIn(dataset.path());
    if (isPresent(dataset, split)) {
      return file(path);
    }
    if (dataFolder.isPresent()) {
      throw new InputException(
          "%s:%s is not in the data folder: %s is missing; correct or unset NEBOA_DATA"
              .formatted(name, splitName, file(path)));
    }
    if (split.localOnly()) {
      throw new InputException(
          "%s:%s is local-only: it has no public address. Set NEBOA_DATA to a folder that holds %s"
              .formatted(name, splitName, path));
    }
    downloader.download(dataset, split, OutputFile.at(file(path)));
    return file(path);
  }

  /** A data folder's files are gzipped, and the cache's are not. */
  private Path file(String path) {
    Path cached = cache.resolve(path.replaceFirst("\\.gz$", ""));
    return dataFolder.map(folder -> folder.resolve(path)).orElse(cached);
  }
}
