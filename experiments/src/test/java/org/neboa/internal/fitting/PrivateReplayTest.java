package org.neboa.internal.fitting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.io.Sha256;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.domain.internal.monitoring.Baseline;
import org.neboa.domain.internal.privacy.Curator;
import org.neboa.domain.internal.privacy.Cut;
import org.neboa.domain.internal.privacy.PrivateFamily;
import org.neboa.internal.config.Families;

/**
 * Neighbouring files are fitted with the same noisy answers. If the saved bytes or the notes
 * differ, something has read the rows without paying.
 */
class PrivateReplayTest {
  private static final PrivateFamily REAL =
      (PrivateFamily) Families.installed().named(PrivateFit.FAMILY);

  /**
   * One more person, who has a new label, a new end, more decimals, a first blank and an identifier
   * of a new shape.
   */
  private static final String STRANGER =
      "STAFF-99999,Zed@Corp.example,secret,TRUE,-5000.123,?,1901-02-03";

  @TempDir Path folder;

  /** The questions of the first fit, and their answers. */
  private final List<String> questions = new ArrayList<>();

  private final List<Optional<Object>> answers = new ArrayList<>();

  @Test
  void neighboursGiveTheSameBytes() throws IOException {
    assertThat(fit(people(STRANGER), false)).isEqualTo(fit(people(), false));
  }

  @Test
  void aVariantThatReadsOneBoundIsCaught() throws IOException {
    String first = fit(people(STRANGER), true);
    assertThatThrownBy(() -> assertThat(fit(people(), true)).isEqualTo(first))
        .isInstanceOf(AssertionError.class);
  }

  /** Otherwise that one row would decide whether every -999 is a blank, and how true is spelled. */
  @Test
  void oneRowChangesNoOtherRowsCells() throws IOException {
    Table with = people(STRANGER);
    Table without = people();
    for (int r = 0; r < without.rows(); r++) {
      for (int i = 0; i < without.width(); i++) {
        assertThat(with.schema().columns().get(i).spell(with.get(r + 1, i)))
            .isEqualTo(without.schema().columns().get(i).spell(without.get(r, i)));
      }
    }
  }

  private Table people(String... more) throws IOException {
    Random random = new Random(1);
    List<String> lines = new ArrayList<>(List.of("id,email,plan,paid,amount,seats,day"));
    lines.addAll(List.of(more));
    for (int r = 0; r < 1500; r++) {
      lines.add(
          "C%s,p%s@mail.example,%s,%s,%s,%s,2024-03-%s"
              .formatted(
                  1000 + r,
                  r,
                  r % 3 == 0 ? "gold" : "basic",
                  r % 3 == 0,
                  r % 20 == 0 ? -999 : 10 + random.nextInt(40),
                  random.nextInt(2),
                  10 + random.nextInt(20)));
    }
    return new TableReader(TableFormat.DETECTED.literally(), note -> {})
        .read(Files.write(folder.resolve("people.csv"), lines));
  }

  /** The notes, and then the saved file's checksum. */
  private String fit(Table rows, boolean readsABound) throws IOException {
    boolean replays = !answers.isEmpty();
    double least = rows.known(2).min().orElseThrow();
    PrivateFamily tapped =
        proxy(
            PrivateFamily.class,
            (self, method, args) -> {
              if (method.getName().equals("fit")) {
                args[1] =
                    readsABound
                        ? new PrivateFamily.Known(
                            ((PrivateFamily.Known) args[1]).columns(),
                            Map.of(),
                            Map.of(2, List.of(least, 100.0)))
                        : args[1];
                args[2] = tapped((Curator) args[2], replays);
              }
              try {
                return method.invoke(REAL, args);
              } catch (InvocationTargetException thrown) {
                throw thrown.getCause();
              }
            });
    StringBuilder notes = new StringBuilder();
    Progress progress =
        new Progress() {
          @Override
          public void note(String message) {
            notes.append(message);
          }
        };
    Fitter.Fit fit =
        new Fitter(
                new FitRequest(),
                new Families(List.of(tapped)),
                ReferenceBackend::engine,
                progress,
                0,
                Optional.empty())
            .fit(Optional.empty(), Settings.of("epsilon", 3), rows);
    assertThat(fit.model().schema().width()).isEqualTo(5);
    assertThat(fit.baseline()).isSameAs(Baseline.NONE);
    assertThat(fit.curve()).isEmpty();
    Path file = folder.resolve("model.neboa");
    ModelFiles.write(
        new SavedModel(fit.model().snapshot(), Optional.of(fit.provenance())), OutputFile.at(file));
    return notes + Sha256.of(Files.readAllBytes(file));
  }

  private Curator tapped(Curator real, boolean replays) {
    Iterator<String> asked = List.copyOf(questions).iterator();
    Iterator<Optional<Object>> told = List.copyOf(answers).iterator();
    return proxy(
        Curator.class,
        (self, method, args) -> {
          if (replays) {
            assertThat(question(method, args)).isEqualTo(asked.next());
            return told.next().orElse(null);
          }
          Object answer = method.invoke(real, args);
          questions.add(question(method, args));
          answers.add(Optional.ofNullable(answer));
          return answer;
        });
  }

  private static String question(Method method, Object[] args) {
    return method.getName()
        + (args != null && args[0] instanceof Cut cut
            ? cut.labels() + Arrays.toString(cut.edges())
            : "");
  }

  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }
}
