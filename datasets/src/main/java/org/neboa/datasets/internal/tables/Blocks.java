package org.neboa.datasets.internal.tables;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import java.util.function.BiPredicate;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.Line;
import org.neboa.datasets.internal.tables.cells.TextRows;

/** An open table, whose blocks of rows are read when they are asked for. There is at least one. */
public final class Blocks implements Iterator<TableText>, AutoCloseable {
  private final String name;
  private final BlockReader reader;
  private final Closeable file;

  Blocks(String name, BlockReader reader, Closeable file) {
    this.name = name;
    this.reader = reader;
    this.file = file;
  }

  @Override
  public boolean hasNext() {
    return FileErrors.reading(name, reader::hasNext);
  }

  @Override
  public TableText next() {
    return next(reader.blockSize());
  }

  /** A block of another size. With no model, each block's types are inferred from it alone. */
  public TableText next(int maxRows) {
    return FileErrors.reading(name, () -> reader.next(maxRows, (rows, line) -> true));
  }

  /** The rest as one block, without the rows at which {@code wantsMore} is false. */
  TableText rest(BiPredicate<TextRows, Line> wantsMore) {
    return FileErrors.reading(name, () -> reader.next(Integer.MAX_VALUE, wantsMore));
  }

  @Override
  public void close() {
    try {
      file.close();
    } catch (IOException failure) {
      throw FileErrors.unreadable(name, failure);
    }
  }
}
