package org.neboa;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.Unmodelled;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.datasets.internal.tables.arrays.Npy;
import org.neboa.datasets.internal.tables.people.StandIns;
import org.neboa.datasets.internal.tables.write.CsvOutput;

/** Damaged files give a result or an {@link InputException}. {@code -Dfuzz=N} tries N of each. */
class FuzzTest {
  private static final int TRIES = Integer.getInteger("fuzz", 300);
  private static final List<String> TOKENS =
      List.of(
          "",
          "0",
          "1",
          "2",
          "3",
          "-1",
          "0.5",
          "1e999",
          "NaN",
          "2147483647",
          "4294967296",
          "99999999999999999999",
          "null",
          "true",
          "auto",
          "x",
          "{",
          "}",
          "(",
          ")",
          "[",
          "]",
          ";",
          ",",
          "\"",
          "<",
          "\n");
  private static final double[] NUMBERS = {-1, 0, 1, 2, 7, 1e9, -1e9};

  /** Damage may ask for a chain of two billion steps, which is valid but is not waited for. */
  private static final AtomicInteger STEPS_LEFT = new AtomicInteger();

  private static final Neboa NEBOA =
      Neboa.open(
          Configuration.defaults(),
          new Progress() {
            @Override
            public void checkCancelled() {
              if (STEPS_LEFT.decrementAndGet() < 0) {
                throw new CancellationException();
              }
            }
          });

