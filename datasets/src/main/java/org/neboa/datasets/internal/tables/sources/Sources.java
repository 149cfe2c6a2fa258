package org.neboa.datasets.internal.tables.sources;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.Arrivals;
import org.neboa.datasets.internal.io.FormatLibrary;
import org.neboa.datasets.internal.io.Gzip;
import org.neboa.datasets.internal.io.Scratch;
import org.neboa.datasets.internal.tables.arrays.ArrayRows;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.json.JsonRows;
import org.neboa.datasets.internal.tables.json.JsonRows.KeyOrder;
import org.neboa.datasets.internal.tables.parquet.ParquetRows;
import org.neboa.datasets.internal.tables.workbook.SheetLines;
import org.neboa.datasets.internal.tables.workbook.WorkbookArchive;

/**
 * Opens tables, for a model's columns if there is one, and keeps their files open until it is
 * closed. The limit on cells applies if all rows will be in one {@code whole} table.
 */
public record Sources(
    TableFormat format,
    Optional<Schema> model,
    boolean whole,
    Consumer<String> notes,
    Deque<Closeable> files)
    implements Closeable {
  /** This much of a file's start shows its format and its separator. */
  private static final int HEAD = 1 << 19;

  public Sources(
      TableFormat format, Optional<Schema> model, boolean whole, Consumer<String> notes) {
    this(format, model, whole, notes, new ArrayDeque<>());
  }

  /** Opens a file, a named pipe or a folder of parts. */
  public BatchSource open(Path path) throws IOException {
    return Files.isDirectory(path)
        ? kept(new PartFolder(path, this))
        : stored(kept(Files.newInputStream(path)), Optional.of(path).filter(Files::isRegularFile));
  }

  /** Opens a stream, which this never closes. */
  public BatchSource open(InputStream stream) throws IOException {
    return stored(stream, Optional.empty());
  }

  /** Opens a path. If it is a named pipe, its rows can tell when they have arrived. */
  public BatchSource arriving(Path path) throws IOException {
    boolean isStored = Files.isDirectory(path) || Files.isRegularFile(path);
    return isStored ? open(path) : arriving(kept(Files.newInputStream(path)));
  }

  /** Opens a model's rows that can tell when they have arrived, if they are text or JSON. */
  public BatchSource arriving(InputStream stream) throws IOException {
    Arrivals pipe = new Arrivals(stream);
    byte[] head = pipe.head(HEAD, Signature::showsLayout);
    Signature signature = Signature.of(head);
    if (signature == Signature.JSON) {
      return withoutTotals(
          JsonRows.arriving(pipe, head, format.encoding(), model.orElseThrow(), notes));
    }
    return signature == Signature.TEXT ? text(pipe, head, pipe::hasLine) : open(pipe);
  }

  /** A layout with a column of blanks for each needed one that its format may have left out. */
  public SourceLayout completed(SourceLayout layout, List<String> needed) {
    List<String> own = layout.names().names();
    List<String> absent = layout.omitsBlanks() ? JsonRows.absent(own, needed) : List.of();
    if (absent.isEmpty()) {
      return layout;
    }
    notes.accept("No row has these keys, so they are blank: " + Messages.listed(absent) + ".");
    return layout.with(layout.names(), absent, layout.places(), layout.parts());
  }

  @Override
  public void close() throws IOException {
    Closeable[] open = files.toArray(Closeable[]::new);
    files.clear();
    IOUtils.close(open);
  }

  private <T extends Closeable> T kept(T file) {
    files.push(file);
    return file;
  }

  /** The separator that splits a file's text, or a space if no other does. */
  char separatorOf(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] head = Gzip.unzipped(in).readNBytes(HEAD);
      boolean isText = Signature.of(head) == Signature.TEXT;
      char found = isText ? SeparatorDetector.detect(head, format.encoding()) : ' ';
      return ArrayUtils.contains(head, (byte) found) ? found : ' ';
    }
  }

  /** Rows that are all there, or will be waited for. */
  private BatchSource stored(InputStream stream, Optional<Path> file) throws IOException {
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
      case JSON, PARQUET, ZIP ->
          file.isPresent() && (signature == Signature.JSON || !Gzip.isZipped(file.get()))
              ? seeking(signature, file.get())
              : copied(signature, in);
      case NPY, IDX -> withoutTotals(new ArrayRows(in, signature == Signature.IDX, whole));
      case OTHER_BINARY, TEXT -> text(in, head, () -> true);
    };
  }

  private BatchSource text(InputStream in, byte[] head, BooleanSupplier isReady) {
    char separator =
        format.separator().orElseGet(() -> SeparatorDetector.detect(head, format.encoding()));
    CsvLines lines = new CsvLines(in, false, separator, CsvLines.encoding(head, format.encoding()));
    HeadedRows rows = new HeadedRows(lines, isReady, this);
    if (format.separator().isEmpty() && separator == ',') {
      rows.top.refusePossibleDecimalCommas();
    }
    return withoutTotals(rows);
  }

  private BatchSource withoutTotals(BatchSource rows) {
    return new WithoutTotals(rows, line -> false, notes);
  }

  /** These formats cannot be read in one pass from their start, so they need a file. */
  private BatchSource seeking(Signature signature, Path file) throws IOException {
    if (signature == Signature.JSON) {
      List<String> keys = KeyOrder.of(file, format.encoding());
      InputStream in = Gzip.unzipped(kept(Files.newInputStream(file)));
      return withoutTotals(new JsonRows(in, format.encoding(), () -> true, keys, notes));
    }
    if (signature == Signature.PARQUET) {
      FormatLibrary.PARQUET.require();
      return withoutTotals(new ParquetRows(kept(FileChannel.open(file)), notes));
    }
    WorkbookArchive archive = WorkbookArchive.checked(file);
    FormatLibrary.READING_WORKBOOKS.require();
    SheetLines sheet = kept(SheetLines.open(archive, format.sheet(), notes));
    return new WithoutTotals(new HeadedRows(sheet, () -> true, this), sheet::isSummary, notes);
  }

  private BatchSource copied(Signature signature, InputStream in) throws IOException {
    Path copy = Scratch.create();
    try {
      try (OutputStream out = Scratch.blamed(Files.newOutputStream(copy))) {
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
