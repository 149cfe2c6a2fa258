package org.neboa.datasets.internal.tables.sources;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.neboa.api.InputException;

/** Refuses tables that keep dead files among their parts, where only a log tells the two apart. */
final class TableLogs {
  /** A kind of table, whose root has a subfolder, or itself, with entries that match a glob. */
  private record Log(String kind, String subfolder, String glob) {}

  private static final List<Log> LOGS =
      List.of(
          new Log("a Delta Lake table", "", "_delta_log"),
          new Log("a Hudi table", "", "{.hoodie,.hoodie_partition_metadata*}"),
          new Log("an Iceberg table", "metadata", "*.metadata.json*"),
          new Log("the output of a Spark stream", "", "_spark_metadata"),
          new Log("a table with Databricks' commit files", "", "_{committed,started}_*"));

  private TableLogs() {}

  /** Looks in the folders of which this one is a partition, or Iceberg's {@code data}. */
  static void refuseAbove(Path folder) throws IOException {
    Path part = folder.toRealPath();
    String name = String.valueOf(part.getFileName());
    Path above = part.getParent();
    if (above != null && (name.contains("=") || name.equals("data"))) {
      refuse(above, "this is part of");
      refuseAbove(above);
    }
  }

  /** The message starts with {@code subject}. */
  static void refuse(Path folder, String subject) throws IOException {
    for (Log log : LOGS) {
      Path place = folder.resolve(log.subfolder);
      if (Files.isDirectory(place) && Files.isReadable(place)) {
        try (DirectoryStream<Path> found = Files.newDirectoryStream(place, log.glob)) {
          if (found.iterator().hasNext()) {
            throw new InputException(
                "%s %s, whose files may hold deleted or uncommitted rows; export its current rows as plain Parquet"
                    .formatted(subject, log.kind));
          }
        }
      }
    }
  }
}
