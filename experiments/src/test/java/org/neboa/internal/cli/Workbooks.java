package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes workbooks cell by cell, in forms that the libraries at hand cannot. */
final class Workbooks {
  private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
  private static final String MAIN = " xmlns='" + SCHEMAS + "spreadsheetml/2006/main'";

  private Workbooks() {}

  /**
   * Rows end in {@code ~} and cells in {@code |}. A cell is XML, a number, text, or {@code
   * =FORMULA=RESULT}.
   */
  static Path write(Path file, String rows) throws IOException {
    String sheet =
        Stream.of(rows.split("~"))
            .map(
                row ->
                    Stream.of(row.split("\\|"))
                        .map(Workbooks::cell)
                        .collect(Collectors.joining("", "<row>", "</row>")))
            .collect(Collectors.joining());
    Map<String, String> parts =
        Map.of(
            "[Content_Types].xml",
            "<Types/>",
            "xl/workbook.xml",
            "<workbook"
                + MAIN
                + " xmlns:r='"
                + SCHEMAS
                + "officeDocument/2006/relationships'><sheets><sheet name='rows' sheetId='1' r:id='one'/></sheets></workbook>",
            "xl/_rels/workbook.xml.rels",
            "<Relationships><Relationship Id='one' Type='worksheet' Target='worksheets/one.xml'/></Relationships>",
            "xl/worksheets/one.xml",
            "<worksheet" + MAIN + "><sheetData>" + sheet + "</sheetData></worksheet>");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, String> part : parts.entrySet()) {
        zip.putNextEntry(new ZipEntry(part.getKey()));
        zip.write(part.getValue().getBytes(UTF_8));
      }
    }
    return file;
  }

  private static String cell(String text) {
    if (text.startsWith("<")) {
      return text;
    }
    if (text.startsWith("=")) {
      return text.replaceFirst("=(.*)=(.*)", "<c><f>$1</f><v>$2</v></c>");
    }
    return text.matches("-?[\\d.]*")
        ? "<c><v>" + text + "</v></c>"
        : "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
  }
}
