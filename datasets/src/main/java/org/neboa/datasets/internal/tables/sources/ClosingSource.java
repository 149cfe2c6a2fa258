package org.neboa.datasets.internal.tables.sources;

import java.io.Closeable;
import java.io.IOException;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.RowSource;

/** Rows together with the open file that they come from. */
final class ClosingSource extends ForwardingSource {
  private final Closeable file;

  private ClosingSource(RowSource rows, Closeable file) {
    super(rows);
    this.file = file;
  }

  /** Closes the file at once if its rows cannot be opened. */
  static RowSource open(Closeable file, FileErrors.Reading<RowSource> opening) throws IOException {
    try {
      return new ClosingSource(opening.get(), file);
    } catch (IOException | RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  @Override
  public void close() throws IOException {
    try (file) {
      rows.close();
    }
  }
}
