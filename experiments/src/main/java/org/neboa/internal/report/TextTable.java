package org.neboa.internal.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.neboa.api.internal.Messages;

/** A table of text. */
public record TextTable(String caption, List<String> header, List<List<String>> rows) {
  public static String fixed(double value, int decimals) {
    return Double.isFinite(value)
        ? String.format(Locale.ROOT, "%." + decimals + "f", value).replaceFirst("^-(?=[0.]+$)", "")
        : Messages.number(value);
  }

  public static String duration(double seconds) {
    return seconds < 120
        ? fixed(seconds, seconds < 1 ? 2 : seconds < 10 ? 1 : 0) + " s"
        : fixed(seconds / 60, 1) + " min";
  }

  /** The header, and then the rows. */
  public List<List<String>> lines() {
    return Stream.concat(Stream.of(header), rows.stream()).toList();
  }
}
