package org.neboa.datasets.internal.networks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.XMLConstants;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParserFactory;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.api.network.Network;
import org.neboa.api.network.NetworkBuilder;
import org.neboa.datasets.internal.networks.ProbabilityBlock.Statement;
import org.neboa.datasets.internal.networks.Tokenizer.Token;
import org.xml.sax.Attributes;
import org.xml.sax.Locator;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;
import org.xml.sax.helpers.LocatorImpl;

/** XMLBIF 0.2 and 0.3. Nothing outside the file is ever read. */
final class XmlBifReader extends DefaultHandler {
  private static final int MAX_DEPTH = 32;
  private static final int MAX_DECLARATION_LENGTH = 200;
  private static final Pattern OLD_DECLARATION = Pattern.compile("[^<]*+(<\\?XML [^>]*+>)");

  /** An element, whose {@code start} holds its tag in upper case. */
  private record Element(Token start, StringBuilder text, List<Element> children) {
    Element(String tag, int line) {
      this(new Token(tag, false, line), new StringBuilder(), new ArrayList<>());
    }

    List<Element> all(String... names) {
      return children.stream().filter(own -> List.of(names).contains(own.start.text())).toList();
    }

    List<String> texts(String... names) {
      return all(names).stream().map(child -> child.text().toString().strip()).toList();
    }

    Element only(String name) {
      if (all(name).size() != 1) {
        throw start.error(start.text() + " needs one " + name + ", but has " + all(name).size());
      }
      return all(name).get(0);
    }
  }

  private final Deque<Element> open = new ArrayDeque<>(List.of(new Element("the file", 1)));
  private Locator place = new LocatorImpl();

  private XmlBifReader() {}

  static Network read(byte[] bytes) throws IOException {
    blankOldDeclaration(bytes);
    XmlBifReader reader = new XmlBifReader();
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultInstance();
      factory.setFeature(XMLConstants.FEATURE_SECURE_PROCESSING, true);
      factory.setFeature("http://xml.org/sax/features/external-general-entities", false);
      factory.setFeature("http://xml.org/sax/features/external-parameter-entities", false);
      factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      factory.newSAXParser().parse(new ByteArrayInputStream(bytes), reader);
    } catch (SAXException | ParserConfigurationException malformed) {
      String line =
          malformed instanceof SAXParseException at ? "line " + at.getLineNumber() + ": " : "";
      throw new InputException(
          line + "the XML is malformed or cut off: " + malformed.getMessage(), malformed);
    }
    Element file = reader.open.element();
    return network(file.all("BIF").stream().findFirst().orElse(file).only("NETWORK"));
  }

  @Override
  public void setDocumentLocator(Locator locator) {
    place = locator;
  }

  @Override
  public void startElement(String uri, String local, String name, Attributes attributes) {
    Element element = new Element(name.toUpperCase(Locale.ROOT), place.getLineNumber());
    Token start = element.start();
    if (open.size() > MAX_DEPTH) {
      throw start.error("elements are nested past the limit of " + MAX_DEPTH);
    }
    String type = Objects.requireNonNullElse(attributes.getValue("TYPE"), "");
    if (start.is("VARIABLE") && type.matches("(?i)decision|utility")) {
      throw start.error(
          "a " + type + " variable belongs to an influence diagram, not to a Bayesian network");
    }
    open.element().children().add(element);
    open.push(element);
  }

  @Override
  public void endElement(String uri, String local, String name) {
    open.pop();
  }

  @Override
  public void characters(char[] text, int start, int length) {
    open.element().text().append(text, start, length);
  }

  @Override
  public void skippedEntity(String name) {
    throw new InputException(
        "line %s: the entity %s lies outside the file, and is not read"
            .formatted(place.getLineNumber(), Messages.quoted(name)));
  }

  private static Network network(Element network) {
    NetworkBuilder builder = Network.builder();
    for (Element variable : network.all("VARIABLE")) {
      String name = variable.only("NAME").text().toString().strip();
      String[] states = variable.texts("OUTCOME", "VALUE").toArray(String[]::new);
      variable.start().atLine(() -> builder.variable(name, states));
    }
    List<Element> definitions = network.all("DEFINITION", "PROBABILITY");
    if (definitions.isEmpty()) {
      throw network.start().error("the network has no DEFINITION");
    }
    for (Element definition : definitions) {
      String child = definition.only("FOR").text().toString().strip();
      List<String> parents = definition.texts("GIVEN");
      if (definition.start().is("PROBABILITY")) {
        new ProbabilityBlock(definition.start(), child, parents, statements(definition))
            .addTo(builder);
      } else {
        double[] values = statement("table", definition.only("TABLE"), List.of()).values();
        definition.start().atLine(() -> builder.table(child, parents, values));
      }
    }
    return builder.build();
  }

  /** Version 0.2 has the same statements as BIF, so in its tables the child changes slowest. */
  private static List<Statement> statements(Element probability) {
    List<Statement> statements = new ArrayList<>();
    if (!probability.all("TABLE").isEmpty()) {
      statements.add(statement("table", probability.only("TABLE"), List.of()));
    }
    for (Element row : probability.all("DEFAULT", "ENTRY")) {
      String kind = row.start().is("ENTRY") ? "(" : "default";
      statements.add(statement(kind, row.only("TABLE"), row.texts("VALUE")));
    }
    return statements;
  }

  private static Statement statement(String kind, Element table, List<String> states) {
    int line = table.start().line();
    List<Token> given = states.stream().map(state -> new Token(state, true, line)).toList();
    List<Token> numbers = new Tokenizer(table.text() + "\n;", "//", line).listUpTo(";");
    return new Statement(new Token(kind, false, line), given, numbers);
  }

  /** Version 0.2 starts with {@code <?XML} in upper case, which an XML parser refuses. */
  private static void blankOldDeclaration(byte[] bytes) {
    String start = new String(bytes, 0, Math.min(bytes.length, MAX_DECLARATION_LENGTH), ISO_8859_1);
    Matcher declaration = OLD_DECLARATION.matcher(start);
    if (declaration.lookingAt()) {
      Arrays.fill(bytes, declaration.start(1), declaration.end(1), (byte) ' ');
    }
  }
}
