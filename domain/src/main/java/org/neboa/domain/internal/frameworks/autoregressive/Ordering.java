package org.neboa.domain.internal.frameworks.autoregressive;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.Inputs;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.api.tensor.Shape;
import org.neboa.domain.internal.math.Vectors;

/** The order in which an autoregressive model takes the columns: the column at each position. */
public final class Ordering {
  private static final String ORDERS =
      "natural, random, or every column's name or index with commas between";
  public static final Setting<String> ORDER =
      Setting.text("order", ORDERS, "the order of the columns").byDefault("natural");

  private static final String ARRAY = "order";

  private Ordering() {}

  public static int[] choose(Settings settings, Schema schema, long seed) {
    String text = settings.get(ORDER);
    int[] order =
        switch (text) {
          case "natural" -> Vectors.range(schema.width());
          case "random" -> Randomness.of(seed).branch("order").permutation(schema.width());
          default -> given(Arrays.stream(text.split(",", -1)).map(String::strip).toList(), schema);
        };
    return Inputs.first(schema, order);
  }

  public static Named<Array> toArrays(int[] order) {
    return Named.of(ARRAY, Array.indices(order));
  }

  /** A snapshot's order. One written by hand may leave it to the setting, unless that is random. */
  public static int[] restore(Snapshot snapshot) {
    Settings settings = snapshot.settings();
    boolean isSaved = snapshot.arrays().has(ARRAY) || settings.get(ORDER).equals("random");
    return isSaved ? saved(snapshot) : choose(settings, snapshot.schema(), 0);
  }

  /** The order that {@link #toArrays} put in a snapshot. */
  public static int[] saved(Snapshot snapshot) {
    double[] saved = snapshot.array(ARRAY, Shape.of(snapshot.schema().width())).toDoubles();
    if (!Arrays.equals(Arrays.stream(saved).sorted().toArray(), Vectors.of(saved.length, i -> i))) {
      throw new InputException("the array 'order' must hold each column's index once");
    }
    return Arrays.stream(saved).mapToInt(index -> (int) index).toArray();
  }

  /** The position of each column. */
  public static int[] positions(int[] order) {
    int[] positions = new int[order.length];
    IntStream.range(0, order.length).forEach(position -> positions[order[position]] = position);
    return positions;
  }

  /** The entries are names, or indices if all are digits and some are no column's name. */
  private static int[] given(List<String> entries, Schema schema) {
    List<String> names = schema.names();
    List<String> indices = IntStream.range(0, names.size()).mapToObj(Integer::toString).toList();
    boolean byIndex =
        !Set.copyOf(names).containsAll(entries)
            && entries.stream().allMatch(entry -> entry.matches("\\d+"));
    Map<String, Integer> unused = new LinkedHashMap<>();
    (byIndex ? indices : names).forEach(key -> unused.put(key, unused.size()));
    int[] order = new int[entries.size()];
    for (int i = 0; i < order.length; i++) {
      Integer column = unused.remove(entries.get(i));
      if (column == null) {
        boolean repeated = entries.subList(0, i).contains(entries.get(i));
        throw refusal(
            Messages.quoted(entries.get(i)) + (repeated ? " comes twice" : " is not a column"));
      }
      order[i] = column;
    }
    if (!unused.isEmpty()) {
      throw refusal("it leaves out " + Messages.listed(unused.keySet()));
    }
    return order;
  }

  private static InputException refusal(String why) {
    return new InputException("the setting 'order' must be " + ORDER.expected() + ", but " + why);
  }
}
