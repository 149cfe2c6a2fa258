package org.neboa.internal.report;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.neboa.api.internal.Messages;

/** A table of text. */
public record TextTable(String caption, List<String> header, List<List<String>> rows) {
  /** A cell with its column's heading, which a narrow screen shows beside it. */
  public record Cell(String heading, String text) {}

  public static String fixed(double value, int decimals) {
    return Double.isFinite(value)
        ? String.format(Locale.ROOT, "%." + decimals + "f", value).replaceFirst("^-(?=[0.]+$)", "")
        : Messages.number(value);
  }

  public static String duration(double seconds) {
    int decimals = seconds < 1 ? 2 : seconds < 10 ? 1 : 0;
    return seconds < 120 ? fixed(seconds, decimals) + " s" : fixed(seconds / 60, 1) + " min";
  }

  /** The header, and then the rows. */
  public List<List<String>> lines() {
    return Stream.concat(Stream.of(header), rows.stream()).toList();
  }

  public List<List<Cell>> cells() {
    return rows.stream()
        .map(row -> Streams.zip(header.stream(), row.stream(), Cell::new).toList())
        .toList();
  }
}
