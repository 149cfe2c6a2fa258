package org.neboa.datasets.internal.tables.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;
import org.neboa.datasets.internal.tables.cells.Cell;
import org.neboa.datasets.internal.tables.cells.RawColumn;
import org.neboa.datasets.internal.tables.cells.StoredType;

/**
 * Decodes one column of one row group. It reads the usual encodings itself, plain numbers and
 * dictionaries, since the library takes several times as long for each value.
 */
final class ChunkReader {
  private static final Set<Type> NUMBERS = Set.of(Type.INT32, Type.INT64, Type.FLOAT, Type.DOUBLE);
  private static final Cell NAN = Cell.real(Double.NaN);
  private static final int BLANK = 2;
  private static final int FIRST_ENTRY = 3;

  private final ColumnMeaning meaning;
  private final Optional<PandasCount> counts;
  private final Cell blank;
  private final Type physical;
  private final ColumnDescriptor column;
  private final ChunkPages pages;

  /** False, true, a blank, and then the dictionary's entries. */
  private final RawColumn known = new RawColumn();

  private final int entries;
  private int leftInPage;
  private int done;
  private @Nullable Runs levels;

  // A page's values are indices into the dictionary, or the library's to decode, or plain.
  private @Nullable Runs indices;
  private @Nullable ValuesReader encoded;
  private ByteBuffer plain = ByteBuffer.allocate(0);

  /** {@code dtype} is the column's type in pandas, or empty. */
  ChunkReader(FileChannel file, SchemaElement element, ColumnChunk chunk, String dtype)
      throws IOException {
    meaning = ColumnMeaning.of(element);
    counts = PandasCount.of(dtype).filter(any -> meaning.type() == StoredType.INTEGER);
    blank = counts.isPresent() ? Cell.BLANK : new Cell(meaning.type(), "");
    physical = element.getType();
    column = descriptor(element);
    pages = new ChunkPages(file, chunk.getMeta_data(), column.getMaxDefinitionLevel() > 0);
    ChunkPages.Page first = pages.next();
    entries = first.isDictionary() ? first.count() : 0;
    known.reserve(FIRST_ENTRY + entries);
    known.set(0, Cell.of(false));
    known.set(1, Cell.of(true));
    known.set(BLANK, blank);
    start(first);
    if (first.isDictionary()) {
      read(known, FIRST_ENTRY, entries);
    }
  }

  /** How the library describes a column that is not nested. */
  static ColumnDescriptor descriptor(SchemaElement element) {
    boolean isOptional = element.getRepetition_type() != FieldRepetitionType.REQUIRED;
    boolean isBytes = element.getType() == Type.BYTE_ARRAY;
    PrimitiveTypeName physical =
        PrimitiveTypeName.valueOf(isBytes ? "BINARY" : element.getType().name());
    Repetition repetition = isOptional ? Repetition.OPTIONAL : Repetition.REQUIRED;
    PrimitiveType type =
        new PrimitiveType(repetition, physical, element.getType_length(), element.getName());
    return new ColumnDescriptor(new String[] {element.getName()}, type, 0, isOptional ? 1 : 0);
  }

  /** Sets a range of a column's rows to the next cells. */
  void read(RawColumn into, int first, int count) throws IOException {
    RawColumn.Copier copier = into.copierFrom(known);
    done = 0;
    for (int row = first; row < first + count; row = first + done) {
      while (leftInPage == 0) {
        start(pages.next());
      }
      int end = row + Math.min(leftInPage, first + count - row);
      leftInPage -= end - row;
      if (indices != null) {
        lookUp(indices, copier, row, end);
      } else {
        decode(into, copier, row, end);
      }
      done = end - first;
    }
  }

  /** How many cells the last read set, up to any page at which it failed. */
  int done() {
    return done;
  }

  private void start(ChunkPages.Page page) throws IOException {
    leftInPage = Objects.checkIndex(page.count(), Integer.MAX_VALUE);
    levels = page.levels();
    plain = page.data().order(ByteOrder.LITTLE_ENDIAN);
    indices = null;
    encoded = null;
    if (page.encoding() == Encoding.PLAIN_DICTIONARY
        || page.encoding() == Encoding.RLE_DICTIONARY) {
      indices = new Runs(plain, plain.hasRemaining() ? plain.get() : 0);
    } else if (page.encoding() != Encoding.PLAIN || !NUMBERS.contains(physical)) {
      encoded =
          org.apache.parquet.column.Encoding.valueOf(page.encoding().name())
              .getValuesReader(column, ValuesType.VALUES);
      encoded.initFromPage(page.count(), ByteBufferInputStream.wrap(plain));
    }
  }

  private boolean isBlank() {
    return levels != null && levels.next() == 0;
  }

  private void lookUp(Runs indices, RawColumn.Copier copier, int from, int to) {
    for (int row = from; row < to; row++) {
      copier.copy(
          isBlank() ? BLANK : FIRST_ENTRY + Objects.checkIndex(indices.next(), entries), row);
    }
  }

  private void decode(RawColumn into, RawColumn.Copier copier, int from, int to) {
    int form = meaning.form(physical).filter(any -> counts.isEmpty()).map(into::indexOf).orElse(-1);
    ValuesReader library = encoded;
    for (int row = from; row < to; row++) {
      if (isBlank()) {
        copier.copy(BLANK, row);
      } else if (physical == Type.DOUBLE) {
        into.set(row, library == null ? plain.getDouble() : library.readDouble(), NAN);
      } else if (physical == Type.FLOAT) {
        float value = library == null ? plain.getFloat() : library.readFloat();
        into.set(row, ColumnMeaning.ofFloat(value), NAN);
      } else if (physical == Type.INT64) {
        setWhole(into, row, form, library == null ? plain.getLong() : library.readLong());
      } else if (physical == Type.INT32) {
        int value = library == null ? plain.getInt() : library.readInteger();
        setWhole(into, row, form, meaning.isUnsigned() ? Integer.toUnsignedLong(value) : value);
      } else if (physical == Type.BOOLEAN) {
        copier.copy(requireNonNull(library).readBoolean() ? 1 : 0, row);
      } else {
        meaning.set(into, row, form, requireNonNull(library).readBytes().getBytesUnsafe());
      }
    }
  }

  private void setWhole(RawColumn into, int row, int form, long value) {
    if (form >= 0 && (value >= 0 || !meaning.isUnsigned())) {
      into.set(row, form, value);
    } else {
      into.set(row, counts.isPresent() ? counts.get().cell().apply(value) : meaning.of(value));
    }
  }
}
