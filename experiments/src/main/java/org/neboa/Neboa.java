package org.neboa;

import com.google.common.collect.Lists;
import com.google.inject.Guice;
import jakarta.inject.Inject;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.LearningCurve;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.network.Answer;
import org.neboa.api.network.Directed;
import org.neboa.api.network.Network;
import org.neboa.api.network.Query;
import org.neboa.api.tensor.Engine;
import org.neboa.datasets.internal.catalogue.Catalogue;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;
import org.neboa.datasets.internal.networks.NetworkFiles;
import org.neboa.datasets.internal.tables.SpillingReader;
import org.neboa.datasets.internal.tables.TableReader;
import org.neboa.datasets.internal.tables.TableWriter;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.monitoring.Baseline;
import org.neboa.domain.internal.operations.Operations;
import org.neboa.internal.config.Families;
import org.neboa.internal.config.Remedies;
import org.neboa.internal.fitting.Fitter;

/**
 * Reads tables, fits models and loads saved ones, all on one backend. Thread-safe. Bad input is an
 * {@link InputException}.
 *
 * <pre>{@code
 * try (Neboa neboa = Neboa.open()) {
 *   Table rows = neboa.read(Path.of("rows.csv"));
 *   FittedModel model = neboa.fit("nade", Settings.of("hidden", 100), rows);
 *   Scores scores = model.score(rows);
 * }
 * }</pre>
 */
public final class Neboa implements AutoCloseable {
  private final Configuration configuration;
  private final Progress progress;
  private final Families families;
  private final Supplier<Engine> opener;

  // Opened at its first use, so that bad input is refused before natives load.
  private @Nullable Engine engine;
  private boolean closed;

  @Inject
  Neboa(
      Configuration configuration, Progress progress, Families families, Supplier<Engine> opener) {
    this.configuration = configuration;
    this.progress = progress;
    this.families = families;
    this.opener = opener;
  }

  /** Configured by the process's environment. */
  public static Neboa open() {
    return open(Configuration.fromEnvironment(System.getenv()));
  }

  /** Sends notes to the JDK's logger. */
  public static Neboa open(Configuration configuration) {
    return open(new NeboaModule(configuration));
  }

  public static Neboa open(Configuration configuration, Progress progress) {
    return open(new NeboaModule(configuration, progress));
  }

  private static Neboa open(NeboaModule module) {
    return Guice.createInjector(module).getInstance(Neboa.class);
  }

  public Configuration configuration() {
    return configuration;
  }

  public List<Family> families() {
    return families.all();
  }

  public Family family(String name) {
    return families.named(name);
  }

  /** The engine that models run on. The first call opens the backend. */
  public synchronized Engine engine() {
    if (closed) {
      throw new IllegalStateException("this Neboa is closed");
    }
    if (engine == null) {
      engine = opener.get();
    }
    return engine;
  }

  /**
   * Reads CSV, Parquet, a workbook, JSON lines, an array or a folder of parts, and infers its
   * column types. Rows that are too many for the heap are kept in a temporary file.
   */
  public Table read(Path file) {
    return read(file, TableFormat.DETECTED);
  }

  public Table read(Path file, TableFormat format) {
    return new SpillingReader(format, Optional.empty(), progress::note).read(file).table();
  }

  /** Reads a stream to its end; messages call it {@code name}. */
  public Table read(InputStream in, String name, TableFormat format) {
    return new SpillingReader(format, Optional.empty(), progress::note).read(in, name).table();
  }

  /** A benchmark's {@code train}, {@code valid} or {@code test} rows, downloaded if need be. */
  public Table dataset(String name, String split) {
    Catalogue catalogue = Catalogue.standard(configuration.data(), configuration.cache(), progress);
    return read(catalogue.fetch(name, split));
  }

  /** Fits the default family, with its default settings. */
  public FittedModel fit(Table rows) {
    return fit(FitOptions.of(Settings.defaults()), rows);
  }

  /**
   * Fits the family that the options imply, or else the one that suits the rows and the settings. A
   * fit that goes on {@link FitOptions#from} a model keeps its family.
   */
  public FittedModel fit(FitOptions options, Table rows) {
    return fitted(options, fitter -> fitter.fit(Optional.empty(), configuration.settings(), rows));
  }

  /** Fits with the default settings. */
  public FittedModel fit(String family, Table rows) {
    return fit(family, Settings.defaults(), rows);
  }

