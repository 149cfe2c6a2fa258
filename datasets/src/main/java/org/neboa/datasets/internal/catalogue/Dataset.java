package org.neboa.datasets.internal.catalogue;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** A benchmark in the catalogue. */
public record Dataset(String name, int columns, String credit, List<Split> splits) {
  /**
   * One of its files.
   *
   * @param path where it lies inside a local data folder
   * @param download absent when no public file has exactly these rows
   */
  public record Split(String name, int rows, String path, @Nullable Download download) {}

  /** A public address, and the checksum of what it serves. */
  public record Download(String url, String sha256) {}

  public Split split(String wanted) {
    return splits.stream()
        .filter(split -> split.name().equals(wanted))
        .findFirst()
        .orElseThrow(
            () ->
                new InputException(
                    Messages.unknown("split", wanted, splits.stream().map(Split::name).toList())));
  }
}
