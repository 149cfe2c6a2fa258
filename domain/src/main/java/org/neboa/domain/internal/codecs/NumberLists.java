package org.neboa.domain.internal.codecs;

import com.google.common.primitives.Ints;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.function.DoublePredicate;
import java.util.stream.Stream;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.math.Vectors;

/** Settings that hold numbers with commas between. */
public final class NumberLists {
  private NumberLists() {}

  /** The numbers of a setting, which must be as many as one of {@code counts}. */
  public static double[] parse(
      Settings settings, Setting<String> setting, DoublePredicate allowed, int... counts) {
    String text = settings.get(setting);
    try {
      double[] numbers =
          Arrays.stream(text.split(",", -1))
              .mapToDouble(each -> new BigDecimal(each.strip()).doubleValue())
              .toArray();
      if (!Ints.contains(counts, numbers.length)
          || !Arrays.stream(numbers).allMatch(allowed.and(Double::isFinite))) {
        throw setting.refusal(text);
      }
      return numbers;
    } catch (NumberFormatException notANumber) {
      throw setting.refusal(text);
    }
  }

  /** A number for each column, of which one may stand for all. */
  public static double[] forEach(
      Settings settings, Setting<String> setting, int columns, DoublePredicate allowed) {
    double[] numbers = parse(settings, setting, allowed, 1, columns);
    return Vectors.of(columns, i -> numbers[i % numbers.length]);
  }

  /** For a note: the first few, to seven digits. */
  public static String shown(Array numbers) {
    Stream<BigDecimal> exact = Arrays.stream(numbers.toDoubles()).mapToObj(BigDecimal::new);
    MathContext digits = new MathContext(7);
    return Messages.listed(exact.map(x -> Messages.number(x.round(digits).doubleValue())).toList());
  }
}
