package org.neboa.datasets.internal.tables.sources;

import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Schema;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.RowSource;

/** Rows that are another source's, in all that a subclass does not change. */
abstract class ForwardingSource implements RowSource {
  final RowSource rows;

  ForwardingSource(RowSource rows) {
    this.rows = rows;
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
  public boolean omitsBlanks() {
    return rows.omitsBlanks();
  }

  @Override
  public Map<String, String> dtypes() {
    return rows.dtypes();
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
