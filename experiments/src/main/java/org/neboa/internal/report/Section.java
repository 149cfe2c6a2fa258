package org.neboa.internal.report;

import java.util.List;
import java.util.stream.Stream;

/**
 * One part of a report. Its first listing stands before the pictures, and the others after them.
 */
public record Section(
    String title, List<String> paragraphs, List<TextTable> listings, List<Picture> pictures) {
  /** With all of another section but its title. */
  public Section and(Section more) {
    return new Section(
        title,
        joined(paragraphs, more.paragraphs),
        joined(listings, more.listings),
        joined(pictures, more.pictures));
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }
}
