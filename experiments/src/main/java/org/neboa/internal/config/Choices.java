package org.neboa.internal.config;

import java.util.List;
import java.util.Locale;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** Matches a user's word to one of a few values, ignoring case and treating _ as -. */
public final class Choices {
  private Choices() {}

  /** The matching value; the error for any other word lists the values and suggests one. */
  public static <T> T pick(String what, String text, List<T> values) {
    List<String> words = values.stream().map(Choices::word).toList();
    if (!words.contains(word(text))) {
      throw new InputException(Messages.unknown(what, text, words));
    }
    return values.get(words.indexOf(word(text)));
  }

  private static String word(Object value) {
    return value.toString().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
