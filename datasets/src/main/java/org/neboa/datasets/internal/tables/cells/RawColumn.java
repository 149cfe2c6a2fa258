package org.neboa.datasets.internal.tables.cells;

import java.util.Arrays;

/** One column's cells as a reader hands them over: for each row a {@link Form} and its digits. */
public final class RawColumn {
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

  // The forms of floating-point numbers. Bits and pixels have their own, and take a byte each.
  private int reals = -1;
  private int bytes;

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

  /** A file's floating-point number. NaN becomes {@code blank}, whose type the number gets too. */
  public void set(int row, double value, Cell blank) {
    if (reals < 0) {
      reals = indexOf(StoredForm.reals(blank.type()));
      bytes = indexOf(StoredForm.counts(blank.type(), 0));
    }
    if (Double.isNaN(value)) {
      set(row, blank);
    } else if (value == ((int) value & 0xff)) {
      set(row, bytes, (long) value);
    } else {
      set(row, reals, Double.doubleToRawLongBits(value));
    }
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
                && form.hash == hash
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
    for (long key = form.hash; ; key++) {
      int index = byHash.get(key);
      if (index < 0 || forms[index].equals(form)) {
        return index < 0 ? add(form, key) : index;
      }
    }
  }

  /** Sets a row of one column to the cell in a row of another. */
  public interface Copier {
    void copy(int from, int to);
  }

  /** It looks up each of the other column's forms once, so that column must get no more. */
  public Copier copierFrom(RawColumn source) {
    int[] indices = new int[source.formCount];
    return (from, to) -> {
      int form = source.formIndex(from);
      if (indices[form] == 0) {
        indices[form] = indexOf(source.forms[form]) + 1;
      }
      set(to, indices[form] - 1, source.digits(from));
    };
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

  /** A hash of a cell's text. */
  public long hash(int row) {
    return form(row).hash * 0x9E3779B97F4A7C15L + digits(row);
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
    maskLength += 2L * form.key.length();
    hasNumbers |= form.isNumber();
    double withComma = form.factor.withComma();
    hasDecimalCommas |= !Double.isNaN(withComma) && withComma != form.factor.withPoint();
    return formCount++;
  }
}
