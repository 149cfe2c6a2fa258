package org.neboa;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;

/** Made-up rows, and ways to look at them. */
final class MadeRows {
  private MadeRows() {}

  static String body(Random random) {
    int height = (int) (170 + 9 * random.nextGaussian());
    double weight = Math.rint(10 * (height - 98 + 10 * random.nextGaussian())) / 10;
    return text("%d,%.1f,%.1f", height, weight, weight / Math.pow(height / 100.0, 2));
  }

  static LocalDateTime time(Random random) {
    return LocalDateTime.of(2022, 1, 1, 6, 0)
        .plusDays(random.nextInt(730))
        .plusMinutes(random.nextInt(900));
  }

  static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  static double share(List<double[]> rows, Predicate<double[]> test) {
    return (double) rows.stream().filter(test).count() / rows.size();
  }

  static List<double[]> numbers(Table table) {
    return IntStream.range(0, table.rows()).mapToObj(table::row).toList();
  }

  static List<List<String>> texts(Table table) {
    return numbers(table).stream()
        .map(
            row ->
                IntStream.range(0, row.length)
                    .mapToObj(i -> table.schema().spell(i, row[i]))
                    .toList())
        .toList();
  }

  static Table without(Table table, int... columns) {
    List<double[]> rows = numbers(table);
    rows.forEach(row -> Arrays.stream(columns).forEach(i -> row[i] = Double.NaN));
    return Table.of(table.schema(), rows.toArray(double[][]::new));
  }

  static Table read(Neboa neboa, String header, int count, Function<Random, String> line) {
    return read(neboa, header, count, new Random(1), line);
  }

  static Table read(
      Neboa neboa, String header, int count, Random random, Function<Random, String> line) {
    String lines =
        Stream.generate(() -> line.apply(random)).limit(count).collect(Collectors.joining("\n"));
    byte[] bytes = (header + "\n" + lines).getBytes(StandardCharsets.UTF_8);
    return neboa.read(new ByteArrayInputStream(bytes), "rows", TableFormat.DETECTED);
  }
}
