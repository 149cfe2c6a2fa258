package org.neboa.datasets.internal.tables.people;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.Schema;
import org.neboa.api.StandIn;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.tables.TableReader;

/** In a pattern, # is a random digit, @ a random word, and &lt;a b&gt; one of the words given. */
class PersonalColumnsTest {
  private static final String GIVEN =
      "<Ana Luis Marta Hans Petra Claire Marco Giulia John Susan Piotr Mehmet Sofia Carlos Emma>";
  private static final String FAMILY =
      "<García Müller Rossi Smith Martin Nowak Silva Jones Schmidt López Brown Weber>";
  private static final String TOWNS =
      "<Lugo Bonn Lyon Florence Austin Madison Porto Leeds Graz Turin Sydney Bergen>";

  private final Random random = new Random(0);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x | @.@##~mail.test | [a-z]+\\.[a-z]+\\d\\d@example\\.com",
        "x | " + GIVEN + " " + FAMILY + " | [A-Z][a-z]+ [A-Z][a-z]+",
        "x | " + FAMILY + ", " + GIVEN + " | [A-Z][a-z]+, [A-Z][a-z]+",
        "x | @ @ | [A-Z][a-z]+ [A-Z][a-z]+",
        "x | " + GIVEN + " | [A-Z][a-z]+",
        "x | <Иван Анна Сергей Ольга> <Иванов Петров Смирнов> | [A-Z][a-z]+ [A-Z][a-z]+",
        "x | <王 李 张 刘><伟 芳 娜 敏 静> | [A-Z][a-z]+ [A-Z][a-z]+",
        "Nachname | @ | [A-Z][a-z]+",
        "nombre del cliente | @ @ | [A-Z][a-z]+ [A-Z][a-z]+",
        "x | (2##) 555-#### | \\([2-9]\\d\\d\\) [2-9]\\d\\d-\\d{4}",
        "x | +34 6## ### ### | \\+34 [2-9]\\d\\d \\d{3} \\d{3}",
        "x | 6## ### ### | [2-9]\\d\\d \\d{3} \\d{3}",
        "x | 06######## | 06\\d{8}",
        "Telefonnummer | 6######## | [2-9]\\d{8}",
        "x | 1## @ Road | \\d{3} [A-Z][a-z]+ [A-Z][a-z]+",
        "x | @straße 1# | \\d{3} [A-Z][a-z]+ [A-Z][a-z]+",
        "x | Rúa @, 1#, 3º | \\d{3} [A-Z][a-z]+ [A-Z][a-z]+",
        "x | 192.168.1#.1## | 24\\d(\\.\\d{1,3}){3}",
        "x | 2a02:1###::1# | 2001:db8(:\\p{XDigit}{4}){6}",
        "x | ###-##-#### | \\d{3}-\\d\\d-\\d{4}",
        "x | ########<Z K T> | \\d{8}[A-Z]",
        "x | DE#################### | DE\\d{20}",
        "x | 4### #### #### #### | 4\\d{3}( \\d{4}){3}",
        "x | CUST-0### | CUST-2\\d{3}",
        "x | " + GIVEN + "_#### | [A-Za-z]+_\\d{4,5}",
        "Kundennummer | 10## | 3\\d{3}",
        "patient_id | P-0### | P-2\\d{3}",
        "CustomerID | 17###.0 | 40\\d{3}",
      })
  void aPersonalColumnIsWithheldHoweverOftenItRepeats(
      String name, String pattern, String standIns) {
    Schema schema = read(name, pattern).schema();

    assertThat(schema.names()).containsExactly("n");
    assertThat(schema.layout().subject()).containsExactly(name);
    assertThat(standIns(schema, 0, 300)).allMatch(cell -> cell.matches(standIns));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "x | " + TOWNS,
        "x | <Port Lake North San New> " + GIVEN,
        "x | <Blue Red Small Large Steel Oak> <Chair Table Lamp Desk Shelf>",
        "name | <Blue Red Small Large Steel Oak> <Chair Table Lamp Desk Shelf>",
        "x | " + FAMILY + " <GmbH Ltd Inc. Group>",
        "customer | " + FAMILY + " & <Sons Partners>",
        "Produktname | @ @",
        "x | <January February March April May June July August September October>",
        "x | 1.#.#.#",
        "x | <1 12 345> ### ###",
        "x | 20<19 20>-0<1 2>-1#",
        "x | 0.#########",
        "x | 17###########",
        "product_id | 10##",
        "account_balance | 1####",
        "passenger | <1 2 3 4>",
        "customer | <new returning>",
        "phone | <yes no>",
        "subject | <Maths History Art Physics>",
        "zip | 0####"
      })
  void townsProductsFirmsAndAmountsAreNotPeople(String name, String pattern) {
    Schema schema = read(name, pattern).schema();

    assertThat(schema.names()).containsExactly(name, "n");
    assertThat(schema.layout().subject()).isEmpty();
  }

  @Test
  void aColumnThatPairsWithAPersonalOneIsWithheldButASalaryIsNot() {
    List<String> people =
        IntStream.range(0, 40)
            .mapToObj(i -> made("@~mail.test;q@;" + (700 + i) + ";5####;" + TOWNS))
            .toList();
    Schema schema = read("a;b;c;d;e\n" + repeated(people), TableFormat.DETECTED).schema();

    assertThat(schema.names()).containsExactly("d", "e");
  }

  @Test
  void theSubjectIsThePersonWhoIsServedEvenIfTheirColumnIsIgnored() {
    List<String> people =
        IntStream.range(0, 60)
            .mapToObj(
                i ->
                    made(
                        "@~mail.test;Dr. "
                            + List.of("Ana Silva", "Hans Weber", "John Smith").get(i % 3)
                            + ";##"))
            .toList();
    Table rows = read("a;doctor;n\n" + repeated(people), TableFormat.DETECTED.ignoring("a"));

    assertThat(rows.schema().layout().subject()).containsExactly("a");
    assertThat(IntStream.range(0, rows.rows()).mapToDouble(rows.fingerprints()::subject).distinct())
        .hasSize(60);
  }

  @Test
  void codesThatEachKeepOneBirthdayArePeopleButProductsWithOnePriceAreNot() {
    List<String> rows =
        IntStream.range(0, 40).mapToObj(i -> made("K######;19##-0<1 2>-1#;##")).toList();

    assertThat(
            read("tunnus;Geburtstag;n\n" + repeated(rows), TableFormat.DETECTED)
                .schema()
                .layout()
                .subject())
        .containsExactly("tunnus");
    assertThat(
            read("tunnus;launched;price\n" + repeated(rows), TableFormat.DETECTED)
                .schema()
                .layout()
                .subject())
        .isEmpty();
  }

  @Test
  void aNumberThatDecidesAnAgeIsAPersonOnlyIfItIsCalledAnId() {
    String rows = repeated(IntStream.range(0, 40).mapToObj(i -> i + ";" + (22 + i)).toList());

    assertThat(read("experience;age\n" + rows, TableFormat.DETECTED).schema().layout().subject())
        .isEmpty();
    assertThat(read("pid;age\n" + rows, TableFormat.DETECTED).schema().layout().subject())
        .containsExactly("pid");
  }

  @Test
  void aPhoneThatRepeatsIsTheSubjectBesideAKeyThatDoesNot() {
    String rows =
        IntStream.range(0, 200)
            .mapToObj(i -> made("@~mail.test;+34 600 000 1" + (10 + i % 40) + ";##\n"))
            .collect(Collectors.joining());

    assertThat(read("to;from;n\n" + rows, TableFormat.DETECTED).schema().layout().subject())
        .containsExactly("from");
  }

  @Test
  void aPatientsCodeIsFoundBesideTheDoctorsName() {
    List<String> rows =
        IntStream.range(0, 40)
            .mapToObj(
                i ->
                    made(
                        "K######;<f m>;"
                            + List.of("Ana Silva", "Hans Weber", "John Smith").get(i % 3)))
            .toList();

    assertThat(
            read("tunnus;sex;doctor\n" + repeated(rows), TableFormat.DETECTED)
                .schema()
                .layout()
                .subject())
        .containsExactly("tunnus");
  }

  @Test
  void theFirstPersonOfAFileWithNoHeaderIsNotTakenForOne() {
    String people =
        Stream.generate(() -> made("@ @,@~mail.test,<a b>\n"))
            .limit(30)
            .collect(Collectors.joining());
    Table rows =
        new TableReader(TableFormat.DETECTED, note -> {})
            .read(
                new ByteArrayInputStream(people.replaceFirst("[ab]\n", "c\n").getBytes(UTF_8)),
                "rows.csv");

    assertThat(rows.schema().layout().columns()).containsExactly("x0", "x1", "x2");
  }

  @Test
  void thePartsOfANameTogetherAreTheSubject() {
    List<String> people =
        IntStream.range(0, 40).mapToObj(i -> made(GIVEN + ";" + FAMILY + ";##")).toList();

    assertThat(
            read("Vorname;Nachname;n\n" + repeated(people), TableFormat.DETECTED)
                .schema()
                .layout()
                .subject())
        .containsExactly("Vorname", "Nachname");
  }

  @Test
  void cardsAndAccountsHaveTheirCheckDigits() {
    for (String iban : standIns(read("x", "ES## #### #### #### #### ####").schema(), 0, 50)) {
      String digits = (iban.substring(4) + "1428" + iban.substring(2, 4)).replace(" ", "");
      assertThat(new BigInteger(digits).mod(BigInteger.valueOf(97))).isOne();
    }
    assertThat(CheckDigits.luhn("7992739871")).isEqualTo(3);
    assertThat(standIns(read("x", "4###-####-####-####").schema(), 0, 50))
        .allMatch(card -> CheckDigits.luhn(card.substring(0, 18)) == card.charAt(18) - '0');
  }

  @ParameterizedTest
  @ValueSource(strings = {"{Surname}", "{0-9}{0-9}-x", "{A-Z}"})
  void aUniqueKeyStaysUniquePastAllThatItsShapeCanSpell(String template) {
    StandIns ids = new StandIns(new StandIn(template, 5, true, 0), "key", 3);

    assertThat(IntStream.range(0, 3000).mapToObj(row -> ids.spell((long) ids.valueAt(row))))
        .doesNotHaveDuplicates();
  }

  private static List<String> standIns(Schema schema, long seed, int count) {
    StandIns ids =
        new StandIns(schema.layout().unmodelled().get(0).standIn().orElseThrow(), "x", seed);
    return IntStream.range(0, count).mapToObj(row -> ids.spell((long) ids.valueAt(row))).toList();
  }

  private Table read(String name, String pattern) {
    return read(
        name + ";n\n" + repeated(Stream.generate(() -> made(pattern + ";2")).limit(40).toList()),
        TableFormat.DETECTED);
  }

  private static Table read(String text, TableFormat format) {
    return new TableReader(format.withSeparator(';').withHeader(true), note -> {})
        .read(new ByteArrayInputStream(text.getBytes(UTF_8)), "rows.csv");
  }

  private static String repeated(List<String> people) {
    return (String.join("\n", people) + "\n").repeat(5);
  }

  private String made(String pattern) {
    return Pattern.compile("#|@|<([^>]*)>")
        .matcher(pattern)
        .replaceAll(
            part ->
                switch (part.group()) {
                  case "#" -> Integer.toString(random.nextInt(10));
                  case "@" ->
                      (char) ('A' + random.nextInt(26))
                          + random
                              .ints(6, 'a', 'z')
                              .mapToObj(Character::toString)
                              .collect(Collectors.joining());
                  default ->
                      part.group(1).split(" ")[random.nextInt(part.group(1).split(" ").length)];
                })
        .replace('~', '@');
  }
}
