package org.neboa.datasets.internal.tables.cells;

import java.util.Arrays;

/** One column's cells as a reader hands them over: for each row a {@link Form} and its digits. */
public final class RawColumn {
  /** Rows are handled this many at a time, as plain arrays that stay in the nearest cache. */
  public static final int SLICE = 512;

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

  /** Takes a cell from a range of characters. */
  public void set(int row, char[] text, int from, int to, StoredType type, String currency) {
    set(row, text, from, to, type, currency, to - from == 1 ? to : from);
  }

  /** Digits before {@code varying} belong to the form. */
  private void set(
      int row, char[] text, int from, int to, StoredType type, String currency, int varying) {
    // The hash has a bit for each digit and a byte for any other character, so it is often exact.
    long hash = 1;
    long digits = 0;
    int slots = 0;
    int allBits = 0;
    for (int i = from; i < to; i++) {
      char c = text[i];
      if ((char) (c - '0') <= 9 && i >= varying) {
        digits = 10 * digits + (c - '0');
        slots++;
        hash = Long.rotateLeft(hash, 1);
      } else {
        hash = Long.rotateLeft(hash, 8) ^ (c | 128);
        allBits |= c;
      }
    }
    if (slots > TextForm.MAX_DIGITS) {
      set(row, text, from, to, type, currency, TextForm.firstSlot(text, to));
      return;
    }
    long startsAboveZero = slots == 0 ? 0 : (Form.TENS[slots - 1] - 1 - digits) >>> 63;
    boolean isExact = 8 * (to - from) - 7 * slots < 62 && allBits < 128 && type == StoredType.NONE;
    hash = (Long.rotateLeft(hash, 1) ^ startsAboveZero) | (isExact ? 0 : Long.MIN_VALUE);
    int index = byHash.get(hash);
    if (index < 0
        || !(isExact
            || (forms[index] instanceof TextForm form
                && form.hash() == hash
                && form.type == type
                && form.currency.equals(currency)
                && form.isMaskOf(text, from, to, varying)))) {
      String mask = TextForm.mask(text, from, to, varying);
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
    private long[] values = {};

    private Copier(RawColumn source) {
      this.source = source;
      this.indices = new int[source.formCount];
    }

    /** Sets some rows, from one on, to the cells of the first {@code count} of the other's rows. */
    public void copy(int[] rows, int count, int first) {
      values = values.length < count ? new long[count] : values;
      source.formOfRow.gather(rows, count, values);
      for (int i = 0; i < count; i++) {
        int form = (int) values[i];
        if (indices[form] == 0) {
          indices[form] = indexOf(source.forms[form]) + 1;
        }
        values[i] = indices[form] - 1L;
      }
      formOfRow.set(first, count, values);
      source.digitsOfRow.gather(rows, count, values);
      digitsOfRow.set(first, count, values);
    }
  }

  /** The other column must get no more cells. */
  public Copier copierFrom(RawColumn source) {
    return new Copier(source);
  }

  /** Goes through a range of rows, a slice at a time. */
  final class Slices {
    final long[] forms;
    final long[] digits;
    int first;
    int size;
    private final int end;

    Slices(int from, int to) {
      forms = new long[Math.min(SLICE, to - from)];
      digits = new long[forms.length];
      first = from;
      end = to;
    }

    boolean next() {
      first += size;
      size = Math.min(SLICE, end - first);
      formOfRow.get(first, size, forms);
      digitsOfRow.get(first, size, digits);
      return size > 0;
    }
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
    for (Slices slice = new Slices(first, first + into.length); slice.next(); ) {
      int at = slice.first - first;
      long mixed = 0;
      for (int i = 0; i < slice.size; i++) {
        mixed |= slice.forms[i] ^ slice.forms[0];
      }
      if (mixed == 0) {
        forms[(int) slice.forms[0]].numbers(slice.digits, slice.size, decimal, into, at);
      }
      for (int i = 0; i < slice.size && mixed != 0; i++) {
        into[at + i] = forms[(int) slice.forms[i]].number(slice.digits[i], decimal);
      }
    }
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
}
