package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.neboa.MadeRows.body;
import static org.neboa.MadeRows.numbers;
import static org.neboa.MadeRows.read;
import static org.neboa.MadeRows.text;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Table;

/** The rules that a user gives. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class DeclaredRulesTest {
  private static final int DRAWN = 2000;

  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final Neboa neboa =
      Neboa.open(
          Configuration.defaults(),
          new Progress() {
            @Override
            public void note(String text) {
              notes.add(text);
            }
          });

  @AfterAll
  void close() {
    neboa.close();
  }

  @Test
  void declaredRulesHoldInSamplesAndTheirBreachesAreCounted() {
    int[] made = {0};
    Table rows =
        read(
            neboa,
            "height,body weight,bmi",
            300,
            random -> made[0]++ < 3 ? "170,70.0,30.0" : body(random));
    String rules = "bmi = body weight / (height / 100) ^ 2; height - body weight >= 80";
    long breaks = numbers(rows).stream().filter(row -> row[0] - row[1] < 80).count();

    FittedModel model = neboa.fit("forest", Settings.of("rule", rules), rows);

    assertThat(numbers(model.sample(DRAWN)))
        .allMatch(row -> Math.abs(row[2] - row[1] / Math.pow(row[0] / 100, 2)) < 0.0501)
        .allMatch(row -> row[0] - row[1] >= 80);
    assertThat(notes)
        .anyMatch(note -> note.contains("^ 2' is broken in 3 rows"))
        .anyMatch(note -> note.contains(">= 80' is broken in " + breaks + " rows"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "bmi = wieght * 2|weight",
        "bmi + 1|needs one of",
        "bmi + 1 = weight + 1|a column by itself",
        "bmi = (weight|cannot be used",
        "bmi = bmi + 0|from itself",
        "bmi = month(weight)|column of times",
        "height < 0|every row breaks it",
        "1 < 2|names no column"
      })
  void aBadRuleIsRefusedWithItsReason(String rule, String reason) {
    Table rows = read(neboa, "height,weight,bmi", 50, MadeRows::body);

    assertThatThrownBy(() -> neboa.fit("forest", Settings.of("rule", rule), rows))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(reason);
  }
}
