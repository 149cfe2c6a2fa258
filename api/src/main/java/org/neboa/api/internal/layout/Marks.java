package org.neboa.api.internal.layout;

import java.util.List;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/**
 * What a training file's column showed about its cells' meaning, by which later files are read.
 *
 * @param decimal the decimal mark, or the empty string if the file showed none
 * @param thousandths whether some number had three decimals or more
 * @param unit a currency or percent sign, or the empty string
 * @param fractions whether the numbers are shares of 1, so that a later 6% is 0.06
 * @param blanks the cells that stand for a blank, such as -999, besides the usual markers
 */
public record Marks(
    String decimal, boolean thousandths, String unit, boolean fractions, List<String> blanks) {
  public Marks {
    blanks = List.copyOf(blanks);
    if (!decimal.matches("[.,]?")) {
      throw new InputException(
          "the decimal mark is a point or a comma, not " + Messages.quoted(decimal));
    }
  }
}
