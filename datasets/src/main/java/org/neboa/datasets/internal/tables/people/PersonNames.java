package org.neboa.datasets.internal.tables.people;

import java.text.Normalizer;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.datafaker.service.FakeValuesService;
import net.datafaker.service.FakerContext;
import net.datafaker.service.RandomService;
import org.neboa.datasets.internal.tables.cells.Cells;

/** People's names, from Datafaker's lists. Each list is read when it is first needed. */
final class PersonNames {
  private static final List<String> LOCALES =
      List.of(
          "en", "de", "es", "fr", "it", "pt-BR", "pl", "sv", "tr", "en-IN", "ru", "ar", "zh-CN",
          "ja", "ko");
  private static final List<String> GIVEN_KEYS =
      List.of("first_name", "male_first_name", "female_first_name");
  private static final List<String> SURNAME_KEYS =
      List.of("last_name", "male_last_name", "female_last_name");

  private static final Set<String> MONTHS =
      Stream.of(Month.values())
          .map(month -> month.name().toLowerCase(Locale.ROOT))
          .collect(Collectors.toSet());
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}");

  /** English names of plain letters, for stand-ins. */
  static final class English {
    static final List<String> GIVEN = simple(listed("en", GIVEN_KEYS));
    static final List<String> SURNAMES = simple(listed("en", SURNAME_KEYS));

    private English() {}

    private static List<String> simple(Stream<String> names) {
      return names.filter(name -> name.matches("[A-Z][a-z]{2,}")).distinct().sorted().toList();
    }
  }

  /** The names of many languages, as {@link #plain} spells them. */
  static final class Known {
    static final Set<String> GIVEN = all(GIVEN_KEYS);
    static final Set<String> SURNAMES = all(SURNAME_KEYS);

    private Known() {}

    private static Set<String> all(List<String> keys) {
      return LOCALES.stream()
          .flatMap(locale -> listed(locale, keys))
          .map(PersonNames::plain)
          .filter(name -> !MONTHS.contains(name))
          .collect(Collectors.toUnmodifiableSet());
    }
  }

  private PersonNames() {}

  /** In lower case, and without accents. */
  static String plain(String text) {
    String apart = Normalizer.normalize(Cells.fold(text), Normalizer.Form.NFD);
    return Normalizer.normalize(ACCENTS.matcher(apart).replaceAll(""), Normalizer.Form.NFC);
  }

  private static Stream<String> listed(String locale, List<String> keys) {
    FakerContext context =
        new FakerContext(Locale.forLanguageTag(locale), new RandomService(new Random(0)));
    FakeValuesService lists = new FakeValuesService();
    lists.updateFakeValuesInterfaceMap(context.getLocaleChain());
    return keys.stream()
        .flatMap(
            key ->
                lists.<Object>fetchObject("name." + key, context) instanceof List<?> names
                    ? names.stream()
                    : Stream.empty())
        .map(String::valueOf);
  }
}
