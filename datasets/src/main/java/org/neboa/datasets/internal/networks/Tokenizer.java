package org.neboa.datasets.internal.networks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** Splits a network file into words, quoted strings and punctuation, and skips its comments. */
final class Tokenizer {
  private static final Pattern NUMBER =
      Pattern.compile("[+-]?(\\d++\\.?+\\d*+|\\.\\d++)([eE][+-]?\\d++)?");
  private static final String PUNCTUATION = "{}()[];,|\"";

  /** One token. A quoted one is always a word, and never a keyword or punctuation. */
  record Token(String text, boolean quoted, int line) {
    boolean is(String mark) {
      return !quoted && text.equalsIgnoreCase(mark);
    }

    boolean isWord() {
      return quoted || !PUNCTUATION.contains(text);
    }

    InputException error(String problem) {
      return new InputException("line " + line + ": " + problem);
    }

    InputException unexpected(String expected) {
      return error("expected " + expected + ", but found " + Messages.quoted(text));
    }

    double number() {
      if (!NUMBER.matcher(text).matches()) {
        throw unexpected("a number");
      }
      return Double.parseDouble(text);
    }

    /** A whole number from 0 to {@code max}. */
    int count(String what, int max) {
      if (!text.matches("\\d{1,10}") || Long.parseLong(text) > max) {
        throw unexpected(what + ", from 0 to " + max);
      }
      return Integer.parseInt(text);
    }

    /** Does the work, and adds this token's line to any error. */
    <T> T atLine(Supplier<T> work) {
      try {
        return work.get();
      } catch (InputException error) {
        throw error.at("line " + line);
      }
    }
  }

  private final String text;
  private final String lineComment;
  private int at;
  private int line;

  /** Besides {@code lineComment}, C's block comments are skipped. */
  Tokenizer(String text, String lineComment, int firstLine) {
    this.text = text;
    this.lineComment = lineComment;
    this.line = firstLine;
  }

  boolean hasNext() {
    while (at < text.length()) {
      if (text.startsWith(lineComment, at)) {
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        int end = text.indexOf("*/", at + 2);
        skipTo(end < 0 ? text.length() : end + 2);
      } else if (isSpace(text.charAt(at))) {
        skipTo(at + 1);
      } else {
        return true;
      }
    }
    return false;
  }

  /** The next token. At the end of the file, the error says that {@code what} is missing. */
  Token next(String what) {
    if (!hasNext()) {
      throw new InputException(
          "line " + line + ": the file is cut off where " + what + " should be");
    }
    int start = at++;
    if (text.charAt(start) == '"') {
      int close = text.indexOf('"', at);
      if (close >= 0 && text.substring(start, close).lines().count() == 1) {
        at = close + 1;
        return new Token(text.substring(start + 1, close), true, line);
      }
    }
    while (PUNCTUATION.indexOf(text.charAt(start)) < 0 && at < text.length() && !endsWord()) {
      at++;
    }
    return new Token(text.substring(start, at), false, line);
  }

  int count(String what, int max) {
    return next(what).count(what, max);
  }

  void expect(String mark) {
    Token token = next("'" + mark + "'");
    if (!token.is(mark)) {
      throw token.unexpected("'" + mark + "'");
    }
  }

  void expectEnd(String after) {
    if (hasNext()) {
      throw next("").unexpected("the end of the file after " + after);
    }
  }

  /** The words, commas and bars before a closing mark, which is consumed too. */
  List<Token> listUpTo(String end) {
    List<Token> list = new ArrayList<>();
    for (Token token = next("'" + end + "'"); !token.is(end); token = next("'" + end + "'")) {
      if (!token.isWord() && !token.is(",") && !token.is("|")) {
        throw token.unexpected("'" + end + "'");
      }
      list.add(token);
    }
    return list;
  }

  /**
   * The names in a list. Commas are optional, but some programs do not quote names with spaces, and
   * then only the commas separate them.
   */
  static List<String> names(List<Token> list, int count, Token place, String what) {
    List<String> words = list.stream().filter(Token::isWord).map(Token::text).toList();
    List<String> phrases = new ArrayList<>();
    for (int from = 0, to = 0; to <= list.size(); to++) {
      if (to == list.size() || list.get(to).is(",")) {
        phrases.add(joined(list.subList(from, to)));
        from = to + 1;
      }
    }
    if (words.size() != count && (phrases.size() != count || phrases.contains(""))) {
      throw place.error("expected " + count + " " + what + ", but found " + words.size());
    }
    return words.size() == count ? words : phrases;
  }

  static String joined(List<Token> words) {
    return words.stream().map(Token::text).collect(Collectors.joining(" "));
  }

  private boolean endsWord() {
    char next = text.charAt(at);
    return isSpace(next)
        || PUNCTUATION.indexOf(next) >= 0
        || text.startsWith(lineComment, at)
        || text.startsWith("/*", at);
  }

  private void skipTo(int end) {
    for (; at < end; at++) {
      char character = text.charAt(at);
      line += character == '\n' || (character == '\r' && !text.startsWith("\n", at + 1)) ? 1 : 0;
    }
  }

  private static boolean isSpace(char character) {
    return Character.isWhitespace(character) || character == '\ufeff' || character == '\u00a0';
  }
}
