package org.neboa.datasets.internal.tables.sources;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.tables.cells.Cells;

/**
 * One file of a folder of parts, named by its path within the folder. Its partition is the values
 * that folders such as {@code year=2024} give all its rows.
 */
record Part(Path file, String name, Map<String, String> partition) {
  /** A kind of table that keeps dead files among its parts, and where its log of them lies. */
  private record Log(String kind, String subfolder, String glob) {}

  private static final List<Log> LOGS =
      List.of(
          new Log("a Delta Lake table", "", "_delta_log"),
          new Log("a Hudi table", "", "{.hoodie,.hoodie_partition_metadata*}"),
          new Log("an Iceberg table", "metadata", "*.metadata.json*"),
          new Log("the output of a Spark stream", "", "_spark_metadata"),
          new Log("a table with Databricks' commit files", "", "_{committed,started}_*"));

  /** What Hive, Spark and pyarrow write for a blank. */
  private static final String BLANK = "__HIVE_DEFAULT_PARTITION__";

  private static final Pattern SHARD =
      Pattern.compile("(?<![^/])(part[-.]\\d|\\p{XDigit}{32}-\\d)[^/]*$");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final Pattern JSON = Pattern.compile("\\.(nd)?jsonl?");

  /** A folder's parts, in the order of their names, with part-2 before part-10. */
  static List<Part> in(Path folder) throws IOException {
    refuseLogAbove(folder);
    List<Part> parts = new ArrayList<>();
    collect(folder, "", Map.of(), parts);
    if (parts.isEmpty()) {
      throw new InputException("the folder has no file with rows");
    }
    for (Part part : parts) {
      part.requireLike(parts.get(0));
    }
    return parts;
  }

  /** The shards that Spark, Dask or Arrow write into one folder are one delivery of rows. */
  String delivery() {
    return SHARD.matcher(name).replaceFirst("");
  }

  boolean isJson() {
    return JSON.matcher(ending()).matches();
  }

  private static void collect(
      Path folder, String prefix, Map<String, String> partition, List<Part> parts)
      throws IOException {
    refuseLog(folder, prefix.isEmpty() ? "this is" : prefix + " is");
    List<Path> entries;
    try (Stream<Path> listed = Files.list(folder)) {
      entries = listed.sorted().toList();
    }
    Map<Path, String> keys = entries.stream().collect(Collectors.toMap(own -> own, Part::sortKey));
    for (Path entry : entries.stream().sorted(Comparator.comparing(keys::get)).toList()) {
      String name = String.valueOf(entry.getFileName());
      int sign = name.indexOf('=');
      // These are the writer's own files, such as _SUCCESS and checksums, or Excel's lock.
      if (name.startsWith(".") || name.startsWith("~$") || (name.startsWith("_") && sign < 0)) {
        continue;
      }
      if (Files.isDirectory(entry)) {
        Map<String, String> deeper = new LinkedHashMap<>(partition);
        if (sign > 0) {
          deeper.put(
              Cells.toLabel(decoded(name.substring(0, sign))), decoded(name.substring(sign + 1)));
        }
        collect(entry, prefix + name + "/", deeper, parts);
      } else if (Files.size(entry) > 0) {
        parts.add(new Part(entry, prefix + name, partition));
      }
    }
  }

  private void requireLike(Part first) {
    if (!ending().equals(first.ending())) {
      throw new InputException(
          "%s and %s are files of different kinds; a folder must hold only the parts of one table"
              .formatted(first.name, name));
    }
    if (!partition.keySet().equals(first.partition.keySet())) {
      throw new InputException(
          "%s and %s are not partitioned by the same columns".formatted(first.name, name));
    }
  }

  /** Some writers number their parts after the last dot, so digits there do not count. */
  private String ending() {
    String own =
        String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT).replaceFirst("\\.gz$", "");
    return own.contains(".") ? own.substring(own.lastIndexOf('.')).replaceAll("\\d", "") : "";
  }

  private static String sortKey(Path entry) {
    String name = String.valueOf(entry.getFileName());
    return DIGITS.matcher(name).replaceAll(digits -> StringUtils.leftPad(digits.group(), 20, '0'));
  }

  /** Only a percent sign before two hexadecimal digits is an escape. */
  private static String decoded(String text) {
    String escaped = text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
    return text.equals(BLANK) ? "" : URLDecoder.decode(escaped, UTF_8).strip();
  }

  /** Looks in the folders of which this one is a partition, or Iceberg's {@code data}. */
  private static void refuseLogAbove(Path folder) throws IOException {
    Path part = folder.toRealPath();
    String name = String.valueOf(part.getFileName());
    Path above = part.getParent();
    if (above != null && (name.contains("=") || name.equals("data"))) {
      refuseLog(above, "this is part of");
      refuseLogAbove(above);
    }
  }

  /** The message starts with {@code subject}. */
  private static void refuseLog(Path folder, String subject) throws IOException {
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
