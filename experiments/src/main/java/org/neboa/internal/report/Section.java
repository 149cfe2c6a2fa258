package org.neboa.internal.report;

import com.google.common.collect.Multimaps;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** One part of a report. A page shows its pictures after its first table. */
public record Section(
    String title, List<String> paragraphs, List<TextTable> listings, List<Picture> pictures) {
  public static Section of(String title, String text, TextTable table, List<Picture> pictures) {
    return new Section(title, List.of(text), List.of(table), pictures);
  }

  /** The pictures of each gallery. */
  public Collection<Collection<Picture>> galleries() {
    return Multimaps.index(pictures, Picture::gallery).asMap().values();
  }

  /** This section, followed by the contents of another. */
  public Section and(Section more) {
    List<String> text = joined(paragraphs, more.paragraphs);
    List<TextTable> tables = joined(listings, more.listings);
    return new Section(title, text, tables, joined(pictures, more.pictures));
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
