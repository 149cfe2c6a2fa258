package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What stays the same in an example's output on any processor: the header of a CSV with the number
 * of its rows and cells, the keys of JSON, and any other line with its numbers masked.
 */
final class OutputShape {
  private static final String ANY_LINES = "...";
  private static final Pattern CSV_HEADER = Pattern.compile("[^ ,{]+(,[^ ,]+)+");
  private static final Pattern JSON_KEY = Pattern.compile("\"[^\"]*\":");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+([.,]\\d+)?([eE]-?\\d+)?");

  private OutputShape() {}

  /** Fails unless the two have one shape. A line of three dots stands for one line or more. */
  static void check(String shown, String real) {
    String expected =
        of(shown)
            .map(line -> line.equals(ANY_LINES) ? "(.*\n)+" : Pattern.quote(line + "\n"))
            .collect(Collectors.joining());
    assertThat(of(real).collect(Collectors.joining("\n", "", "\n")))
        .withFailMessage("The manual shows%n%s%nbut the example prints%n%s", shown, real)
        .matches(expected);
  }

  private static Stream<String> of(String output) {
    List<String> lines = output.strip().lines().toList();
    if (!lines.isEmpty() && CSV_HEADER.matcher(lines.get(0)).matches()) {
      return Stream.concat(Stream.of(lines.get(0)), lines.stream().skip(1).map(OutputShape::cells));
    }
    return lines.stream().map(line -> line.startsWith("{") ? keys(line) : masked(line));
  }

  private static String cells(String row) {
    return row.equals(ANY_LINES) ? row : row.replaceAll("[^,]", "");
  }

  private static String keys(String json) {
    return JSON_KEY.matcher(json).results().map(MatchResult::group).collect(Collectors.joining());
  }

  private static String masked(String line) {
    return NUMBER.matcher(line).replaceAll("#").replaceAll(" +", " ").strip();
  }
}
