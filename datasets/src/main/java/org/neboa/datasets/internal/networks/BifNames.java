package org.neboa.datasets.internal.networks;

import java.text.Normalizer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;

/**
 * The names in a BIF file that neboa writes. Strict readers such as pyAgrum's take no quotes, so
 * any other name than a plain word gets a stand-in, and a comment keeps the true one for neboa.
 */
final class BifNames {
  /** A leading digit needs a letter after it, and one that cannot start an exponent. */
  private static final Pattern WORD = Pattern.compile("([A-Za-z_]|\\d++[A-DF-Za-df-z_])[\\w.-]*+");

  private static final Set<String> KEYWORDS =
      Set.of(
          "default", "discrete", "network", "probability", "property", "table", "type", "variable");
  private static final Pattern COMMENT =
      Pattern.compile("// neboa: ([\\w.-]++) stands for \"([^\\r\\n]*)\"");

  private final Set<String> taken = new HashSet<>();
  private final Map<String, String> standIns = new LinkedHashMap<>();

  BifNames(Schema variables) {
    for (Column variable : variables.columns()) {
      taken.add(variable.name());
      taken.addAll(variable.stateNames());
    }
  }

  /** The name that each stand-in of a file has replaced. */
  static Map<String, String> trueNamesIn(String text) {
    return COMMENT
        .matcher(text)
        .results()
        .collect(
            Collectors.toMap(
                match -> match.group(1), match -> match.group(2), (first, later) -> first));
  }

  String variable(String name) {
    return isWord(name) ? name : standIns.computeIfAbsent(name, this::standIn);
  }

  /** A state may also be a whole number. */
  String state(String name) {
    return name.matches("-?\\d+") ? name : variable(name);
  }

  /** A line for each stand-in that has been given out. */
  String comments() {
    return standIns.entrySet().stream()
        .map(pair -> "// neboa: %s stands for \"%s\"\n".formatted(pair.getValue(), pair.getKey()))
        .collect(Collectors.joining());
  }

  private String standIn(String name) {
    if (name.chars().anyMatch(Character::isISOControl)) {
      throw new InputException(
          "BIF cannot hold the name " + Messages.quoted(name) + "; write XMLBIF");
    }
    String letters =
        Normalizer.normalize(name, Normalizer.Form.NFKD)
            .replaceAll("\\p{M}", "")
            .replace("<=", "le_")
            .replace(">=", "ge_")
            .replace("<", "lt_")
            .replace(">", "gt_")
            .replace("+", "_plus")
            .replaceAll("\\W+", "_");
    String word =
        isWord(letters) && !Character.isDigit(letters.charAt(0)) ? letters : "_" + letters;
    String free = word;
    for (int copy = 2; !taken.add(free); copy++) {
      free = word + "_" + copy;
    }
    return free;
  }

  private static boolean isWord(String name) {
    return WORD.matcher(name).matches() && !KEYWORDS.contains(name);
  }
}
