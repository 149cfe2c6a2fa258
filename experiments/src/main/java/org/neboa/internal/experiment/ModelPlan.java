package org.neboa.internal.experiment;

import com.google.common.collect.Maps;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.BlanksException.Task;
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
 * One item of {@code models}, with the names of the data that it is fitted to and, by those names,
 * published figures. Its grid has each combination of searched settings, or else one empty one.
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
    Yaml own = item.options(KEYS);
    Yaml named = item.isMapping() ? item.get("family") : item;
    boolean mixes = named.joined().equals(MixtureFamily.NAME);
    Family family =
        mixes ? new MixtureFamily(List.of(), name -> Progress.SILENT) : named.parsed(neboa::family);
    if (mixes) {
      own.allowing(List.of("name", "family", "data", "published", "source"));
    }
    Map<String, String> fixed = new LinkedHashMap<>();
    own.entries("set").forEach((name, value) -> fixed.put(name, checked(family, name, value)));
    List<String> data =
        own.find("data").map(names -> names.each(text -> among(text, allData))).orElse(allData);
    if (data.isEmpty()) {
      root.require("data");
    }
    Configuration usual = neboa.configuration();
    Optional<Yaml> seeds = own.find("seeds").or(() -> root.find("seeds")).filter(any -> !mixes);
    Optional<Yaml> precision = own.find("precision").or(() -> root.find("precision"));
    Function<String, Long> seed = text -> usual.with("seed", text).seed();
    Function<String, Configuration> precise = text -> usual.with("precision", text);
    return new ModelPlan(
        own.text("name").orElse(family.name()),
        family,
        Settings.of(fixed),
        combinations(own, family, fixed.keySet()),
        seeds.map(all -> all.each(seed)).orElse(List.of(usual.seed())),
        precision.map(type -> type.parsed(precise)).orElse(usual).precision(),
        data,
        own.find("published").map(figures -> published(figures, data)).orElse(Map.of()),
        own.text("source"),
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
    for (Task task : List.of(Task.FIT, Task.SCORE)) {
      boolean needed = task == Task.FIT ? inFit : fold.test().hasBlanks();
      if (needed && !family.withAnyBlanks().contains(task)) {
        String problem = dataName + " has blank cells, which " + family.name() + " cannot take. ";
        throw origin.fault(problem + Families.takingBlanks(installed, task));
      }
    }
  }

  private static String checked(Family family, String name, Yaml value) {
    value.parsed(text -> family.estimator(Settings.of(name, text).validated(family.settings())));
    return value.joined();
  }

  private static List<Settings> combinations(Yaml model, Family family, Set<String> fixed) {
    List<Settings> all = List.of(Settings.defaults());
    for (Map.Entry<String, Yaml> entry : model.entries("grid").entrySet()) {
      String name = entry.getKey();
      if (fixed.contains(name)) {
        throw entry.getValue().fault(Messages.quoted(name) + " is under both 'set' and 'grid'");
      }
      Set<String> values = new LinkedHashSet<>();
      entry.getValue().items().forEach(value -> values.add(checked(family, name, value)));
      if ((long) all.size() * values.size() > MOST_COMBINATIONS) {
        String problem = "the grid passes the limit of " + MOST_COMBINATIONS + " combinations";
        throw model.get("grid").fault(problem);
      }
      all = all.stream().flatMap(own -> values.stream().map(one -> own.with(name, one))).toList();
    }
    return all;
  }

  private static Map<String, Double> published(Yaml figures, List<String> data) {
    if (figures.isMapping()) {
      Map<String, Yaml> each = figures.allowing(data).entries();
      return Map.copyOf(Maps.transformValues(each, one -> one.as(PUBLISHED)));
    }
    if (data.size() > 1) {
      throw figures.fault(
          "with several data sets, give a figure for each, such as {" + data.get(0) + ": -13.2}");
    }
    return Map.of(data.get(0), figures.as(PUBLISHED));
  }
}
