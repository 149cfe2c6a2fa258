package org.neboa.internal.experiment;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.Configuration;
import org.neboa.api.Family;
import org.neboa.api.FileLayout;
import org.neboa.api.Fingerprints;
import org.neboa.api.Progress;
import org.neboa.api.Setting;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.Messages;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.catalogue.Catalogue;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.CrossValidation;
import org.neboa.domain.internal.evaluation.CrossValidation.Fold;
import org.neboa.internal.config.FormatKeys;
import org.neboa.internal.config.Yaml;

/** One item of {@code data}, checked but not yet read. */
final class DataPlan {
  private static final Setting<Integer> FOLDS = Setting.integer("folds", 2, 1000, "");
  private static final Setting<Integer> ROWS = Setting.integer("rows", 2, Integer.MAX_VALUE, "");
  private static final Setting<Integer> HELD_OUT_ROWS =
      Setting.integer("held-out-rows", 1, Integer.MAX_VALUE, "");
  private static final Setting<Integer> IMAGE_WIDTH =
      Setting.integer("image-width", 1, 100_000, "");
  private static final Setting<Boolean> STANDARDISE = Setting.flag("standardise", "");
  private static final Setting<Boolean> DEDUPLICATE = Setting.flag("deduplicate", "");
  private static final List<Setting<?>> NUMBERS_AND_FLAGS =
      List.of(FOLDS, ROWS, HELD_OUT_ROWS, IMAGE_WIDTH, STANDARDISE, DEDUPLICATE);

  /** Fixed, so that every seed and every model gets the same split. */
  private static final long SPLIT_SEED = 0;

  private final Yaml item;
  private final Yaml options;
  private final Yaml source;
  private final Optional<Path> dataFolder;
  private final Catalogue catalogue;
  private final Progress progress;
  private final TableFormat format;
  private final Supplier<Path> train;
  private final Optional<Supplier<Path>> valid;
  private final Optional<Supplier<Path>> test;

  /** An item is a mapping, or only a source. */
  DataPlan(Yaml item, Configuration configuration, Progress progress) {
    this.item = item;
    List<String> keys =
        Lists.newArrayList(
            "name", "source", "valid", "test", "ignore", "types", "blank", "inputs", "sequence");
    NUMBERS_AND_FLAGS.forEach(setting -> keys.add(setting.name()));
    keys.addAll(FormatKeys.KEYS);
    this.options = item.options(keys);
    this.source = item.isMapping() ? item.get("source") : item;
    this.dataFolder = configuration.data();
    this.catalogue = Catalogue.standard(dataFolder, configuration.cache(), progress);
    this.progress = progress;
    this.format = format();
    NUMBERS_AND_FLAGS.forEach(this::given);
    if (given(FOLDS).isPresent() && options.find("test").isPresent()) {
      throw item.get("test").fault("give either 'folds' or 'test'");
    }
    boolean hasSplits = file(source).isEmpty() && !source.text().contains(":");
    Optional<Yaml> benchmark =
        Optional.of(source).filter(any -> hasSplits && given(FOLDS).isEmpty());
    this.train = find(source, "train");
    this.valid = options.find("valid").or(() -> benchmark).map(name -> find(name, "valid"));
    this.test = options.find("test").or(() -> benchmark).map(name -> find(name, "test"));
  }

  String name() {
    return options.text("name").orElse(new File(source.text()).getName().replaceFirst("\\..*", ""));
  }

  Yaml origin() {
    return item;
  }

  DataSet read(List<ModelPlan> models, List<Family> installed) {
    TableReader reader = new TableReader(format, progress::note);
    Path file = train.get();
    TableText text = item.checked(() -> reader.readText(file));
    List<String> method = new ArrayList<>();
    List<ModelPlan> fitted = models.stream().filter(model -> !model.mixes()).toList();
    Table rows = commonReading(text, fitted, method::add);
    if (given(DEDUPLICATE).orElse(false)) {
      int before = rows.rows();
      rows = withoutDuplicates(rows);
      method.add(
          "Copies of earlier rows were dropped: %s of %s.".formatted(before - rows.rows(), before));
    }
    if (rows.schema().isSequential()
        && Stream.of(ROWS, HELD_OUT_ROWS, DEDUPLICATE).anyMatch(own -> given(own).isPresent())) {
      throw item.fault(
          "'rows', 'held-out-rows' and 'deduplicate' would take rows out of sequences");
    }
    Table some = rows.spread(given(ROWS).orElse(rows.rows()));
    // Published protocols split row by row, whatever the rows repeat or the columns they drop.
    FileLayout layout = some.schema().layout();
    boolean bySubject =
        layout.unmodelled().stream().anyMatch(column -> layout.subject().contains(column.name()));
    Table whole = bySubject ? some : some.with(Fingerprints.ofSubjects(row -> row));
    int most = given(HELD_OUT_ROWS).orElse(Integer.MAX_VALUE);
    Function<Path, Table> heldOut =
        path -> item.checked(() -> reader.forModel(whole.schema()).read(path)).spread(most);
    Optional<Table> validation = valid.map(Supplier::get).map(heldOut);
    CrossValidation parts = parts(whole, validation, test.map(Supplier::get).map(heldOut));
    Fold first = parts.folds().get(0);
    fitted.forEach(model -> model.requireBlanksAllowed(name(), first, installed));
    if (fitted.size() < models.size() && first.validation().isEmpty()) {
      throw item.fault(
          "a mixture's weights are fitted on validation rows; give this data a 'valid' file");
    }
    if (whole.width() % given(IMAGE_WIDTH).orElse(1) != 0) {
      throw item.get(IMAGE_WIDTH.name())
          .fault("an image's width must divide the " + whole.width() + " columns");
    }
    method.add(0, describeSplit(whole, first, parts.folds().size()));
    parts.duplicatesWarning().ifPresent(method::add);
    if (parts.standardised()) {
      method.add(
          "Figures are standardised: as if each real column were divided by its training part's standard deviation.");
    }
    OptionalInt imageWidth = given(IMAGE_WIDTH).stream().mapToInt(width -> width).findAny();
    return new DataSet(name(), parts, imageWidth, method, models);
  }

