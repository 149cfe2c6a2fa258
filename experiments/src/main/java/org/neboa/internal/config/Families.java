package org.neboa.internal.config;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.TreeMap;
import org.neboa.api.BlanksException;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.io.FileErrors;

/** The model families on the class path and in plug-ins. */
public record Families(List<Family> all) {
  private static final String REGISTER = "META-INF/services/" + Family.class.getName();

  public static Families installed() {
    return installed(List.of());
  }

  public static Families installed(List<Path> plugins) {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    ClassLoader own = context == null ? Families.class.getClassLoader() : context;
    URL[] places = plugins.stream().map(Families::place).toArray(URL[]::new);
    if (places.length > 0 && new URLClassLoader(places, null).getResource(REGISTER) == null) {
      throw new InputException("no plug-in names a family in " + REGISTER + ": " + plugins);
    }
    Map<String, Family> byName = new TreeMap<>();
    ClassLoader loader = places.length == 0 ? own : new URLClassLoader(places, own);
    try {
      for (Family family : ServiceLoader.load(Family.class, loader)) {
        Family other = byName.put(family.name(), family);
        if (other != null) {
          String both = other.getClass().getName() + " and " + family.getClass().getName();
          String name = Messages.quoted(family.name());
          throw new InputException(both + " are both named " + name + "; rename the plug-in's");
        }
      }
    } catch (ServiceConfigurationError | LinkageError broken) {
      String cause = broken.getCause() == null ? "" : ", from " + broken.getCause();
      throw new InputException("a family cannot be loaded: " + broken + cause, broken);
    }
    return new Families(List.copyOf(byName.values()));
  }

  public Family named(String name) {
    List<String> names = all.stream().map(Family::name).toList();
    if (!names.contains(name)) {
      throw new InputException(
          Messages.unknown("model family", name, names) + ". A plug-in's family needs --plugins");
    }
    return all.get(names.indexOf(name));
  }

  /** Advice for a user whose family cannot do a task with blank cells. */
  public static String takingBlanks(List<Family> families, BlanksException.Task task) {
    List<String> names =
        families.stream().filter(f -> f.withAnyBlanks().contains(task)).map(Family::name).toList();
    return "Families that take any blanks for this: " + Messages.listed(names);
  }

  private static URL place(Path plugin) {
    try {
      return plugin.toRealPath().toUri().toURL();
    } catch (IOException failure) {
      throw FileErrors.unreadable(plugin, failure);
    }
  }
}
