package org.neboa.api.internal.binding;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;

/**
 * Finds a model's columns among those of some data: by name, in any order and among any others, or
 * by position if either side had no header. Each method gives, for each of the model's columns, its
 * index in the data.
 */
public final class Matching {
  /** In place of an index: there is no such column. */
  public static final int ABSENT = -1;

  private Matching() {}

  public static int[] locate(Schema model, Schema data) {
    return locate(model, data, ABSENT);
  }

  /** The data may lack the model's column at the index {@code optional}. */
  public static int[] locate(Schema model, Schema data, int optional) {
    for (Unmodelled column : data.layout().unmodelled()) {
      int index = model.names().indexOf(column.name());
      if (model.named() && index != ABSENT && index != optional) {
        throw new InputException(
            "the model needs the column %s, which was left out of these rows; read them with the model's own read method"
                .formatted(Messages.quoted(column.name())));
      }
    }
    if (data.named()) {
      return locate(model, data.names(), optional);
    }
    // Once columns have been left out, even x0, x1... say where the rest came from.
    if (!data.layout().columns().isEmpty()) {
      int[] sources = byName(model.names(), data.names());
      if (firstMissing(sources, optional) == ABSENT) {
        return sources;
      }
    }
    return byPosition(model, data.width(), optional);
  }

  /** The same for a header, in which a name may repeat if the model does not need it. */
  public static int[] locate(Schema model, List<String> header, int optional) {
    int[] sources = byName(model.names(), header);
    int missing = firstMissing(sources, optional);
    if (missing != ABSENT && model.named()) {
      throw new InputException(
          "the model needs the column %s, but the header has %s"
              .formatted(Messages.quoted(model.names().get(missing)), Messages.listed(header)));
    }
    return missing == ABSENT ? sources : byPosition(model, header.size(), optional);
  }

  /** A header may lack any of the model's columns, but not all. */
  public static int[] locateAny(Schema model, Schema data) {
    if (!model.named() || !data.named()) {
      return locate(model, data);
    }
    int[] sources = byName(model.names(), data.names());
    if (Arrays.stream(sources).allMatch(source -> source == ABSENT)) {
      throw new InputException(
          "the header has none of the columns %s, but has %s"
              .formatted(Messages.listed(model.names()), Messages.listed(data.names())));
    }
    return sources;
  }

  /**
   * Each name's index in a header. A name that is not there as it is may differ in letter case,
   * Unicode form or the spaces around it, where that is unambiguous.
   */
  public static int[] byName(List<String> names, List<String> header) {
    Map<String, Integer> places = new HashMap<>();
    IntStream.range(0, header.size()).forEach(i -> places.put(header.get(i), i));
    int[] sources = names.stream().mapToInt(name -> places.getOrDefault(name, ABSENT)).toArray();
    for (int i = 0; i < sources.length && places.size() < header.size(); i++) {
      int count = Collections.frequency(header, names.get(i));
      if (count > 1) {
        throw new InputException(
            "there are %s columns named %s; keep one"
                .formatted(count, Messages.quoted(names.get(i))));
      }
    }
    if (firstMissing(sources, ABSENT) != ABSENT) {
      Map<String, List<Integer>> theirs = foldedRest(header, names);
      for (Map.Entry<String, List<Integer>> ours : foldedRest(names, header).entrySet()) {
        List<Integer> alike = theirs.getOrDefault(ours.getKey(), List.of());
        if (ours.getValue().size() == 1 && alike.size() == 1) {
          sources[ours.getValue().get(0)] = alike.get(0);
        }
      }
    }
    return sources;
  }

  /** The form in which texts are equal that differ only in letter case or Unicode form. */
  public static String fold(String text) {
    // Upper case first, since a letter such as the Greek sigma has two lower-case forms.
    String normal = Normalizer.normalize(text, Normalizer.Form.NFKC);
    return normal.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
  }

  /** The data has the columns of the training file or the model's own, less any optional one. */
  private static int[] byPosition(Schema model, int width, int optional) {
    List<List<String>> layouts = new ArrayList<>(List.of(model.layout().columns(), model.names()));
    if (optional != ABSENT) {
      String lacking = model.names().get(optional);
      for (List<String> whole : List.copyOf(layouts)) {
        layouts.add(whole.stream().filter(name -> !name.equals(lacking)).toList());
      }
    }
    for (List<String> layout : layouts) {
      if (layout.size() == width) {
        int[] sources = byName(model.names(), layout);
        if (firstMissing(sources, optional) != ABSENT) {
          throw new InputException("the model's columns are not among those of its own file");
        }
        return sources;
      }
    }
    throw new InputException(
        "the data has %s, but the model has %s"
            .formatted(Messages.count(width, "column"), model.width()));
  }

  private static int firstMissing(int[] sources, int optional) {
    IntStream missing = IntStream.range(0, sources.length).filter(i -> sources[i] == ABSENT);
    return missing.filter(i -> i != optional).findFirst().orElse(ABSENT);
  }

  /** The indices of the names that are not among some others, by their folded form. */
  private static Map<String, List<Integer>> foldedRest(List<String> names, List<String> others) {
    Set<String> matched = Set.copyOf(others);
    IntStream rest = IntStream.range(0, names.size()).filter(i -> !matched.contains(names.get(i)));
    return rest.boxed().collect(Collectors.groupingBy(i -> fold(names.get(i).strip())));
  }
}
