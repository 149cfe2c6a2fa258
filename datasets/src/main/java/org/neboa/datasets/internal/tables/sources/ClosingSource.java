package org.neboa.datasets.internal.tables.sources;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Schema;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;

/** Rows together with the open file that they come from. */
record ClosingSource(RowSource rows, Closeable file) implements RowSource {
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
  public Schema names() {
    return rows.names();
  }

  @Override
  public @Nullable Line next() throws IOException {
    return rows.next();
  }

  @Override
  public boolean isReady() throws IOException {
    return rows.isReady();
  }

  @Override
  public int unnamed() {
    return rows.unnamed();
  }

  @Override
  public String place(long number) {
    return rows.place(number);
  }

  @Override
  public char separator() {
    return rows.separator();
  }

  @Override
  public boolean hasDecimalPoints() {
    return rows.hasDecimalPoints();
  }

  @Override
  public void close() throws IOException {
    try (file) {
      rows.close();
    }
  }
}
