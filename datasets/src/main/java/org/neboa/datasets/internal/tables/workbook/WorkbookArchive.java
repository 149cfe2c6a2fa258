package org.neboa.datasets.internal.tables.workbook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.neboa.api.InputException;

/**
 * A zip file that has been found to be a whole workbook. It is not calculated if the program that
 * saved it left its formulas for a spreadsheet to work out.
 */
public record WorkbookArchive(Path file, boolean isCalculated) {
  /** The workbook's texts are held in memory, and its other parts but the sheets are small. */
  private static final long MAX_TEXT_BYTES = 1 << 28;

  private static final long MAX_BYTES = 1L << 32;
  private static final int MAX_INDEX_BYTES = 1 << 24;
  private static final String INDEX = "xl/workbook.xml";
  private static final Pattern UNCALCULATED = Pattern.compile("fullCalcOnLoad=\"(1|true)\"");

  /** The library checks neither sizes nor checksums, so this does. */
  public static WorkbookArchive checked(Path file) throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      ZipEntry index = zip.getEntry(INDEX);
      if (index == null) {
        throw new InputException(
            "this is a zip archive, such as .npz or .ods, and not an .xlsx workbook; save the table as CSV, Parquet, .xlsx or .npy");
      }
      List<? extends ZipEntry> parts =
          zip.stream().filter(entry -> entry.getName().endsWith(".xml")).toList();
      Stream<? extends ZipEntry> small =
          parts.stream().filter(part -> !part.getName().contains("sheets/"));
      if (parts.stream().mapToDouble(ZipEntry::getSize).sum() > MAX_BYTES
          || small.anyMatch(part -> part.getSize() > MAX_TEXT_BYTES)) {
        throw new InputException(
            "unpacked, the workbook passes the limit of 4 GB, or of 256 MB for its texts; save it as CSV");
      }
      for (ZipEntry part : parts) {
        requireIntact(zip, part);
      }
      try (InputStream in = zip.getInputStream(index)) {
        return new WorkbookArchive(
            file, !UNCALCULATED.matcher(new String(in.readNBytes(MAX_INDEX_BYTES), UTF_8)).find());
      }
    } catch (ZipException | IllegalArgumentException damage) {
      throw new IOException(
          "it is a zip archive that is cut off or damaged; save the table as CSV, or again as .xlsx",
          damage);
    }
  }

  private static void requireIntact(ZipFile zip, ZipEntry part) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(zip.getInputStream(part), new CRC32())) {
      in.skipNBytes(part.getSize());
      if (in.read() >= 0 || in.getChecksum().getValue() != part.getCrc()) {
        throw new ZipException(part.getName() + " fails its checksum");
      }
    }
  }
}
