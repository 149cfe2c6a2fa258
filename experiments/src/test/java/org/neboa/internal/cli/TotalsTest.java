package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.TableWriter;

/** Rows of totals are skipped, and rows of data never are, in every format alike. */
class TotalsTest {
  @TempDir Path folder;
  private Copies copies;

  @BeforeEach
  void fit() throws IOException {
    copies = Copies.in(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "k,n,x~Partial,1,100.5~Partial,0,200.5~Total,1,7000.5~Partial,0,300.5; 4",
        "k,n,x~Partial,1,100.5~Partial,0,200.5~Total,1,7000.5; 3",
        "k,n,x~Partial,1,100.5~Partial,0,200.5~Total,1,301~Partial,0,300.5; 4",
        "k,x~Partial,1~Partial,0~Total,1; 3",
        "k,x~Total,1~Partial,2~Total,3; 3",
        "k,x~Partial,1~Partial,2~Total,3~Partial,4~Partial,5~Total,6; 6",
        "k,x~Good,3~Poor,1~Average,2; 3",
        "k,x~a,1~b,2~c,3; 3",
        "x~1~1~2~4~8~16~32~64~128~256~512~1024~2048; 13",
        "k,x~pen,1.5~ink,2.25~Total,3.75; 2",
        "k,x~a,1~b,2~Total,3~c,4~d,5~Total,9~e,~f,; 6",
        "k,x~fine,1~good,2~not at all,3; 3",
        "k,n,x~pen,-1,1.5~ink,3,2.25~Summe,2,3.75~Average,1,1.875; 2",
        "k,x~a,1~b,2~Total,3~c,4~d,5~Total,9~Grand total,12; 4",
        "k,x~North,7~North Total,7~South,4~South,5~South Total,9~West,1~West Total,1; 4"
      })
  void oneRuleHoldsInEveryFormat(String text, int rows) throws IOException {
    for (Path file : inEveryFormat(text)) {
      Run run = copies.of(file);
      assertThat(run.succeeded().lines()).as(file.toString()).hasSize(rows + 1);
      assertThat(run.err().contains("as totals")).isEqualTo(text.split("~").length > rows + 1);
    }
  }

