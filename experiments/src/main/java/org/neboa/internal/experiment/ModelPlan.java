package org.neboa.internal.experiment;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.BlanksException;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.DType;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.CrossValidation.Fold;
import org.neboa.domain.internal.evaluation.MixtureFamily;
import org.neboa.internal.config.Families;
import org.neboa.internal.config.Yaml;

/**
 * One item of {@code models}.
 *
 * @param grid each combination of the searched settings; one empty combination if none are
 * @param data the names of the data that it is fitted to
 * @param published published figures to show beside ours, by the data set's name
 */
record ModelPlan(
    String name,
    Family family,
    Settings fixed,
    List<Settings> grid,
    List<Long> seeds,
    Optional<DType> precision,
    List<String> data,
    Map<String, Double> published,
    Optional<String> source,
    Yaml origin) {
  private static final List<String> KEYS =
      List.of("name", "family", "set", "grid", "seeds", "precision", "data", "published", "source");
  private static final int MOST_COMBINATIONS = 1000;
  private static final Setting<Double> PUBLISHED =
      Setting.real("published", figure -> true, "a number", "");

  /** An item is a mapping, or only a family's name. */
  static ModelPlan of(Yaml item, Yaml root, List<String> allData, Neboa neboa) {
    Function<String, Optional<Yaml>> own =
        key -> item.isMapping() ? item.allowing(KEYS).find(key) : Optional.empty();
    Function<String, Optional<Yaml>> inherited = key -> own.apply(key).or(() -> root.find(key));
    Family family =
        (item.isMapping() ? item.allowing(KEYS).get("family") : item)
            .parsed(
                name ->
                    name.equals(MixtureFamily.NAME)
                        ? new MixtureFamily(List.of(), member -> Progress.SILENT)
                        : neboa.family(name));
    if (family instanceof MixtureFamily && item.isMapping()) {
      item.allowing(List.of("name", "family", "data", "published", "source"));
    }
    Configuration configuration = neboa.configuration();
    Map<String, String> fixed = new LinkedHashMap<>();
    Map<String, Yaml> set = own.apply("set").map(Yaml::entries).orElse(Map.of());
    set.forEach((name, value) -> fixed.put(name, checked(family, name, value)));
    List<String> data =
        own.apply("data").map(names -> names.each(text -> among(text, allData))).orElse(allData);
    if (data.isEmpty()) {
      root.require("data");
    }
    return new ModelPlan(
        own.apply("name").map(Yaml::text).orElse(family.name()),
        family,
        Settings.of(fixed),
        own.apply("grid")
            .map(grid -> combinations(grid, family, fixed.keySet()))
            .orElse(List.of(Settings.defaults())),
        inherited
            .apply("seeds")
            .filter(seeds -> !(family instanceof MixtureFamily))
            .map(seeds -> seeds.each(text -> configuration.with("seed", text).seed()))
            .orElse(List.of(configuration.seed())),
        inherited
            .apply("precision")
            .map(type -> type.parsed(text -> configuration.with("precision", text)))
            .orElse(configuration)
            .precision(),
        data,
        own.apply("published").map(figures -> published(figures, data)).orElse(Map.of()),
        own.apply("source").map(Yaml::text),
        item);
  }

  static String among(String name, List<String> data) {
    if (!data.contains(name)) {
      throw new InputException(Messages.unknown("data", name, data));
    }
    return name;
  }

  /** Whether it stands for the mixture of the models before it, and has no fit of its own. */
  boolean mixes() {
    return family instanceof MixtureFamily;
  }

  Candidate with(Settings searched) {
    return new Candidate(family, fixed.with(searched.asMap()).validated(family.settings()));
  }

  /** One for each point of the grid. */
  Stream<Candidate> candidates() {
    return grid.stream().map(point -> origin.checked(() -> with(point)));
  }

  void requireBlanksAllowed(String dataName, Fold fold, List<Family> installed) {
    boolean inFit =
        fold.train().hasBlanks() || fold.validation().filter(Table::hasBlanks).isPresent();
    for (BlanksException.Task task :
        List.of(BlanksException.Task.FIT, BlanksException.Task.SCORE)) {
      boolean needed = task == BlanksException.Task.FIT ? inFit : fold.test().hasBlanks();
      if (needed && !family.withAnyBlanks().contains(task)) {
        String problem =
            "%s has blank cells, which %s cannot take. ".formatted(dataName, family.name());
        throw origin.fault(problem + Families.takingBlanks(installed, task));
      }
    }
  }

  private static String checked(Family family, String name, Yaml value) {
    value.parsed(text -> family.estimator(Settings.of(name, text).validated(family.settings())));
    return value.joined();
  }

  private static List<Settings> combinations(Yaml grid, Family family, Set<String> fixed) {
    List<Settings> all = List.of(Settings.defaults());
    for (Map.Entry<String, Yaml> entry : grid.entries().entrySet()) {
      String name = entry.getKey();
      if (fixed.contains(name)) {
        throw entry.getValue().fault(Messages.quoted(name) + " is under both 'set' and 'grid'");
      }
      List<String> values =
          entry.getValue().items().stream()
              .map(value -> checked(family, name, value))
              .distinct()
              .toList();
      if ((long) all.size() * values.size() > MOST_COMBINATIONS) {
        throw grid.fault("the grid passes the limit of " + MOST_COMBINATIONS + " combinations");
      }
      all =
          all.stream()
              .flatMap(settings -> values.stream().map(value -> settings.with(name, value)))
              .toList();
    }
    return all;
  }

  private static Map<String, Double> published(Yaml figures, List<String> data) {
    if (!figures.isMapping() && data.size() > 1) {
      throw figures.fault(
          "with several data sets, give a figure for each, such as {" + data.get(0) + ": -13.2}");
    }
    return figures.isMapping()
        ? figures.allowing(data).entries().entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, figure -> figure.getValue().as(PUBLISHED)))
        : Map.of(data.get(0), figures.as(PUBLISHED));
  }
}