  /** The table as all the models will read it, so that their figures are on one scale. */
  private Table commonReading(TableText text, List<ModelPlan> models, Consumer<String> notes) {
    List<Candidate> all = models.stream().flatMap(ModelPlan::candidates).toList();
    Table common = Candidate.commonReading(text.table(), all);
    if (!common.schema().equals(text.table().schema())) {
      notes.accept("Some models give only densities, so all read every numeric column as real.");
    }
    for (ModelPlan model : models) {
      if (!model.origin().checked(() -> isComparable(model, common, text))) {
        String problem =
            "%s gives probabilities on %s where others give densities, so they cannot be ranked; list the data again under another name";
        throw model.origin().fault(problem.formatted(model.name(), name()));
      }
    }
    return common;
  }

  private boolean isComparable(ModelPlan model, Table common, TableText text) {
    try {
      return model.candidates().allMatch(candidate -> candidate.isComparableOn(common));
    } catch (CellException fault) {
      throw text.locate(fault).at(name());
    }
  }

  private static Table withoutDuplicates(Table rows) {
    Set<Array> seen = new HashSet<>();
    return rows.selectRows(
        IntStream.range(0, rows.rows()).filter(r -> seen.add(Array.vector(rows.row(r)))).toArray());
  }

  private CrossValidation parts(Table whole, Optional<Table> validation, Optional<Table> testRows) {
    int folds = given(FOLDS).orElse(CrossValidation.PARTS);
    if (testRows.isEmpty() && folds > whole.rows()) {
      throw item.fault(
          Messages.count(whole.rows(), "row") + " cannot be divided into " + folds + " parts");
    }
    return CrossValidation.of(
        whole, validation, testRows, given(FOLDS), SPLIT_SEED, given(STANDARDISE).orElse(false));
  }

  private String describeSplit(Table whole, Fold first, int parts) {
    String dropped =
        format.ignored().isEmpty() ? "" : ", without " + Messages.listed(format.ignored());
    String validated =
        first.validation().map(rows -> ", " + rows.rows() + " to validate").orElse("");
    return parts > 1
        ? whole + dropped + ", in " + parts + " folds" + validated + "."
        : "%s to train%s%s and %s to test."
            .formatted(first.train(), dropped, validated, first.test().rows());
  }

  private TableFormat format() {
    TableFormat changed = TableFormat.DETECTED;
    for (String key : Iterables.filter(options.entries().keySet(), FormatKeys.KEYS::contains)) {
      TableFormat before = changed;
      changed = options.get(key).parsed(text -> FormatKeys.with(before, key, text));
    }
    for (Yaml column : options.items("ignore")) {
      changed = changed.ignoring(column.text());
    }
    for (Yaml column : options.items("inputs")) {
      changed = changed.withInput(column.text());
    }
    changed = options.text("sequence").map(changed::withSequence).orElse(changed);
    for (Yaml blank : options.items("blank")) {
      changed = changed.withBlank(blank.text());
    }
    for (Map.Entry<String, Yaml> type : options.entries("types").entrySet()) {
      TableFormat before = changed;
      changed = type.getValue().parsed(text -> FormatKeys.withType(before, type.getKey(), text));
    }
    return changed;
  }

  /** A file, or else a benchmark's; one that names no split means {@code defaultSplit}. */
  private Supplier<Path> find(Yaml name, String defaultSplit) {
    Optional<Path> file = file(name);
    if (file.isPresent()) {
      return file::get;
    }
    String[] parts = name.text().split(":", 2);
    if (!parts[0].matches("[\\w-]+")) {
      String elsewhere = dataFolder.map(it -> " or in " + it).orElse(", and NEBOA_DATA is not set");
      throw name.fault("there is no file '" + name.text() + "' beside the experiment" + elsewhere);
    }
    String split = parts.length > 1 ? parts[1] : defaultSplit;
    name.checked(() -> catalogue.dataset(parts[0]).split(split));
    return () -> name.checked(() -> catalogue.fetch(parts[0], split));
  }

  /** Beside the experiment or in the data folder. A benchmark comes before a folder of its name. */
  private Optional<Path> file(Yaml name) {
    Path beside = name.parsed(name.file()::resolveSibling);
    boolean isBenchmark = catalogue.names().contains(name.text());
    return Stream.concat(Stream.of(beside), dataFolder.map(it -> name.parsed(it::resolve)).stream())
        .filter(path -> Files.isRegularFile(path) || (Files.isDirectory(path) && !isBenchmark))
        .findFirst();
  }

  private <T> Optional<T> given(Setting<T> setting) {
    return options.find(setting.name()).map(value -> value.as(setting));
  }
}
