package org.neboa.datasets.internal.catalogue;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/**
 * A benchmark, with its files' path inside a local data folder, and its public addresses in the
 * order in which they are tried. In both, {@code {split}} stands for a split's name.
 */
public record Dataset(
    String name, int columns, String credit, String path, List<String> urls, List<Split> splits) {
  /**
   * The training, validation or test rows.
   *
   * @param sha256 the public file's checksum, if it is known
   * @param sortedSha256 that of its sorted lines, if the rows are known but their order is not
   * @param localOnly whether no public file has exactly these rows
   */
  public record Split(
      String name,
      int rows,
      @Nullable String sha256,
      @Nullable String sortedSha256,
      boolean localOnly) {
    String fillIn(String template) {
      return template.replace("{split}", name);
    }
  }

  public Split split(String wanted) {
    List<String> names = splits.stream().map(Split::name).toList();
    if (!names.contains(wanted)) {
      throw new InputException(Messages.unknown("split", wanted, names));
    }
    return splits.get(names.indexOf(wanted));
  }
}
