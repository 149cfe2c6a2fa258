package org.neboa.datasets.internal.tables.people;

import java.util.ResourceBundle;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/** What a column's name says about it, in the commoner languages. */
enum HeaderWords {
  /** A person's role, with or without a word such as id. */
  PERSON(among("role", anyOf("number", "joint"))),
  ACCOUNT(amongFillers("account", "beside-account")),
  LOGIN(amongFillers("login", "beside-login")),
  PHONE(amongFillers("phone")),
  ADDRESS(amongFillers("address", "beside-address")),
  SURNAME(amongFillers("surname")),
  GIVEN_NAME(amongFillers("given-name")),
  /** Alone, such a word may be the name of anything. */
  NAME(amongFillers("name", "beside-name")),
  /** At the end of the name: a number that stands for something. */
  NUMBER(anyOf("number") + "$"),
  /** Anywhere in the name: something that people have, and keep from row to row. */
  TRAIT(anyOf("trait")),
  /** Anywhere in the name: a place, a product, a firm or a kind. */
  THING(anyOf("thing"));

  private final Pattern pattern;

  HeaderWords(String pattern) {
    this.pattern = Pattern.compile(pattern);
  }

  /** A pattern for any one word of these lists in {@code words.properties}. */
  static String anyOf(String... lists) {
    ResourceBundle words = ResourceBundle.getBundle(HeaderWords.class.getPackageName() + ".words");
    String all = Stream.of(lists).map(words::getString).collect(Collectors.joining(" "));
    return "(" + all.replace(' ', '|') + ")";
  }

  /** The name must have nothing but these words, so that {@code card_type} is no account. */
  private static String among(String list, String others) {
    return "^%2$s{0,4}%1$s%2$s{0,4}$".formatted(anyOf(list), others);
  }

  private static String amongFillers(String list, String... more) {
    return among(list, anyOf(ArrayUtils.addAll(more, "role", "number", "joint", "purpose")));
  }

  /** The meanings of a column's name, whatever its case, accents and separators. */
  static Set<HeaderWords> of(String name) {
    String letters = PersonNames.plain(name).replaceAll("[^\\p{L}\\d]", "");
    return Stream.of(values())
        .filter(words -> words.pattern.matcher(letters).find())
        .collect(Collectors.toSet());
  }
}
