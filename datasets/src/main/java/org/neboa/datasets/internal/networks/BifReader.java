package org.neboa.datasets.internal.networks;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;
import org.neboa.datasets.internal.networks.ProbabilityBlock.Statement;
import org.neboa.datasets.internal.networks.Tokenizer.Token;

/** The Bayesian Interchange Format, versions 0.1 and 0.15. */
final class BifReader {
  private final Tokenizer tokens;
  private final Map<String, String> originalNames;
  private final NetworkBuilder builder = Network.builder();

  /** A table may come before the variables that it names, so tables are added at the end. */
  private final List<ProbabilityBlock> tables = new ArrayList<>();

  private BifReader(String text) {
    this.tokens = new Tokenizer(text, "//", 1);
    this.originalNames = BifNames.originalsIn(text);
  }

  static Network read(String text) {
    return new BifReader(text).network();
  }

  /** The format allows any text between blocks. */
  private Network network() {
    while (tokens.hasNext()) {
      Token token = tokens.next("a block");
      if (token.is("variable")) {
        variable(token);
      } else if (token.is("probability")) {
        probability(token);
      } else if (token.is("{")) {
        skipTo("}");
      }
    }
    if (tables.isEmpty()) {
      throw new InputException("it has no probability blocks; is it cut off?");
    }
    tables.forEach(table -> table.addTo(builder));
    return builder.build();
  }

  private void variable(Token start) {
    String name = Tokenizer.joined(namesUpTo("{"));
    boolean typed = false;
    for (Token token = tokens.next("'}'"); !token.is("}"); token = tokens.next("'}'")) {
      if (token.is("type")) {
        tokens.expect("discrete");
        tokens.expect("[");
        int count = tokens.count("the number of states", Column.MAX_LABELS);
        tokens.expect("]");
        tokens.expect("{");
        List<String> states = Tokenizer.names(namesUpTo("}"), count, token, "states");
        start.atLine(() -> builder.variable(name, states.toArray(String[]::new)));
        typed = true;
      } else if (token.is("property")) {
        skipTo(";");
      } else if (!token.is(";")) {
        throw token.unexpected("'type' or 'property'");
      }
    }
    if (!typed) {
      throw start.error("the variable " + Messages.quoted(name) + " has no type");
    }
  }

  private void probability(Token start) {
    tokens.expect("(");
    List<Token> heading = namesUpTo(")");
    tokens.expect("{");
    List<Statement> statements = new ArrayList<>();
    for (Token token = tokens.next("'}'"); !token.is("}"); token = tokens.next("'}'")) {
      if (token.is("(") || token.is("table") || token.is("default")) {
        statements.add(
            new Statement(token, token.is("(") ? namesUpTo(")") : List.of(), tokens.listUpTo(";")));
      } else if (token.is("property")) {
        skipTo(";");
      } else if (!token.is(";")) {
        throw token.unexpected("'table', 'default' or a row in brackets");
      }
    }
    List<String> names = heading.stream().filter(Token::isWord).map(Token::text).toList();
    if (names.isEmpty()) {
      throw start.error("the probability block names no variable");
    }
    tables.add(
        new ProbabilityBlock(start, names.get(0), names.subList(1, names.size()), statements));
  }

  private List<Token> namesUpTo(String end) {
    return tokens.listUpTo(end).stream().map(this::withOriginalName).toList();
  }

  private Token withOriginalName(Token token) {
    String name = originalNames.get(token.text());
    return name == null ? token : new Token(name, true, token.line());
  }

  private void skipTo(String end) {
    Token token;
    do {
      token = tokens.next("'" + end + "'");
    } while (!token.is(end));
  }
}
