package org.neboa.internal;

import java.nio.file.Path;
import java.io.IOException;
import org.neboa.datasets.internal.FileFaults;
import java.net.URL;
import org.neboa.api.internal.Spelling;
import java.util.Map;
import java.net.URLClassLoader;
import org.neboa.api.Family;
import java.util.Objects;
import java.util.ServiceLoader;
import org.neboa.api.InputException;
import java.util.List;
import java.util.TreeMap;
import java.util.ServiceConfigurationError;

/** The model families on the class path and in plug-ins. */
public record Families(List<Family> all) {
  private static final String REGISTER = "META-INF/services/" + Family.class.getName();

  public static Families installed() {
    return installed(List.of());
  }

  public static Families installed(List<Path> plugins) {
    ClassLoader own = Objects.requireNonNullElse(Thread.currentThread().getContextClassLoader(), Families.class.getClassLoader());
    URL[] places = plugins.stream().map(Families::place).toArray(URL[]::new);
    if (places.length > 0 && new URLClassLoader(places, null).getResource(REGISTER) == null) {
      throw new InputException("no plug-in names a family in " + REGISTER + ": " + plugins);
    }
    Map<String, Family> byName = new TreeMap<>();
    try {
      for (Family family : ServiceLoader.load(Family.class, places.length == 0 ? own : new URLClassLoader(places, own))) {
        Family other = byName.put(family.name(), family);
        if (other != null) {
          throw new InputException("%s and %s are both named %s; rename the plug-in's".formatted(other.getClass().getName(), family.getClass().getName(), Spelling.quoted(family.name())));
        }
      }
    } catch (ServiceConfigurationError | LinkageError broken) {
      throw new InputException("a family cannot be loaded: " + broken + (broken.getCause() == null ? "" : ", from " + broken.getCause()), broken);
    }
    return new Families(List.copyOf(byName.values()));
  }

  public Family named(String name) {
    return all.stream().filter(family -> family.name().equals(name)).findFirst().orElseThrow(() -> new InputException(Spelling.unknown("model family", name, all.stream().map(Family::name).toList()) + ". A plug-in's family needs --plugins"));
  }

  private static URL place(Path plugin) {
    try {
      return plugin.toRealPath().toUri().toURL();
    } catch (IOException failure) {
      throw FileFaults.unreadable(plugin, failure);
    }
  }
}
