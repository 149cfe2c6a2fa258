package org.neboa.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.internal.config.Version;

/** One HTML page that needs no other file and runs no script. The template escapes all text. */
public record Report(String title, String description, List<Section> sections) {
  public void write(OutputFile file) {
    file.write(
        out -> {
          try (InputStream template =
              requireNonNull(Report.class.getResourceAsStream("report.mustache"))) {
            out.write(
                Mustache.compiler()
                    .emptyStringIsFalse(true)
                    .compile(new InputStreamReader(template, UTF_8))
                    .execute(view())
                    .getBytes(UTF_8));
          }
        });
  }

  private Map<String, Object> view() {
    String cores = Messages.count(Runtime.getRuntime().availableProcessors(), "core");
    String footer =
        "Made by neboa %s, on Java %s with %s."
            .formatted(Version.NEBOA, Runtime.version().feature(), cores);
    List<?> views = sections.stream().map(Report::view).toList();
    return Map.of("title", title, "description", description, "sections", views, "footer", footer);
  }

  private static Map<String, Object> view(Section section) {
    List<Map<String, Object>> blocks =
        new ArrayList<>(section.listings().stream().map(Report::view).toList());
    Map<String, List<Picture>> galleries =
        section.pictures().stream()
            .collect(
                Collectors.groupingBy(Picture::gallery, LinkedHashMap::new, Collectors.toList()));
    int place = Math.min(1, blocks.size());
    for (String name : galleries.keySet()) {
      blocks.add(
          place++, Map.of("gallery", name, "pictures", galleries.get(name), "listing", false));
    }
    return Map.of("title", section.title(), "paragraphs", section.paragraphs(), "blocks", blocks);
  }

  /** Each cell carries its heading, which a narrow screen shows beside it. */
  private static Map<String, Object> view(TextTable listing) {
    List<Object> rows = new ArrayList<>();
    for (List<String> row : listing.rows()) {
      IntFunction<Object> cell =
          i -> Map.of("heading", listing.header().get(i), "text", row.get(i));
      rows.add(Map.of("cells", IntStream.range(0, row.size()).mapToObj(cell).toList()));
    }
    Object table = Map.of("caption", listing.caption(), "header", listing.header(), "rows", rows);
    return Map.of("gallery", "", "listing", table);
  }
}
