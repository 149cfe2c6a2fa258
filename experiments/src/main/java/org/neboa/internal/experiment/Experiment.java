package org.neboa.internal.experiment;

import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import org.neboa.api.internal.Messages;
import org.neboa.internal.config.Backends;
import org.neboa.internal.config.Choices;
import org.neboa.internal.config.Yaml;

/** An experiment file that has passed every check, with its data read. */
record Experiment(
    String title,
    String description,
    List<String> backends,
    List<DataSet> data,
    List<Study> studies,
    String text) {
  private static final List<String> KEYS =
      List.of(
          "title", "description", "backends", "seeds", "precision", "data", "models", "studies");

  /**
   * The whole file is checked before any data is read, so that a typing mistake is found at once.
   */
  static Experiment read(Path file, Neboa neboa, Progress progress) {
    Yaml root = Yaml.read(file).allowing(KEYS);
    Configuration configuration = neboa.configuration();
    Function<String, String> known = name -> Choices.pick("backend", name, Backends.names());
    List<String> backends = root.find("backends").map(list -> list.each(known)).orElse(List.of());
    List<DataPlan> data =
        root.items("data").stream()
            .map(item -> DataPlan.of(item, configuration, progress))
            .toList();
    List<String> names = data.stream().map(DataPlan::name).toList();
    requireDistinct(data, DataPlan::name, DataPlan::origin);
    List<ModelPlan> models =
        root.items("models").stream().map(item -> ModelPlan.of(item, root, names, neboa)).toList();
    if (root.find("studies").isEmpty()) {
      root.require("data", "models");
    }
    Function<DataPlan, List<ModelPlan>> modelsOf =
        plan -> models.stream().filter(model -> model.data().contains(plan.name())).toList();
    data.forEach(plan -> requireDistinct(modelsOf.apply(plan), ModelPlan::name, ModelPlan::origin));
    List<Function<List<DataSet>, Study>> studies =
        root.items("studies").stream().map(item -> Study.of(item, names)).toList();
    String title =
        root.text("title").orElse(String.valueOf(file.getFileName()).replaceFirst("\\.ya?ml$", ""));
    String description = root.text("description").orElse("").strip();
    List<DataSet> read =
        data.stream().map(plan -> plan.read(modelsOf.apply(plan), neboa.families())).toList();
    return new Experiment(
        title,
        description,
        backends.isEmpty()
            ? List.of(Backends.choose(configuration.backend(), configuration.device()).name())
            : backends,
        read,
        studies.stream().map(study -> study.apply(read)).toList(),
        root.source());
  }

  /** Names become file names, which keep only letters and digits. */
  private static <T> void requireDistinct(
      List<T> plans, Function<T, String> name, Function<T, Yaml> origin) {
    Set<String> seen = new HashSet<>();
    for (T plan : plans) {
      if (!seen.add(Workspace.slug(name.apply(plan)))) {
        String problem = "the name %s is taken; give a 'name' with other letters or digits";
        throw origin.apply(plan).fault(problem.formatted(Messages.quoted(name.apply(plan))));
      }
    }
  }
}