  /** Fits, holding out some rows if the family needs them to know when to stop. */
  public FittedModel fit(String family, Settings settings, Table rows) {
    return fit(family, FitOptions.of(settings), rows);
  }

  public FittedModel fit(String family, FitOptions options, Table rows) {
    return fitted(
        options, fitter -> fitter.fit(Optional.of(family), configuration.settings(), rows));
  }

  /**
   * Fits a mixture's members again, each with its own settings, and then their weights. The weights
   * are fitted on the options' validation rows, or else on a tenth of the rows that no member sees.
   */
  public FittedModel fitMixture(Ranking.Mixture mixture, FitOptions options, Table rows) {
    List<Candidate> members =
        Lists.transform(
            mixture.members(), own -> new Candidate(family(own.family()), own.settings()));
    return fitted(options, fitter -> fitter.fitMixture(List.copyOf(members), rows));
  }

  /** Fits to rows of numbers, as {@link Table#of(double[][])} reads them. */
  public FittedModel fit(String family, double[][] rows) {
    return fit(family, Table.of(rows));
  }

  /**
   * Prepares a comparison of the families that suit these rows; {@link Comparison#run} starts it.
   */
  public Comparison compare(Table rows) {
    return new Comparison(this, rows);
  }

  /**
   * Judges synthetic rows from any source, beside real rows that their generator has not seen.
   * Columns match by name, and labels by their text.
   */
  public Quality quality(Table train, Table heldOut, Table synthetic) {
    return new Quality(train, heldOut, synthetic, configuration.seed(), progress);
  }

  /** Loads a saved model, or a network from a BIF, XMLBIF or UAI file. */
  public FittedModel load(Path file) {
    Optional<Network> network =
        ModelFiles.mayBeModel(file) ? Optional.empty() : NetworkFiles.read(file);
    if (network.isPresent()) {
      return model(network.get());
    }
    SavedModel saved = ModelFiles.read(file);
    try {
      Model model = model(saved.snapshot());
      Baseline baseline = Baseline.restore(saved.heldOut(), model);
      return new FittedModel(
          model, saved.provenance(), baseline, LearningCurve.restore(saved.heldOut()), this);
    } catch (InputException fault) {
      throw fault.at(file);
    }
  }

  /** Builds a model from given parameters, or moves one here from another backend. */
  public FittedModel restore(Snapshot snapshot) {
    return new FittedModel(
        model(snapshot), Optional.empty(), Baseline.NONE, Optional.empty(), this);
  }

  /** A network as a model, which scores, samples and fills rows. */
  public FittedModel model(Network network) {
    return restore(Operations.snapshot(network));
  }

  /** Answers a question about a network. Its random methods use the configuration's seed. */
  public Answer infer(Network network, Query query) {
    return Operations.infer(
        network, query, configuration.seed(), configuration.threads(), this::engine, progress);
  }

  /**
   * Writes a network in the format that the name ends in: {@code .bif}, {@code .xml}, {@code .uai}
   * or {@code .dot}.
   */
  public void write(Network network, Path file) {
    NetworkFiles.write(network, file);
  }

  /** Draws a model's arcs in Graphviz's DOT, with their strengths if it has them. */
  public void writeGraph(Directed model, Path file) {
    NetworkFiles.writeGraph(model, file);
  }

  /**
   * Writes rows in the format that the name ends in: {@code .parquet}, {@code .xlsx}, {@code
   * .jsonl} or {@code .json}, and otherwise CSV.
   */
  public void write(Table rows, Path file) {
    TableWriter.write(rows, file);
  }

  /** Frees the backend's memory. Models can still be saved, but no longer run. */
  @Override
  public synchronized void close() {
    closed = true;
    if (engine != null) {
      engine.close();
    }
  }

  Progress progress() {
    return progress;
  }

  TableReader reader(TableFormat format) {
    return new TableReader(format, progress::note);
  }

  Remedies remedies() {
    return new Remedies(families, configuration.checksNaN());
  }

  private FittedModel fitted(FitOptions options, Function<Fitter, Fitter.Fit> work) {
    long seed = configuration.seed();
    Fitter fitter =
        new Fitter(
            options.request(), families, this::engine, progress, seed, configuration.precision());
    Fitter.Fit fit = remedies().around(() -> work.apply(fitter));
    return new FittedModel(
        fit.model(), Optional.of(fit.provenance()), fit.baseline(), fit.curve(), this);
  }

  private Model model(Snapshot snapshot) {
    return Operations.restore(snapshot, part -> family(part.family()).restore(part));
  }
}