  @TempDir Path folder;

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"bif", "xml", "uai"})
  void networks(String format) throws IOException {
    Path file = folder.resolve("network." + format);
    NEBOA.write(
        Network.builder()
            .variable("a", "no", "yes")
            .variable("b", "x", "y", "z")
            .table("a", List.of(), 0.7, 0.3)
            .table("b", List.of("a"), 0.8, 0.2, 0, 0.1, 0.4, 0.5)
            .build(),
        file);

    fuzz(
        Files.readAllBytes(file),
        TRIES,
        bytes ->
            NEBOA.infer(NEBOA.load(Files.write(file, bytes)).network(), Query.of(Query.Task.PR)));
  }

  @Test
  void tables() {
    byte[] npy = Npy.encode(Array.vector(1, 2.5, 3, 4, 5, 6).reshape(Shape.of(3, 2)));
    byte[] idx = {0, 0, 8, 3, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0, 1, 1, 0, 9, 4};
    byte[] csv = "a;b;c\n1,5;\"x\";3\n2;y;\n-1;x;4\n".getBytes(UTF_8);

    for (byte[] file : List.of(npy, idx, csv)) {
      fuzz(
          file,
          3 * TRIES,
          bytes -> NEBOA.read(new ByteArrayInputStream(bytes), "file", TableFormat.DETECTED));
    }
  }

  /** Whatever is read must also be written back, in its own spelling. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-01-%02dT10:00:00.250+01:00",
        "%d/12/24 3:05 pm",
        "Mon, %dth March 2024",
        "10:%02d",
        "ORD-%04d",
        "123e4567-e89b-42d3-a456-4266141740%d",
        "$%d.50"
      })
  void timesAndIdentifiers(String cell) {
    String csv =
        IntStream.range(10, 22)
            .mapToObj(i -> cell.formatted(i) + ";" + i + "\n")
            .collect(Collectors.joining("", "a;b\n", ""));
    fuzz(
        csv.getBytes(UTF_8),
        TRIES,
        bytes -> {
          Table rows = NEBOA.read(new ByteArrayInputStream(bytes), "file", TableFormat.DETECTED);
          new CsvOutput(OutputStream.nullOutputStream(), false)
              .write(rows.alignedTo(rows.schema().keepingSpelling()));
          for (Unmodelled column : rows.schema().layout().unmodelled()) {
            column
                .standIn()
                .map(format -> new StandIns(format, column.name(), 0).spell(format.first()))
                .ifPresent(
                    id -> assertThat(new String(bytes, UTF_8)).doesNotContain("\n" + id + ";"));
          }
        });
  }

  /** The damage is done inside the zip, where its checksums do not catch it. */
  @ParameterizedTest
  @MethodSource("org.neboa.SavedModelsTest#models")
  void models(Path original) throws IOException {
    Path file = folder.resolve("m.neboa");
    Map<String, byte[]> entries = new TreeMap<>();
    try (FileSystem zip = FileSystems.newFileSystem(original);
        Stream<Path> paths = Files.walk(zip.getPath("/"))) {
      for (Path entry : paths.filter(Files::isRegularFile).toList()) {
        entries.put(entry.toString(), Files.readAllBytes(entry));
      }
    }
    STEPS_LEFT.set(Integer.MAX_VALUE);
    FittedModel whole = NEBOA.load(original);
    Table rows =
        whole.schema().inputs().length == 0
            ? whole.model().sample(4, 1, NEBOA.engine())
            : whole.read(
                Path.of(original.toString().replace(".neboa", ".csv")), TableFormat.DETECTED);
    entries.forEach(
        (name, content) -> {
          Reader reader =
              bytes -> {
                Files.copy(original, file, StandardCopyOption.REPLACE_EXISTING);
                try (FileSystem zip = FileSystems.newFileSystem(file)) {
                  Files.write(zip.getPath(name), bytes);
                }
                use(NEBOA.load(file), rows);
              };
          fuzz(content, Math.max(8, TRIES / (name.endsWith(".json") ? 8 : 40)), reader);
          if (name.endsWith(".npy")) {
            fuzz(content, TRIES / 100, FuzzTest::withOtherNumbers, reader);
          }
        });
  }

  /** Weights that overflow are valid, so any of neboa's own messages will do here. */
  private static void use(FittedModel model, Table rows) {
    double[] gap = rows.row(0);
    gap[gap.length - 1] = Double.NaN;
    List<ThrowingCallable> uses =
        List.of(
            () -> model.score(rows),
            () -> model.sample(2),
            () ->
                model.impute(Table.of(rows.schema(), new double[][] {gap}), FittedModel.Fill.DRAW),
            () -> model.anomalies(rows),
            () -> model.drift(rows));
    for (ThrowingCallable use : uses) {
      STEPS_LEFT.set(2000);
      Throwable thrown = catchThrowable(use);
      if (thrown != null
          && !(thrown instanceof NeboaException || thrown instanceof CancellationException)) {
        throw new AssertionError(thrown);
      }
    }
  }

  /** A well-formed array that is shorter, or has one number changed. */
  private static byte[] withOtherNumbers(byte[] npy, int seed) {
    Array array = assertDoesNotThrow(() -> Npy.decode(npy));
    double[] values = array.toDoubles();
    if (seed == 0) {
      return Npy.encode(
          Array.vector(Arrays.copyOf(values, (values.length + 1) / 2)).cast(array.type()));
    }
    SplittableRandom random = new SplittableRandom(seed + 31L * values.length);
    values[random.nextInt(values.length)] = NUMBERS[random.nextInt(NUMBERS.length)];
    return Npy.encode(Array.of(array.shape(), values).cast(array.type()));
  }

  private interface Reader {
    void read(byte[] bytes) throws IOException;
  }

  private static void fuzz(byte[] whole, int tries, Reader reader) {
    fuzz(
        whole,
        tries,
        (bytes, seed) ->
            damaged(new String(bytes, ISO_8859_1), new SplittableRandom(seed)).getBytes(ISO_8859_1),
        reader);
  }

  private static void fuzz(
      byte[] whole, int tries, BiFunction<byte[], Integer, byte[]> damage, Reader reader) {
    assertThatCode(() -> reader.read(whole)).doesNotThrowAnyException();
    for (int seed = 0; seed < tries; seed++) {
      byte[] bytes = damage.apply(whole, seed);
      Throwable thrown = catchThrowable(() -> reader.read(bytes));
      if (thrown != null && !(thrown instanceof InputException)) {
        throw new AssertionError(
            "seed " + seed + " gave " + thrown + " for " + new String(bytes, ISO_8859_1), thrown);
      }
    }
  }

  private static String damaged(String text, SplittableRandom random) {
    int at = random.nextInt(text.length());
    int end = Math.min(text.length(), at + 1 + random.nextInt(40));
    Matcher word = Pattern.compile("[\\w.-]+").matcher(text);
    return switch (random.nextInt(8)) {
      case 0 -> text.substring(0, at);
      case 1 -> text.substring(0, at) + text.substring(end);
      case 2 -> text.substring(0, end) + text.substring(at);
      case 3, 4 -> text.substring(0, at) + (char) random.nextInt(256) + text.substring(at + 1);
      default ->
          word.find(at)
              ? text.substring(0, word.start())
                  + TOKENS.get(random.nextInt(TOKENS.size()))
                  + text.substring(word.end())
              : text + text;
    };
  }
}
