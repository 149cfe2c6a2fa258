package org.neboa.datasets.internal.networks;

import java.text.Normalizer;
import java.util.HashMap;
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
 * The names in a BIF file that neboa writes. Strict readers such as pyAgrum's accept only plain
 * words, so any other name is replaced by an alias, and a comment records the original.
 */
final class BifNames {
  /** Leading digits must be followed by a letter other than e, or they read as a number. */
  private static final Pattern WORD = Pattern.compile("([A-Za-z_]|\\d++[A-DF-Za-df-z_])[\\w.-]*+");

  private static final Set<String> KEYWORDS =
      Set.of("default discrete network probability property table type variable".split(" "));
  private static final Pattern COMMENT =
      Pattern.compile("// neboa: ([\\w.-]++) stands for \"([^\\r\\n]*)\"");

  private final Set<String> taken = new HashSet<>();
  private final Map<String, String> aliases = new LinkedHashMap<>();

  BifNames(Schema variables) {
    for (Column variable : variables.columns()) {
      taken.add(variable.name());
      taken.addAll(variable.stateNames());
    }
  }

  /** The original name of each alias in a file. */
  static Map<String, String> originalsIn(String text) {
    Map<String, String> names = new HashMap<>();
    COMMENT.matcher(text).results().forEach(line -> names.put(line.group(1), line.group(2)));
    return names;
  }

  String variable(String name) {
    return isWord(name) ? name : aliases.computeIfAbsent(name, this::newAlias);
  }

  /** A state may also be a whole number. */
  String state(String name) {
    return name.matches("-?\\d+") ? name : variable(name);
  }

  /** A comment line for each alias that has been made. */
  String comments() {
    return aliases.entrySet().stream()
        .map(pair -> "// neboa: %s stands for \"%s\"\n".formatted(pair.getValue(), pair.getKey()))
        .collect(Collectors.joining());
  }

  private String newAlias(String name) {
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
