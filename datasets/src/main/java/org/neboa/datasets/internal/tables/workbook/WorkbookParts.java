package org.neboa.datasets.internal.tables.workbook;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;

/** A workbook's sheets as XML, and the texts that they share. */
final class WorkbookParts implements Closeable {
  private final ZipFile zip;
  private final XMLInputFactory factory = XMLInputFactory.newFactory();
  final List<String> texts = new ArrayList<>();

  /** Each part's name, by its id and by its type. */
  private final Map<String, String> names = new HashMap<>();

  WorkbookParts(Path file) throws IOException {
    zip = new ZipFile(file.toFile());
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
  }

  /** To be called before anything else. The library then reads the sheets' names and the styles. */
  ReadableWorkbook load() throws IOException, XMLStreamException {
    XMLStreamReader index = parse("xl/_rels/workbook.xml.rels");
    while (goTo(index, "Relationship", "Relationships")) {
      String target = index.getAttributeValue(null, "Target");
      String name = target.startsWith("/") ? target.substring(1) : "xl/" + target;
      names.put(index.getAttributeValue(null, "Id"), name);
      names.put(index.getAttributeValue(null, "Type").replaceFirst(".*/", ""), name);
    }
    if (has("sharedStrings")) {
      XMLStreamReader shared = open("sharedStrings");
      while (goTo(shared, "si", "sst")) {
        texts.add(text(shared));
      }
    }
    return new ReadableWorkbook(new File(zip.getName()), new ReadingOptions(has("styles"), false));
  }

  private boolean has(String type) {
    return entry(names.getOrDefault(type, "")).isPresent();
  }

  XMLStreamReader open(String id) throws IOException, XMLStreamException {
    return parse(names.getOrDefault(id, ""));
  }

  /** Moves to the next element of a name. False if the {@code parent} ends first. */
  static boolean goTo(XMLStreamReader xml, String name, String parent) throws XMLStreamException {
    while (nextIn(xml, parent)) {
      if (xml.getLocalName().equals(name)) {
        return true;
      }
    }
    return false;
  }

  /** Moves to the next element. False if the {@code parent} ends first. */
  static boolean nextIn(XMLStreamReader xml, String parent) throws XMLStreamException {
    do {
      xml.next();
    } while (!xml.isStartElement() && !(xml.isEndElement() && xml.getLocalName().equals(parent)));
    return xml.isStartElement();
  }

  /** The runs of text in this element, without the phonetic readings that follow them. */
  static String text(XMLStreamReader xml) throws XMLStreamException {
    String element = xml.getLocalName();
    StringBuilder text = new StringBuilder();
    boolean isReading = false;
    while (nextIn(xml, element)) {
      isReading |= xml.getLocalName().equals("rPh");
      if (!isReading && xml.getLocalName().equals("t")) {
        text.append(xml.getElementText());
      }
    }
    return text.toString();
  }

  private XMLStreamReader parse(String name) throws IOException, XMLStreamException {
    return factory.createXMLStreamReader(zip.getInputStream(entry(name).orElseThrow()));
  }

  private Optional<? extends ZipEntry> entry(String name) {
    return zip.stream().filter(entry -> entry.getName().equalsIgnoreCase(name)).findFirst();
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
