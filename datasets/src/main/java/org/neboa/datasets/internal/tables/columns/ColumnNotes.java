package org.neboa.datasets.internal.tables.columns;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.cells.TextColumn;

/** Gathers what is said about columns, so that each thing is said once, with all their names. */
final class ColumnNotes {
  private static final Pattern TYPE = Pattern.compile("NAME(=\\w+)");

  private final Map<String, Set<String>> columns = new LinkedHashMap<>();

  /** {@code what} is a clause, which must not quote a cell, since that may be one person's. */
  void add(TextColumn text, String what) {
    columns.computeIfAbsent(what, first -> new LinkedHashSet<>()).add(text.name());
  }

  /** Gives the notes that were added since the last call. */
  void report(Consumer<String> notes) {
    columns.forEach((what, names) -> notes.accept(note(what, List.copyOf(names))));
    columns.clear();
  }

  private static String note(String what, List<String> names) {
    String listed = Messages.listed(names.stream().map(Messages::quoted).toList());
    if (names.size() > 1) {
      return "In the columns %s, %s.".formatted(listed, what);
    }
    // For a single column, a flag such as --type NAME=real is made ready to paste.
    Matcher flag = TYPE.matcher(what);
    String pasted = flag.find() ? Messages.argument(names.get(0) + flag.group(1)) : null;
    String ready = pasted == null ? what : what.replace(flag.group(), pasted);
    return "In the column %s, %s.".formatted(listed, ready);
  }
}
