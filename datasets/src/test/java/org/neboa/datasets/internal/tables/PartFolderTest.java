package org.neboa.datasets.internal.tables;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartFolderTest {
  private final Fixtures fixtures = new Fixtures();

  @TempDir Path folder;

  @Test
  void sparksOwnFilesAndEmptyPartsAreLeftOut() throws IOException {
    write("_SUCCESS", "", ".part-2.csv.crc", "crc", "_temporary/part-0.csv", "a,b\n9,9\n");
    write("k=x%3Ay+z/part-10.csv", "b,a\n4,3\n", "k=x%3Ay+z/part-2.csv", "a,b\n1,2\n1,2\n");
    write("k=x%3Ay+z/part-3.csv", "a,b\n", "k=x%3Ay+z/part-4.csv", "");
    write("k=__HIVE_DEFAULT_PARTITION__/part-0.csv", "a,b\n5,6\n");

    assertThat(rows()).containsExactly("5,6,", "1,2,x:y+z", "1,2,x:y+z", "3,4,x:y+z");
  }

  @Test
  void theLargestPartShowsTheLayoutOfAll() throws IOException {
    write("part-0.csv", "red;small\n", "part-1.csv", "red;big\nred;big\nblue;small\nred;big\n");

    assertThat(rows()).hasSize(5).startsWith("red,small");
  }

  @Test
  void partsOfJsonMayLackKeys() throws IOException {
    write("a.json", "{\"y\":1}\n{\"y\":2}\n{\"y\":3}", "b.json", "{\"x\":4,\"y\":5}");

    assertThat(rows()).containsExactly(",1", ",2", ",3", "4,5");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "q.csv               | a,b~x,2 | line 2 of q.csv, column 1 ('a'): 'x' is text among numbers",
        "q.csv               | a,b~1   | q.csv: line 2: 1 cell, but the header has 2",
        "q.csv               | a,c~1,2 | q.csv: it has the columns a, c, but p.csv has a, b",
        "README.md           | text    | README.md and p.csv are files of different kinds",
        "year=1/q.csv        | a,b~1,2 | not partitioned by the same columns",
        "_delta_log/000.json | {}      | this is a Delta Lake table"
      })
  void aFaultNamesItsPart(String name, String text, String message) throws IOException {
    write("p.csv", "a,b\n1,2\n3,4\n", name, text.replace('~', '\n'));

    assertThatThrownBy(this::rows).hasMessageContaining(message);
  }

  @Test
  void anEmptyFolderIsRefused() {
    assertThatThrownBy(this::rows).hasMessageContaining("the folder has no file with rows");
  }

  private List<String> rows() {
    return Fixtures.texts(fixtures.reader().readText(folder)).stream()
        .map(cells -> String.join(",", cells))
        .toList();
  }

  private void write(String... namesAndTexts) throws IOException {
    for (int i = 0; i < namesAndTexts.length; i += 2) {
      Path file = folder.resolve(namesAndTexts[i]);
      Files.createDirectories(file.getParent());
      Files.writeString(file, namesAndTexts[i + 1]);
    }
  }
}
