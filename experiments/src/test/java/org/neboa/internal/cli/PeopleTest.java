package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.internal.serve.Client;

/** No real person in a saved model, or in anything that it answers. The headers are not English. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class PeopleTest {
  private static final String HEADER =
      "quen,enderezo_e,contacto,nacemento,soldo,doenza,nota,importe";
  private static final String QUICK = " --set epochs=15 --set hidden=16 --set layers=1";
  private static final String DISEASE = "Zyxqosis";
  private static final int TOP_SALARY = 2_487_311;

  /** One of them has the rare disease, the top salary and twelve rows. */
  private record Person(
      String name,
      String email,
      String phone,
      LocalDate born,
      int salary,
      String disease,
      String note) {
    String row(Random random) {
      return String.join(
          ",",
          name,
          email,
          phone,
          born.toString(),
          "" + salary,
          disease,
          note,
          "" + random.nextInt(1000, 9999) / 100.0);
    }
  }

  @TempDir static Path folder;
  private static List<Person> people;
  private static Run fit;

  @BeforeAll
  static void fit() throws IOException {
    people = people(0);
    write("train.csv", people);
    write("others.csv", people(1).subList(1, 80));
    Files.writeString(
        folder.resolve("odd.csv"),
        "nacemento,soldo,doenza,nota,importe\n1970-01-01,9000000,flu,No remarks,20\n1980-05-05,,Other,,20\n");
    fit = run("fit --data ~/train.csv --out ~/m.neboa" + QUICK);
    fit.succeeded();
  }

  @Test
  void oneNoteSaysWhatWasWithheldAndWhatOverrulingWouldDo() {
    assertThat(fit.err().lines().filter(line -> line.contains("--type")))
        .singleElement()
        .asString()
        .contains(
            "'quen' (names)",
            "'enderezo_e' (e-mail addresses)",
            "'contacto' (phone numbers)",
            "publish its real values",
            "one subject");
  }

  @Test
  void noByteOfTheModelIsOnePersons() throws IOException {
    assertThat(plantedIn(folder.resolve("m.neboa"), "")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--label doenza",
        "--subject quen",
        "--ignore quen --ignore enderezo_e --ignore contacto"
      })
  void norUnderOtherFlags(String flags) throws IOException {
    run("fit --data ~/train.csv --out ~/other.neboa "
            + flags
            + (flags.contains("label") ? " --set epochs=1" : QUICK))
        .succeeded();

    assertThat(plantedIn(folder.resolve("other.neboa"), "")).isEmpty();
  }

  @Test
  void norWhatAnotherFamilyKeepsForAnomaliesAndDrift() throws IOException {
    String gmm =
        "fit --model gmm --set components=1 --ignore doenza --ignore nota --data ~/train.csv --out ~/gmm.neboa";
    run(gmm).succeeded();
    assertThat(plantedIn(folder.resolve("gmm.neboa"), "held_out/")).isEmpty();

    run(gmm + " --set min-subjects=1").succeeded();
    assertThat(plantedIn(folder.resolve("gmm.neboa"), "held_out/")).isNotEmpty();
  }

  @Test
  void turningTheThresholdOffKeepsRareValuesButNoIdentifier() throws IOException {
    run("fit --data ~/train.csv --out ~/all.neboa --set min-subjects=1" + QUICK).succeeded();

    assertThat(plantedIn(folder.resolve("all.neboa"), ""))
        .contains(DISEASE, "" + TOP_SALARY)
        .noneMatch(value -> value.contains("@"));
  }

  @Test
  void aGivenTypeOverrulesAndSaysSo() {
    assertThat(
            run("fit --data ~/train.csv --out ~/typed.neboa --type quen=categorical" + QUICK).err())
        .contains("its labels are saved and drawn");
    assertThat(column(run("sample ~/typed.neboa -n 20").succeeded(), 0))
        .isSubsetOf(people.stream().map(Person::name).toList());
  }

  @Test
  void noCommandOrRouteGivesOnePersonsValues() throws Exception {
    StringBuilder all = new StringBuilder(fit.err());
    for (String command :
        List.of(
            "info ~/m.neboa",
            "score ~/m.neboa --data ~/train.csv --anomaly --explain --percentile",
            "score ~/m.neboa --data ~/odd.csv --anomaly",
            "evaluate ~/m.neboa --data ~/train.csv",
            "predict ~/m.neboa --data ~/train.csv --target doenza",
            "predict ~/m.neboa --data ~/odd.csv --target nota",
            "impute ~/m.neboa --data ~/odd.csv --draws 20",
            "impute ~/m.neboa --data ~/odd.csv --method best",
            "query ~/m.neboa --column doenza",
            "query ~/m.neboa --column soldo --json",
            "sample ~/m.neboa -n 5 --given soldo>100000",
            "drift ~/m.neboa --data ~/odd.csv --json",
            "drift ~/m.neboa --data ~/others.csv --level 0.999",
            "quality --train ~/train.csv --held-out ~/others.csv --synthetic ~/train.csv --json")) {
      Run done = run(command);
      all.append(done.succeeded()).append(done.err());
    }
    all.append(run("query ~/m.neboa --event doenza=typo").err())
        .append(run("sample ~/m.neboa -n 1 --given soldo>9e6").err());
    Run.Started serve =
        Run.started(folder, "serve ~/m.neboa --port 0", InputStream.nullInputStream());
    String address = serve.out().readLine().replace("Listening on ", "");
    for (String route :
        List.of(
            "GET /openapi.json", "GET /health", "POST /sample?n=5", "POST /query?column=nota")) {
      all.append(Client.ask(address, route, "").ok());
    }
    for (String route :
        List.of(
            "/score", "/anomaly", "/impute", "/predict?target=doenza", "/predict?target=soldo")) {
      all.append(Client.ask(address, "POST " + route, "[{'importe':20,'doenza':null}]").ok());
    }
    assertThat(serve.terminated()).isZero();

    // Digits within a longer number, such as a score's decimals, are no value.
    assertThat(texts())
        .noneMatch(
            value ->
                Pattern.compile("(?<![\\d.])" + Pattern.quote(value) + "(?!\\d)")
                    .matcher(all)
                    .find());
  }

  @Test
  void samplesHaveNobodyAndMeetRealNumbersOnlyByChance() {
    String sample = run("sample ~/m.neboa -n 2000").succeeded();

    for (int column : new int[] {0, 1, 2, 5, 6}) {
      assertThat(column(sample, column)).doesNotContainAnyElementsOf(texts());
    }
    // The 80 birthdays lie among 15,000 days, and the salaries among 90,000 numbers.
    assertThat(column(sample, 3).stream().filter(texts()::contains).count()).isLessThan(30);
    assertThat(column(sample, 4).stream().filter(texts()::contains).count()).isLessThan(10);
    assertThat(column(sample, 4)).allMatch(salary -> Integer.parseInt(salary) < 150_000);
    assertThat(column(run("sample ~/m.neboa -n 2000 --seed 1").succeeded(), 1).subList(0, 20))
        .doesNotContainAnyElementsOf(column(sample, 1));
  }

  @Test
  void aWithheldLabelScoresAsAnyUnseenOne() throws IOException {
    Files.writeString(
        folder.resolve("two.csv"),
        Stream.of(DISEASE, "Nonesuch")
            .map(label -> "1970-01-01,50000," + label + ",No remarks,20\n")
            .collect(Collectors.joining("", "nacemento,soldo,doenza,nota,importe\n", "")));
    List<String> scores = column(run("score ~/m.neboa --data ~/two.csv").succeeded(), 0);

    assertThat(scores.get(0)).isEqualTo(scores.get(1)).doesNotContain("inf");
  }

  @Test
  void standInsHaveEachColumnsShapeAndBlanksAndStayUnique() throws IOException {
    Random random = new Random(2);
    Files.writeString(
        folder.resolve("ids.csv"),
        IntStream.range(0, 60)
            .mapToObj(
                i ->
                    "%s,%s@example.org,202-555-%04d,%05d,%s,%s,%d\n"
                        .formatted(
                            word(random),
                            word(random),
                            151 * i,
                            1601 * i + 501,
                            i % 5 == 0 ? word(random) : "",
                            new UUID(random.nextLong(), i),
                            20 + i % 9))
            .collect(Collectors.joining("", "surname,email,phone,zip,fax,key,age\n", "")));
    run("fit --data ~/ids.csv --out ~/ids.neboa" + QUICK).succeeded();
    String sample = run("sample ~/ids.neboa -n 1000").succeeded();

    List<String> shapes =
        List.of(
            "[A-Z][a-z]+(-[A-Z][a-z]+)?",
            "[a-z.\\d]+@example\\.com",
            "\\d{3}-\\d{3}-\\d{4}",
            "\\d{5}");
    for (int i = 0; i < shapes.size(); i++) {
      assertThat(column(sample, i))
          .allMatch(Pattern.compile(shapes.get(i)).asMatchPredicate())
          .doesNotHaveDuplicates();
    }
    assertThat(Collections.frequency(column(sample, 4), "") / 1000.0).isCloseTo(0.8, within(0.04));
    assertThat(column(run("sample ~/ids.neboa -n 1000 --seed 1").succeeded(), 5))
        .doesNotContainAnyElementsOf(column(sample, 5));
  }

  @Test
  void aColumnThatIsMostlyRareLabelsIsLeftOut() throws IOException {
    Files.writeString(
        folder.resolve("tags.csv"),
        IntStream.range(0, 100)
            .mapToObj(
                i -> "tag" + (char) ('a' + i / 2 % 25) + (char) ('a' + i / 50) + "," + i % 7 + "\n")
            .collect(Collectors.joining("", "tag,n\n", "")));

    assertThat(run("fit --data ~/tags.csv --out ~/tags.neboa" + QUICK).err())
        .contains("the column 'tag'", "publish their real values");
    assertThat(run("info ~/tags.neboa").succeeded()).contains("identifier, not modelled");
  }

  @Test
  void qualityNamesTheColumnThatLeaksAndCountsBySubject() throws IOException {
    List<Person> strangers = people(2).subList(1, 80);
    write("fresh.csv", strangers);
    String quality = "quality --train ~/train.csv --held-out ~/others.csv --fail --synthetic ~/";
    assertThat(run(quality + "fresh.csv").succeeded()).doesNotContain("FAILS", "poor yardstick");

    String fresh = Files.readString(folder.resolve("fresh.csv"));
    Files.writeString(
        folder.resolve("email.csv"),
        fresh.replaceFirst(strangers.get(0).email, people.get(7).email.toUpperCase(Locale.ROOT)));
    Files.writeString(folder.resolve("note.csv"), fresh.replace("No remarks", people.get(0).note));
    Map.of("email.csv", "'enderezo_e'", "note.csv", "'nota'")
        .forEach(
            (file, column) -> {
              Run leaky = run(quality + file);
              assertThat(leaky.status()).isEqualTo(3);
              assertThat(leaky.out()).containsPattern("leak real values \\(1 of 8\\): " + column);
            });
  }

  @Test
  void heldOutRowsOfTheSamePeopleDoNotExcuseCopies() throws IOException {
    Files.write(
        folder.resolve("same.csv"),
        Files.readAllLines(folder.resolve("train.csv")).subList(0, 200));

    assertThat(
            run("quality --train ~/train.csv --held-out ~/same.csv --synthetic ~/train.csv")
                .succeeded())
        .contains("leak real values", "Split the real rows by subject");
  }

  /**
   * The planted texts and numbers that some entries of a model hold, in any encoding that it uses.
   */
  private static Set<String> plantedIn(Path model, String prefix) throws IOException {
    Map<String, String> patterns = new HashMap<>();
    texts().stream()
        .filter(text -> !text.matches("\\d+"))
        .forEach(text -> patterns.put(text, text));
    for (Person person : people) {
      patterns.put(bytes(person.salary), "" + person.salary);
      patterns.put(bytes(person.born.toEpochDay()), person.born.toString());
    }
    Set<String> found = new HashSet<>();
    try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(model))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        String content =
            entry.getName().startsWith(prefix) ? new String(zip.readAllBytes(), ISO_8859_1) : "";
        patterns.keySet().stream().filter(content::contains).map(patterns::get).forEach(found::add);
      }
    }
    return found;
  }

  private static String bytes(double value) {
    return new String(
        ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putDouble(value).array(), ISO_8859_1);
  }

  private static List<String> texts() {
    return people.stream()
        .flatMap(
            one ->
                Stream.of(
                    one.name,
                    one.email,
                    one.phone,
                    one.born.toString(),
                    "" + one.salary,
                    one.note,
                    one.disease))
        .filter(text -> !List.of("No remarks", "flu", "cold", "none").contains(text))
        .toList();
  }

  private static List<Person> people(long seed) {
    Random random = new Random(seed);
    return IntStream.range(0, 80)
        .mapToObj(
            i ->
                new Person(
                    word(random) + " " + word(random),
                    word(random).toLowerCase(Locale.ROOT) + "@example.org",
                    "555-" + random.nextInt(200, 999) + "-" + random.nextInt(1000, 9999),
                    LocalDate.ofEpochDay(random.nextInt(1000, 16_000)),
                    i == 0 ? TOP_SALARY : random.nextInt(30_000, 120_000),
                    i == 0 ? DISEASE : List.of("flu", "cold", "none").get(random.nextInt(3)),
                    i % 10 < 3 ? "Told " + word(random) + " in private" : "No remarks"))
        .toList();
  }

  private static void write(String file, List<Person> some) throws IOException {
    Random random = new Random(some.get(0).name.hashCode());
    List<String> rows = new ArrayList<>();
    some.forEach(
        one ->
            IntStream.range(0, one.salary == TOP_SALARY ? 12 : 6)
                .forEach(i -> rows.add(one.row(random))));
    Collections.shuffle(rows, random);
    rows.add(0, HEADER);
    Files.write(folder.resolve(file), rows, UTF_8);
  }

  private static String word(Random random) {
    return (char) random.nextInt('A', 'Z')
        + random.ints(6, 'a', 'z').mapToObj(Character::toString).collect(Collectors.joining());
  }

  private static List<String> column(String csv, int index) {
    return csv.lines().skip(1).map(line -> line.split(",", -1)[index]).toList();
  }

  private static Run run(String line) {
    return Run.in(folder, line);
  }
}
