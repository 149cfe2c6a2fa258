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
import org.neboa.api.internal.binding.Matching;

/** People's names, from Datafaker's lists. Each list is read when it is first needed. */
final class PersonNames {
  private static final String LOCALES = "en de es fr it pt-BR pl sv tr en-IN ru ar zh-CN ja ko";
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}");

  /** English names of plain letters, for stand-ins. */
  static final class English {
    static final List<String> GIVEN = simple(listed("en", "first_name"));
    static final List<String> SURNAMES = simple(listed("en", "last_name"));

    private English() {}

    private static List<String> simple(Stream<String> names) {
      return names.filter(name -> name.matches("[A-Z][a-z]{2,}")).distinct().sorted().toList();
    }
  }

  /** The names of many languages, as {@link #plain} spells them. */
  static final class Known {
    static final Set<String> GIVEN = all("first_name");
    static final Set<String> SURNAMES = all("last_name");

    private Known() {}

    private static Set<String> all(String list) {
      List<String> months = Stream.of(Month.values()).map(month -> plain(month.name())).toList();
      return Stream.of(LOCALES.split(" "))
          .flatMap(locale -> listed(locale, list))
          .map(PersonNames::plain)
          .filter(name -> !months.contains(name))
          .collect(Collectors.toUnmodifiableSet());
    }
  }

  private PersonNames() {}

  /** In lower case, and without accents. */
  static String plain(String text) {
    String apart = Normalizer.normalize(Matching.fold(text), Normalizer.Form.NFD);
    return Normalizer.normalize(ACCENTS.matcher(apart).replaceAll(""), Normalizer.Form.NFC);
  }

  private static Stream<String> listed(String locale, String list) {
    FakerContext context =
        new FakerContext(Locale.forLanguageTag(locale), new RandomService(new Random(0)));
    FakeValuesService lists = new FakeValuesService();
    lists.updateFakeValuesInterfaceMap(context.getLocaleChain());
    return Stream.of("name.", "name.male_", "name.female_")
        .map(gender -> lists.<Object>fetchObject(gender + list, context))
        .flatMap(found -> found instanceof List<?> names ? names.stream() : Stream.empty())
        .map(String::valueOf);
  }
}
