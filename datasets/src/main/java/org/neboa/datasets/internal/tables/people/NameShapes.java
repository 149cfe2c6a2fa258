package org.neboa.datasets.internal.tables.people;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.neboa.datasets.internal.tables.people.PersonNames.Known;

/** Tells people's names from those of towns, products and firms, among a column's values. */
record NameShapes(List<String> values, List<String> plain) {
  /** Fewer different values could all be names by chance, as April, May and June are. */
  private static final int LEAST_LISTED = 8;

  private static final int LEAST_UNLISTED = 20;

  private static final Pattern LETTERS = Pattern.compile("\\p{L}[\\p{L}\\p{M}'’., -]{1,60}");
  private static final Pattern CAPITALISED =
      Pattern.compile("\\p{Lu}\\p{Ll}\\S*( \\p{Lu}\\S*){1,2}");
  private static final Pattern EAST_ASIAN =
      Pattern.compile("[\\p{IsHan}\\p{IsHangul}\\p{IsHiragana}\\p{IsKatakana} ]{2,7}");
  private static final Pattern TITLE = Pattern.compile("^" + HeaderWords.anyOf("title") + "\\.? ");
  private static final Pattern FIRM =
      Pattern.compile(".*(\\b" + HeaderWords.anyOf("firm") + "\\.?| (&|and|und) .*)");

  NameShapes(List<String> values) {
    this(values, values.stream().map(PersonNames::plain).toList());
  }

  /** What the cells are, given what the column's name says. */
  Optional<Personal> kind(Set<HeaderWords> header) {
    if (share(values, LETTERS.asMatchPredicate()) < 0.8
        || share(plain, FIRM.asMatchPredicate()) > 0.3) {
      return Optional.empty();
    }
    if (header.contains(HeaderWords.SURNAME) || header.contains(HeaderWords.GIVEN_NAME)) {
      return Optional.of(
          header.contains(HeaderWords.SURNAME) ? Personal.SURNAME : Personal.GIVEN_NAME);
    }
    boolean hinted = header.contains(HeaderWords.NAME) || header.contains(HeaderWords.PERSON);
    if (values.size() < (hinted ? 3 : LEAST_LISTED)
        || (!hinted && header.contains(HeaderWords.THING))) {
      return Optional.empty();
    }
    boolean isNamed = header.contains(HeaderWords.NAME) && values.size() >= LEAST_LISTED;
    if (share(values, EAST_ASIAN.asMatchPredicate()) > 0.8) {
      return Optional.of(Personal.FULL_NAME)
          .filter(kind -> isNamed || share(plain, NameShapes::startsWithSurname) > 0.8);
    }
    double enough = hinted ? 0.3 : 0.6;
    if (share(values, value -> value.contains(" ") || value.contains(",")) > 0.8) {
      boolean varied =
          varies(words -> words[0], 0.4) && varies(words -> words[words.length - 1], 0.6);
      boolean looksSo =
          values.size() >= LEAST_UNLISTED && share(values, CAPITALISED.asMatchPredicate()) > 0.95;
      boolean areNames =
          (varied && (isNamed || looksSo)) || share(plain, NameShapes::hasGivenName) > enough;
      return areNames ? Optional.of(Personal.FULL_NAME) : Optional.empty();
    }
    double given = share(plain, Known.GIVEN::contains);
    double surnames = share(plain, Known.SURNAMES::contains);
    return Optional.of(given >= surnames ? Personal.GIVEN_NAME : Personal.SURNAME)
        .filter(kind -> isNamed || Math.max(given, surnames) > enough);
  }

  static double share(List<String> values, Predicate<String> test) {
    return (double) values.stream().filter(test).count() / values.size();
  }

  /** Products repeat their nouns, and towns their Saint or Port, more than people their names. */
  private boolean varies(Function<String[], String> word, double least) {
    return (double) plain.stream().map(name -> word.apply(name.split(" ", -1))).distinct().count()
        >= least * plain.size();
  }

  /** A given name comes first, or after a comma, a title or a surname. Port Michael has none. */
  private static boolean hasGivenName(String name) {
    String afterComma = name.substring(name.indexOf(',') + 1).strip();
    String[] words = TITLE.matcher(afterComma).replaceFirst("").split("[ -]", -1);
    boolean afterSurname = words.length > 1 && Known.SURNAMES.contains(words[0]);
    return Known.GIVEN.contains(words[0]) || (afterSurname && Known.GIVEN.contains(words[1]));
  }

  private static boolean startsWithSurname(String name) {
    return IntStream.rangeClosed(1, Math.min(3, name.length() - 1))
        .anyMatch(end -> Known.SURNAMES.contains(name.substring(0, end)));
  }
}
