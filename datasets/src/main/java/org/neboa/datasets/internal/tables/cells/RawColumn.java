package org.neboa.datasets.internal.tables.cells;

import java.util.Arrays;

/** One column's cells as a reader hands them over: for each row a {@link Form} and its digits. */
public final class RawColumn {
  /** No two texts of this many ASCII characters have the same hash. */
  private static final int EXACT_LENGTH = 8;

  /** About what the heap holds for a form and its first cell, besides their text. */
  private static final long FORM_BYTES = 280;

  /** A form whose hash is taken is kept under the next free number. */
  private final LongIntMap byHash = new LongIntMap();

  private final PackedLongs formOfRow = new PackedLongs();
  private final PackedLongs digitsOfRow = new PackedLongs();
  private Form[] forms = new Form[4];
  private int formCount;
  private long maskLength;
  private boolean hasNumbers;
  private boolean hasDecimalCommas;

  /** Makes room for this many rows. */
  public void reserve(int rows) {
    formOfRow.reserve(rows);
    digitsOfRow.reserve(rows);
  }

  /** {@code form} is from {@link #indexOf}. */
  public void set(int row, int form, long digits) {
    formOfRow.set(row, form);
    digitsOfRow.set(row, digits);
  }

  public void set(int row, Cell cell) {
    char[] text = cell.plain().toCharArray();
    set(row, text, 0, text.length, cell.type(), cell.currency());
  }

  /** Takes a cell from a range of characters, which is overwritten with its mask. */
  @SuppressWarnings("EnumOrdinal") // It only sets apart the hashes of equal texts.
  public void set(int row, char[] text, int from, int to, StoredType type, String currency) {
    int most = to - from > 1 ? TextForm.MAX_DIGITS : 0;
    long hash = type.ordinal() + 16L * currency.hashCode();
    long digits = 0;
    int slots = 0;
    int first = 0;
    int allBits = 0;
    for (int i = to - 1; i >= from; i--) {
      char c = text[i];
      if ((char) (c - '0') <= 9 && slots < most) {
        digits += (c - '0') * Form.TENS[slots++];
        first = i;
        c = '0';
        text[i] = c;
      }
      hash = 131 * hash + c;
      allBits |= c;
    }
    hash *= 2;
    if (slots > 0 && digits >= Form.TENS[slots - 1]) {
      text[first] = '1';
      hash++;
    }
    int index = byHash.get(hash);
    if (index < 0
        || !(forms[index] instanceof TextForm form)
        || form.hash() != hash
        || form.type != type
        || !form.currency.equals(currency)
        || form.mask.length() != to - from
        || !((to - from <= EXACT_LENGTH && allBits < 128 && form.isAscii)
            || isAt(form.mask, text, from))) {
      String mask = new String(text, from, to - from);
      index = indexOf(TextForm.of(new Cell(type, mask, mask, currency), slots, hash));
    }
    set(row, index, digits);
  }

  /** A form's number in this column. */
  public int indexOf(Form form) {
    for (long key = form.hash(); ; key++) {
      int index = byHash.get(key);
      if (index < 0 || forms[index].equals(form)) {
        return index < 0 ? add(form, key) : index;
      }
    }
  }

  /** Copies cells to here, and looks up each of the other column's forms once. */
  public final class Copier {
    private final RawColumn source;
    private final int[] indices;

    private Copier(RawColumn source) {
      this.source = source;
      this.indices = new int[source.formCount];
    }

    public void copy(int from, int to) {
      int form = source.formIndex(from);
      if (indices[form] == 0) {
        indices[form] = indexOf(source.forms[form]) + 1;
      }
      set(to, indices[form] - 1, source.digits(from));
    }
  }

  /** The other column must get no more cells. */
  public Copier copierFrom(RawColumn source) {
    return new Copier(source);
  }

  public Form form(int row) {
    return forms[formIndex(row)];
  }

  public long digits(int row) {
    return digitsOfRow.get(row);
  }

  public String text(int row) {
    return form(row).text(digits(row));
  }

  /** A cell's number with this decimal mark, or NaN. */
  public double number(int row, char decimal) {
    return form(row).number(digits(row), decimal);
  }

  /** The same for the rows from one on. */
  public void numbers(int first, char decimal, double[] into) {
    for (int i = 0; i < into.length; i++) {
      into[i] = number(first + i, decimal);
    }
  }

  /** Whether every cell's digits fit a byte so far. */
  boolean isNarrow() {
    return digitsOfRow.width() <= 1;
  }

  /** A hash of a cell's text. */
  public long hash(int row) {
    return form(row).hash() * 0x9E3779B97F4A7C15L + digits(row);
  }

  public boolean hasNumbers() {
    return hasNumbers;
  }

  /** Whether a cell reads as another number with a decimal comma than with a point. */
  public boolean hasDecimalCommas() {
    return hasDecimalCommas;
  }

  /** About what this many rows take on the heap, with room to grow, once they are also a table. */
  public long bytes(int rows) {
    int own = formOfRow.width() + digitsOfRow.width();
    int parsed = formCount <= 2 && own <= 1 ? 2 : Integer.BYTES + Double.BYTES;
    return (long) rows * (2 * own + parsed) + FORM_BYTES * formCount + maskLength;
  }

  int formIndex(int row) {
    return (int) formOfRow.get(row);
  }

  int formCount() {
    return formCount;
  }

  private int add(Form form, long key) {
    forms = formCount < forms.length ? forms : Arrays.copyOf(forms, 2 * formCount);
    forms[formCount] = form;
    byHash.put(key, formCount);
    maskLength += form instanceof TextForm text ? 2L * text.mask.length() : 0;
    hasNumbers |= form.isNumber();
    hasDecimalCommas |=
        !Double.isNaN(form.factor.withComma())
            && form.factor.withComma() != form.factor.withPoint();
    return formCount++;
  }

  private static boolean isAt(String mask, char[] text, int from) {
    for (int i = 0; i < mask.length(); i++) {
      if (mask.charAt(i) != text[from + i]) {
        return false;
      }
    }
    return true;
  }
}