  @Test
  void theSumsOfALongTableOfBitsAreSkipped() throws IOException {
    Files.writeString(
        folder.resolve("bits.csv"), "a,b\n" + "1,0\n1,1\n0,0\n".repeat(1000) + "2000,1000\n");

    assertThat(
            Run.in(
                    folder,
                    "fit --model bernoulli-mixture --set components=1 --out ~/m.neboa --data ~/bits.csv")
                .err())
        .contains("to 3000 rows", "line 3002 as totals");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Total,200,", "Total,0.37,", "World,,", ",,", "Total:,20100,"})
  void theSumOfALongTableIsSkippedWhateverItIsCalled(String start) throws IOException {
    int[] cents = new Random(1).ints(200, 5000, 15_000).toArray();
    String rows =
        IntStream.range(0, 200)
            .mapToObj(i -> "~" + "ab".charAt(i % 2) + "," + (i + 1) + "," + cents[i] / 100.0)
            .collect(Collectors.joining());
    for (Path file :
        inEveryFormat("k,n,x" + rows + "~" + start + IntStream.of(cents).sum() / 100.0)) {
      Run run =
          Run.in(
              folder,
              "fit --model gmm --set components=1 --ignore k --ignore n --out ~/m.neboa --data "
                  + file);
      assertThat(run.err()).contains("to 200 rows", "as totals");
    }
  }

  @Test
  void aTotalIsFoundFarBelowTheFirstRowsAndInEachPart() throws IOException {
    String part = "k,x" + "~a,1.5~b,2".repeat(1500) + "~Total,5250";
    copies.write("parts/0.csv", part);
    assertThat(copies.lines(copies.write("parts/1.csv", part).getParent())).hasSize(6001);
  }

  @Test
  void sumsAreReadWithTheirMarksAndUnits() throws IOException {
    Path file = copies.write("de.csv", "k;x;paid~a;1,5;1.200 €~b;2,5;987 €~Gesamt;4;2.187 €");
    assertThat(copies.lines(file)).hasSize(3);
  }

  @Test
  void aLabelCalledTotalIsNeverLostAmongSignedNumbers() throws IOException {
    Random random = new Random(2);
    for (int trial = 0; trial < 20; trial++) {
      String rows =
          IntStream.range(0, 300)
              .mapToObj(
                  i -> (random.nextInt(4) == 0 ? "~Total," : "~Partial,") + (random.nextInt(7) - 3))
              .collect(Collectors.joining());
      assertThat(copies.lines(copies.write("signed.csv", "k,x" + rows))).hasSize(301);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "k|n|x~a|1|1.5~b|0|2.5~c|1|=AVERAGE(C2:C3)=2~d|0|3.5; 4",
        "k|x~a|1.5~b|2.5~c|=AVERAGE(B2:B3)=2; 3",
        "x~1~2~=SUM(A2:A3)=3~=SUM(A3:A4)=5~=SUM(A4:A5)=8; 5",
        "k|n|x~Partial|1|=SUM(B2:B2)=1~Total|5|=SUM(B3:B3)=5; 2",
        "k|x~a|1.5~b|2.5~|=SUM(B2:B3)=4; 2",
        "k|x~a|1.5~b|2.5~Median|=MEDIAN(B2:B3)=2; 2",
        "k|x~a|1.5~b|2.5~c|3~Total|=SUBTOTAL(109,Sales[x])=4.5~Source: the tills; 3",
        "k|x|y~a|1|2~b|3|4~Total|<c><f t='shared' si='0' ref='B4:C4'>MAX(B2:B3)</f><v>3</v></c>|<c><f t='shared' si='0'/><v>9</v></c>; 2"
      })
  void aFormulaAloneDropsNoRow(String cells, int rows) throws IOException {
    assertThat(copies.lines(Workbooks.write(folder.resolve("rows.xlsx"), cells))).hasSize(rows + 1);
  }

  @Test
  void aPipeLosesItsTotalsToo() {
    Run run =
        Run.of(
            Map.of(),
            "k,x\npen,1.5\nink,2.25\nTotal,3.75\n",
            "impute",
            folder.resolve("x.neboa"),
            "--data",
            "-");
    assertThat(run.succeeded()).isEqualTo("k,x\npen,1.5\nink,2.25\n");
    assertThat(run.err()).contains("Skipped line 4 as totals");
  }

  private List<Path> inEveryFormat(String text) throws IOException {
    List<String[]> lines = Stream.of(text.split("~")).map(line -> line.split(",", -1)).toList();
    StringBuilder json = new StringBuilder();
    for (String[] cells : lines.subList(1, lines.size())) {
      json.append(
          IntStream.range(0, cells.length)
              .mapToObj(
                  i ->
                      "\"%s\":%s"
                          .formatted(
                              lines.get(0)[i],
                              cells[i].matches("-?[\\d.]+") ? cells[i] : '"' + cells[i] + '"'))
              .collect(Collectors.joining(",", "{", "}~")));
    }
    Path parquet = folder.resolve("rows.parquet");
    List<List<?>> rows =
        lines.stream()
            .skip(1)
            .<List<?>>map(
                cells ->
                    Stream.of(cells)
                        .map(
                            cell ->
                                cell.matches("-?[\\d.]+") ? (Object) Double.valueOf(cell) : cell)
                        .toList())
            .toList();
    OutputFile.at(parquet)
        .write(
            TableWriter.content(
                "rows.parquet",
                false,
                out -> out.write(List.of(lines.get(0)), rows.size(), rows::get)));
    return List.of(
        copies.write("rows.csv", text),
        copies.write("rows.jsonl", json.toString()),
        Workbooks.write(folder.resolve("rows.xlsx"), text.replace(',', '|')),
        parquet);
  }
}
