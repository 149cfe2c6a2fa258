package org.neboa.datasets.internal.tables;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** One column of a file as it was written: its different texts, and which of them each row has. */
final class TextColumn {
  /** One of the texts, where it first stands and how often. */
  static final class Entry {
    final String text;
    final Numeral numeral;
    final boolean isBlank;
    final long line;
    final int index;
    int count;

    private Entry(String text, long line, int index) {
      this.text = text;
      this.isBlank = Cells.isBlank(text);
      this.numeral = Numeral.of(text);
      this.line = line;
      this.index = index;
    }

    String label() {
      return Cells.restored(text);
    }
  }

  private static final int MOST_IN_A_BYTE = 256;

  private final String name;
  private final String place;
  private final Map<String, Entry> byText = new HashMap<>();
  private final List<Entry> entries = new ArrayList<>();

  /** A benchmark has tens of millions of cells, so their indices stay bytes while they can. */
  private byte[] narrow = new byte[16];

  private int[] wide = new int[0];
  private int rows;

  /** The column that messages call {@code place}. */
  TextColumn(String name, String place) {
    this.name = name;
    this.place = place;
  }

  void add(String text, long line) {
    Entry entry = byText.get(text);
    if (entry == null) {
      entry = enter(text, line);
    }
    entry.count++;
    if (entries.size() > MOST_IN_A_BYTE) {
      wide = rows < wide.length ? wide : Arrays.copyOf(wide, rows + rows / 2);
      wide[rows++] = entry.index;
    } else {
      narrow = rows < narrow.length ? narrow : Arrays.copyOf(narrow, rows + rows / 2);
      narrow[rows++] = (byte) entry.index;
    }
  }

  String name() {
    return name;
  }

  /** The different texts, in the order in which they first come. */
  List<Entry> entries() {
    return entries;
  }

  /** The entries that are not blank. */
  Stream<Entry> filled() {
    return entries.stream().filter(entry -> !entry.isBlank);
  }

  /** How many cells are not blank and pass a test. */
  long count(Predicate<Entry> test) {
    return filled().filter(test).mapToLong(entry -> entry.count).sum();
  }

  int indexAt(int row) {
    return entries.size() > MOST_IN_A_BYTE ? wide[row] : Byte.toUnsignedInt(narrow[row]);
  }

  Entry at(int row) {
    return entries.get(indexAt(row));
  }

  InputException fault(long line, String problem) {
    return new InputException("line " + line + ", " + place + ": " + problem);
  }

  /** A fault at the first cell with this text, which the problem follows. */
  InputException fault(Entry entry, String problem) {
    return fault(entry.line, Messages.quoted(entry.text) + " " + problem);
  }

  private Entry enter(String text, long line) {
    if (Line.isUndecoded(text)) {
      throw fault(line, Line.UNDECODED);
    }
    if (entries.size() == MOST_IN_A_BYTE) {
      wide = IntStream.range(0, rows).map(this::indexAt).toArray();
      narrow = new byte[0];
    }
    Entry entry = new Entry(text, line, entries.size());
    entries.add(entry);
    byText.put(text, entry);
    return entry;
  }
}
