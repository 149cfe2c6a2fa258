package org.neboa.datasets.internal.tables.parquet;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;
import org.neboa.datasets.internal.tables.cells.Cell;

/** Gives the cells of one column in one row group. Each dictionary entry is spelled once. */
final class ChunkReader extends PrimitiveConverter implements Supplier<Cell> {
  private final ColumnMeaning meaning;
  private final Cell blank;
  private final ColumnDescriptor column;
  private final ColumnReader reader;
  private @Nullable Dictionary dictionary;
  private Cell[] entries = new Cell[0];
  private Cell cell = Cell.BLANK;
  private boolean started;

  ChunkReader(SchemaElement element, PageReader pages) {
    meaning = ColumnMeaning.of(element);
    blank = new Cell(meaning.type(), "");
    column = descriptor(element);
    reader = new ColumnReaderImpl(column, pages, this, null);
  }

  /** How the library describes a column that is not nested. */
  static ColumnDescriptor descriptor(SchemaElement element) {
    boolean isOptional = element.getRepetition_type() != FieldRepetitionType.REQUIRED;
    PrimitiveTypeName physical =
        element.getType() == Type.BYTE_ARRAY
            ? PrimitiveTypeName.BINARY
            : PrimitiveTypeName.valueOf(element.getType().name());
    PrimitiveType type =
        new PrimitiveType(
            isOptional ? Repetition.OPTIONAL : Repetition.REQUIRED,
            physical,
            element.getType_length(),
            element.getName());
    return new ColumnDescriptor(new String[] {element.getName()}, type, 0, isOptional ? 1 : 0);
  }

  @Override
  public Cell get() {
    if (started) {
      reader.consume();
    }
    started = true;
    if (reader.getCurrentDefinitionLevel() < column.getMaxDefinitionLevel()) {
      return blank;
    }
    reader.writeCurrentValueToConverter();
    return cell;
  }

  @Override
  public boolean hasDictionarySupport() {
    return true;
  }

  @Override
  public void setDictionary(Dictionary given) {
    dictionary = given;
    entries = new Cell[given.getMaxId() + 1];
  }

  @Override
  public void addValueFromDictionary(int id) {
    if (entries[id] == null) {
      Dictionary values = requireNonNull(dictionary);
      switch (column.getPrimitiveType().getPrimitiveTypeName()) {
        case INT32 -> addInt(values.decodeToInt(id));
        case INT64 -> addLong(values.decodeToLong(id));
        case FLOAT -> addFloat(values.decodeToFloat(id));
        case DOUBLE -> addDouble(values.decodeToDouble(id));
        default -> addBinary(values.decodeToBinary(id));
      }
      entries[id] = cell;
    }
    cell = entries[id];
  }

  @Override
  public void addBoolean(boolean value) {
    cell = Cell.of(value);
  }

  @Override
  public void addInt(int value) {
    cell = meaning.of(meaning.isUnsigned() ? Integer.toUnsignedLong(value) : value);
  }

  @Override
  public void addLong(long value) {
    cell = meaning.of(value);
  }

  @Override
  public void addFloat(float value) {
    cell = ColumnMeaning.ofFloat(value);
  }

  @Override
  public void addDouble(double value) {
    cell = Cell.real(value);
  }

  @Override
  public void addBinary(Binary value) {
    cell = meaning.of(value.getBytesUnsafe());
  }
}
