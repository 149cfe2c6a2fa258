package org.neboa.datasets.internal.tables.sources;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.Arrivals;
import org.neboa.datasets.internal.io.FormatLibrary;
import org.neboa.datasets.internal.io.Gzip;
import org.neboa.datasets.internal.io.SpillFile;
import org.neboa.datasets.internal.tables.arrays.ArrayRows;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;
import org.neboa.datasets.internal.tables.csv.CsvLines;
import org.neboa.datasets.internal.tables.detect.SeparatorDetector;
import org.neboa.datasets.internal.tables.json.JsonRows;
import org.neboa.datasets.internal.tables.parquet.ParquetRows;
import org.neboa.datasets.internal.tables.workbook.SheetLines;
import org.neboa.datasets.internal.tables.workbook.WorkbookArchive;

/**
 * Opens tables.
 *
 * @param model the columns of the model that the rows are for, if any
 * @param whole whether all rows will be in one table, so that the limit on cells applies
 */
public record Sources(
    TableFormat format, Optional<Schema> model, boolean whole, Consumer<String> notes) {
  /** This much of a file's start shows its format and its separator. */
  private static final int HEAD = 1 << 19;

  /** Opens a file, a named pipe or a folder of parts. */
  public RowSource open(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      return new PartFolder(path, this);
    }
    InputStream in = Files.newInputStream(path);
    return ClosingSource.open(in, () -> stored(in, Optional.of(path).filter(Files::isRegularFile)));
  }

  /** Opens a stream, which stays open when the rows are closed. */
  public RowSource open(InputStream stream) throws IOException {
    return stored(stream, Optional.empty());
  }

  /** Opens a path. If it is a named pipe, its rows can tell when they have arrived. */
  public RowSource arriving(Path path) throws IOException {
    if (Files.isDirectory(path) || Files.isRegularFile(path)) {
      return open(path);
    }
    InputStream in = Files.newInputStream(path);
    return ClosingSource.open(in, () -> arriving(in));
  }

  /** Opens a model's rows that can tell when they have arrived, if they are text or JSON. */
  public RowSource arriving(InputStream stream) throws IOException {
    Arrivals pipe = new Arrivals(stream);
    byte[] head = pipe.head(HEAD, Signature::showsLayout);
    Signature signature = Signature.of(head);
    if (signature == Signature.JSON) {
      return withoutTotals(
          JsonRows.arriving(pipe, head, format.encoding(), model.orElseThrow(), notes));
    }
    return signature == Signature.TEXT ? text(pipe, head, pipe::hasLine) : open(pipe);
  }

  /** The rows, with a column of blanks for each needed one that their format may have left out. */
  public RowSource completed(RowSource rows, List<String> needed) {
    List<String> own = rows.names().names();
    List<String> absent = rows.omitsBlanks() ? JsonRows.absent(own, needed) : List.of();
    if (absent.isEmpty()) {
      return rows;
    }
    notes.accept("No row has these keys, so they are blank: " + Messages.listed(absent) + ".");
    Schema all = RowSource.named(Stream.concat(own.stream(), absent.stream()).toList());
    return new ForwardingSource(rows) {
      @Override
      public Schema names() {
        return all;
      }
    };
  }

  /** The separator that splits a file's text, or a space if no other does. */
  char separatorOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] head = Gzip.unzipped(in).readNBytes(HEAD);
      char found =
          Signature.of(head) == Signature.TEXT
              ? SeparatorDetector.detect(head, format.encoding())
              : ' ';
      return ArrayUtils.contains(head, (byte) found) ? found : ' ';
    }
  }

  /** Rows that are all there, or will be waited for. */
  private RowSource stored(InputStream stream, Optional<Path> file) throws IOException {
    BufferedInputStream in = Gzip.unzipped(stream);
    in.mark(HEAD);
    byte[] head = in.readNBytes(HEAD);
    in.reset();
    Signature signature = Signature.of(head);
    if (format.sheet().isPresent() && signature != Signature.ZIP) {
      notes.accept("Ignored --sheet, since this is not a workbook.");
    }
    return switch (signature) {
      case FOREIGN -> throw new InputException("this is " + Signature.foreign(head).orElseThrow());
      case JSON -> file.isPresent() ? seeking(signature, file.get()) : copied(signature, in);
      case PARQUET, ZIP ->
          file.isPresent() && !Gzip.isZipped(file.get())
              ? seeking(signature, file.get())
              : copied(signature, in);
      case OTHER_BINARY, TEXT -> {
        Optional<Stream<Line>> array = ArrayRows.open(in, whole);
        yield array.isEmpty()
            ? text(in, head, () -> true)
            : withoutTotals(
                new HeadedRows(
                    new HeadedRows.Lines(array.get().iterator(), () -> true, ',', "line", true),
                    Optional.of(false),
                    Optional.empty(),
                    notes));
      }
    };
  }

  private RowSource text(InputStream in, byte[] head, BooleanSupplier isReady) throws IOException {
    boolean detected = format.separator().isEmpty();
    char separator =
        detected ? SeparatorDetector.detect(head, format.encoding()) : format.separator().get();
    Iterator<Line> lines = CsvLines.parse(in, false, separator, format.encoding()).iterator();
    HeadedRows rows =
        new HeadedRows(
            new HeadedRows.Lines(lines, isReady, separator, "line", false),
            format.header(),
            model,
            notes);
    if (detected && separator == ',') {
      rows.refusePossibleDecimalCommas();
    }
    return withoutTotals(rows);
  }

  private RowSource withoutTotals(RowSource rows) {
    return new WithoutTotals(rows, line -> false, notes);
  }

  /** These formats cannot be read in one pass from their start, so they need a file. */
  private RowSource seeking(Signature signature, Path file) throws IOException {
    if (signature == Signature.JSON) {
      InputStream in = Files.newInputStream(file);
      return ClosingSource.open(
          in,
          () ->
              withoutTotals(
                  new JsonRows(
                      Gzip.unzipped(in),
                      format.encoding(),
                      JsonRows.keys(file, format.encoding()),
                      notes)));
    }
    if (signature == Signature.PARQUET) {
      FormatLibrary.PARQUET.require();
      FileChannel channel = FileChannel.open(file);
      return ClosingSource.open(channel, () -> withoutTotals(new ParquetRows(channel, notes)));
    }
    WorkbookArchive archive = WorkbookArchive.checked(file);
    FormatLibrary.READING_WORKBOOKS.require();
    SheetLines sheet = SheetLines.open(archive, format.sheet(), notes);
    HeadedRows.Lines lines = new HeadedRows.Lines(sheet, () -> true, ',', "row", false);
    return ClosingSource.open(
        sheet,
        () ->
            new WithoutTotals(
                new HeadedRows(lines, format.header(), model, notes), sheet::isSummary, notes));
  }

  private RowSource copied(Signature signature, InputStream in) throws IOException {
    Path copy = SpillFile.create();
    try {
      try (OutputStream out = SpillFile.blamed(Files.newOutputStream(copy))) {
        in.transferTo(out);
      }
      return seeking(signature, copy);
    } finally {
      // Except on Windows, an open file can be deleted and still be read.
      if (!copy.toFile().delete()) {
        copy.toFile().deleteOnExit();
      }
    }
  }
}
