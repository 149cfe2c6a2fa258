package org.neboa.datasets.internal.tables.columns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.datasets.internal.tables.TableReader;

class NamesAndLabelsTest {
  private final List<String> notes = new ArrayList<>();
  private final TableReader reader = new TableReader(TableFormat.DETECTED, notes::add);

  @Test
  void accentsWrittenApartAreTheSameNamesAndLabels() {
    String composed = "n\u00e9boa,n\ns\u00ed,1\nnon,2\ns\u00ed,3\n";

    assertThat(read(Normalizer.normalize(composed, Normalizer.Form.NFD))).isEqualTo(read(composed));
  }

  @Test
  void aLastRowOfSumsIsPointedOut() {
    String rows = "a,b\n1,0.5\n2,0.25\n3,1.5\n4,2.5\n5,0.25\n";

    read(rows + "15,4.5\n");
    assertThat(notes).isEmpty();
    read(rows + "15,5\n");
    assertThat(notes).singleElement().asString().contains("Line 7", "totals");
  }

  @Test
  void aLaterHeaderMayChangeCaseUnlessThatIsAmbiguous() {
    Table first = read("Age,size\n1.5,2.5\n");
    TableReader later = reader.forModel(first.schema());

    assertThat(later.read(stream("SIZE,age\n2.5,1.5\n"), "file")).isEqualTo(first);
    assertThatThrownBy(() -> later.read(stream("size,age,AGE\n2.5,1.5,7\n"), "file"))
        .hasMessageContaining("needs the column 'Age'");
  }

  @Test
  void aLaterLabelMayChangeCaseOrUnicodeFormUnlessThatIsAmbiguous() {
    Table first = read("plan,n\npaid,1\ns\u00ed,2\nfree,3\nFree,4\n");
    assertThat(notes).singleElement().asString().contains("'plan'", "differ only in letter case");
    notes.clear();
    TableReader later = reader.forModel(first.schema());
    assertThat(later.read(stream("plan,n\nPaid,1\nSI\u0301,2\nfree,3\nFree,4\n"), "file"))
        .isEqualTo(first);
    assertThat(notes).singleElement().asString().contains("'plan'", "in any letter case");
    assertThat(
            later
                .read(stream("plan,n\n\uff50aid,1\nFREE,2\n"), "file")
                .schema()
                .columns()
                .get(0)
                .labels())
        .containsExactlyInAnyOrder("paid", "s\u00ed", "free", "Free", "FREE");
  }

  private static ByteArrayInputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  private Table read(String text) {
    return reader.read(stream(text), "file");
  }
}
