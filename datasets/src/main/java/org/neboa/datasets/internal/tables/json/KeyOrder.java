package org.neboa.datasets.internal.tables.json;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.neboa.api.InputException;
import org.neboa.datasets.internal.tables.cells.Line;

/** Merges the keys of objects that each leave some out, so that all keep their order. */
public final class KeyOrder {
  private final List<String> all = new ArrayList<>();
  private final Set<String> known = new HashSet<>();

  /** A new key goes before the object's next known key, or else at the end. */
  public void add(List<String> keys) {
    if (known.containsAll(keys)) {
      return;
    }
    List<String> fresh = new ArrayList<>();
    for (String key : keys) {
      if (known.add(key)) {
        fresh.add(key);
      } else if (!fresh.isEmpty() && all.contains(key)) {
        all.addAll(all.indexOf(key), fresh);
        fresh.clear();
      }
    }
    all.addAll(fresh);
    if (all.size() > Line.MAX_COLUMNS) {
      throw new InputException("more than the limit of " + Line.MAX_COLUMNS + " columns");
    }
  }

  public List<String> all() {
    return all;
  }
}
