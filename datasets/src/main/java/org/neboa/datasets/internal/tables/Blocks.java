package org.neboa.datasets.internal.tables;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.tables.cells.BatchSource;
import org.neboa.datasets.internal.tables.cells.SourceLayout;
import org.neboa.datasets.internal.tables.cells.TextRows;
import org.neboa.datasets.internal.tables.columns.ModelColumns;
import org.neboa.datasets.internal.tables.columns.Parsers;
import org.neboa.datasets.internal.tables.sources.Sources;
import org.neboa.datasets.internal.tables.spill.Survey;

/** An open table, whose blocks of rows are read when they are asked for. There is at least one. */
public final class Blocks implements Iterator<TableText>, AutoCloseable {
  /** With a model the types are known, so fewer cells of each block are examined. */
  private static final int SAMPLE_FOR_MODEL = 32;

  /** Blocks are a whole number of batches, so that none is padded. */
  private static final int MULTIPLE = 256;

  private static final int MAX_ROWS = 1 << 16;
  private static final int MAX_LABEL_CELLS = 1 << 22;

  /** A number or free text takes more room while it is read than a label, which takes a byte. */
  private static final int OTHER_CELL_COST = 16;

  private final String name;
  private final Sources files;
  private final BatchSource source;
  private final Parsers parsers;

  /** A sequence's rows may lie anywhere, so they all make one block. */
  private final boolean isOfSequences;

  /** The next block, of which no more than a row has been read. */
  private TextRows next;

  private boolean ended;
  private int blocks;

  Blocks(String name, Sources files, BatchSource source, Optional<ModelColumns> model) {
    this.name = name;
    this.files = files;
    this.source = source;
    this.isOfSequences = files.model().filter(Schema::isSequential).isPresent();
    SourceLayout layout =
        files.completed(source.layout(), model.map(ModelColumns::needed).orElse(List.of()));
    parsers = new Parsers(files.format(), layout, model, files.notes());
    next = emptyBlock(layout);
  }

  @Override
  public boolean hasNext() {
    while (next.size() == 0 && !ended) {
      read(1);
    }
    if (next.size() == 0 && blocks == 0) {
      throw new InputException("the table has no rows").at(name);
    }
    return next.size() > 0;
  }

  /** Its size depends on the columns and not on the heap, so that any machine gives one result. */
  @Override
  public TableText next() {
    if (isOfSequences) {
      return next(Integer.MAX_VALUE);
    }
    List<Column> known = files.model().map(Schema::columns).orElse(List.of());
    long labels = known.stream().filter(Column::hasStates).count();
    long others = Math.max(known.size(), next.names().width()) - labels;
    long rows = Math.min(MAX_ROWS, MAX_LABEL_CELLS / (labels + others * OTHER_CELL_COST));
    return next((int) (rows < MULTIPLE ? Math.max(1, rows) : rows / MULTIPLE * MULTIPLE));
  }

  /**
   * A block of another size. It ends early if a pipe pauses, so that its rows are answered before
   * the next arrive. With no model, each block's types are inferred from it alone.
   */
  public TableText next(int maxRows) {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    while (next.size() < maxRows
        && !ended
        && (isOfSequences || FileErrors.reading(name, source::isReady))) {
      read(maxRows - next.size());
    }
    TextRows rows = next;
    next = emptyBlock(rows.layout());
    return FileErrors.reading(name, () -> TableText.of(rows, parsers.parse(rows), blocks++ == 0));
  }

  /** Those of the other rows that a survey keeps, as one block. */
  TableText rest(Survey survey) {
    if (hasNext()) {
      FileErrors.reading(name, () -> survey.read(source, next));
    }
    return next(0);
  }

  @Override
  public void close() {
    try {
      files.close();
    } catch (IOException failure) {
      throw FileErrors.unreadable(name, failure);
    }
  }

  private void read(int most) {
    ended = !FileErrors.reading(name, () -> source.read(next, most));
  }

  private TextRows emptyBlock(SourceLayout layout) {
    return new TextRows(
        layout, files.model().isPresent() ? SAMPLE_FOR_MODEL : TextRows.SAMPLE_SIZE);
  }
}
