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

/** Finds a benchmark's files: in the user's own data folder if there is one, else by download. */
public final class Catalogue {
  private final List<Dataset> datasets;
  private final Optional<Path> dataFolder;
  private final Path cache;
  private final Progress progress;

  Catalogue(List<Dataset> datasets, Optional<Path> dataFolder, Path cache, Progress progress) {
    this.datasets = datasets;
    this.dataFolder = dataFolder;
    this.cache = cache;
    this.progress = progress;
  }

  /** The catalogue that ships with neboa. */
  public static Catalogue standard(Optional<Path> dataFolder, Path cache, Progress progress) {
    try (InputStream in = Catalogue.class.getResourceAsStream("catalogue.json")) {
      return new Catalogue(
          List.of(new ObjectMapper().readValue(in, Dataset[].class)), dataFolder, cache, progress);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public List<Dataset> datasets() {
    return datasets;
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
  public boolean isPresent(Dataset.Split split) {
    return Files.isRegularFile(place(split));
  }

  /** The file of a split, downloaded first if need be. */
  public Path fetch(String name, String splitName) {
    Dataset.Split split = dataset(name).split(splitName);
    String label = name + ":" + splitName;
    Path file = place(split);
    if (Files.isRegularFile(file)) {
      return file;
    }
    if (dataFolder.isPresent()) {
      throw new InputException(
          label
              + " is not in the data folder: "
              + file
              + " is missing; correct or unset NEBOA_DATA");
    }
    if (split.download() == null) {
      throw new InputException(
          label
              + " is local-only: it has no public address. Set NEBOA_DATA to a folder that holds "
              + split.path());
    }
    Downloader.download(split.download(), label, file, progress);
    return file;
  }

  /** The cache holds files as they are served, which is unpacked. */
  private Path place(Dataset.Split split) {
    return dataFolder
        .map(folder -> folder.resolve(split.path()))
        .orElse(cache.resolve(split.path().replaceFirst("\\.gz$", "")));
  }
}
