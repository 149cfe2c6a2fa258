package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;

/** Escapes the characters that a terminal would obey, as JSON does, so JSON keeps its meaning. */
final class Escapes {
  /** The controls, and the marks that override the direction of the text after them. */
  private static final String OBEYED = "\\p{Cc}\\u202a-\\u202e\\u2066-\\u2069";

  private static final Pattern IN_CELL = Pattern.compile("[" + OBEYED + "]");
  private static final Pattern IN_LINES = Pattern.compile("[" + OBEYED + "&&[^\\n\\t]]");

  private Escapes() {}

  static String inCell(String text) {
    return spelled(IN_CELL, text);
  }

  /** Line feeds and tabs stay. */
  static String inLines(String text) {
    return spelled(IN_LINES, text);
  }

  /** The same for UTF-8 that comes in whole characters, as it does from a {@code Writer}. */
  static OutputStream inLines(OutputStream screen) {
    return new FilterOutputStream(screen) {
      @Override
      public void write(byte[] bytes, int from, int length) throws IOException {
        out.write(inLines(new String(bytes, from, length, UTF_8)).getBytes(UTF_8));
      }
    };
  }

  private static String spelled(Pattern obeyed, String text) {
    return obeyed.matcher(text).replaceAll(c -> "\\\\u%04x".formatted((int) c.group().charAt(0)));
  }
}
