package org.neboa.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Mustache;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.internal.config.Version;

/** One HTML page that needs no other file and runs no script. The templates escape all text. */
public record Report(String template, Map<String, ?> contents) {
  public Report(String title, String description, List<Section> sections) {
    this("report", Map.of("title", title, "description", description, "sections", sections));
  }

  public void write(OutputFile file) {
    Map<String, Object> view = new HashMap<>(contents);
    view.put("version", Version.NEBOA);
    view.put("java", Runtime.version().feature());
    view.put("cores", Messages.count(Runtime.getRuntime().availableProcessors(), "core"));
    Mustache.Compiler pages = Mustache.compiler().emptyStringIsFalse(true).withLoader(Report::open);
    file.write(out -> out.write(pages.loadTemplate(template).execute(view).getBytes(UTF_8)));
  }

  private static Reader open(String template) {
    InputStream text = Report.class.getResourceAsStream(template + ".mustache");
    return new InputStreamReader(requireNonNull(text), UTF_8);
  }
}
