package org.neboa.internal.spark;

import com.google.common.base.Throwables;
import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.neboa.Configuration;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.TableFormat;
import org.neboa.api.internal.binding.CellException;
import org.neboa.api.internal.binding.ColumnTypes;
import org.neboa.api.internal.families.FitsBySums;
import org.neboa.api.internal.families.FitsBySums.Parts;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.datasets.internal.models.Packing;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.distributed.WeightAveraging;
import org.neboa.domain.internal.evaluation.Candidate;
import org.neboa.domain.internal.evaluation.TrainingRows;
import org.neboa.domain.internal.privacy.PrivateFamily;
import org.neboa.internal.config.Families;
import org.neboa.internal.fitting.DefaultFamily;

/**
 * Fits a family, or else the default, to a DataFrame: on the driver if it is small, which by
 * default means unless its table {@link Table#isLarge}, and otherwise across the executors, from a
 * sample that the driver takes. Training by gradient averages the weights of the {@code trainers}.
 */
@SuppressWarnings("serial") // Its lambdas for Spark call methods that are not public.
public record DataFrameFit(
    Optional<String> family,
    Settings settings,
    TableFormat format,
    long seed,
    OptionalLong mostOnDriver,
    int trainers) {
  public ModelFile run(Dataset<Row> frame) {
    try (Neboa neboa =
        Neboa.open(Configuration.fromEnvironment(System.getenv()).with("seed", seed))) {
      if (!neboa.configuration().settings().with(settings.asMap()).isAuto(PrivateFamily.EPSILON)) {
        throw new InputException(
            "Spark cannot fit private-net; fit it with 'neboa fit --epsilon', and load that model");
      }
      family.ifPresent(name -> Candidate.validated(neboa.family(name), settings).estimator());
      return new ModelFile(Packing.written(fit(new FrameReader(frame), neboa)::save));
    } catch (Exception failure) {
      // Scala throws SparkException without declaring it. A task's refusal is the user's message.
      for (Throwable cause : Throwables.getCausalChain(failure)) {
        if (cause instanceof NeboaException refusal) {
          throw refusal;
        }
      }
      throw failure;
    }
  }

  private FittedModel fit(FrameReader frame, Neboa neboa) {
    System.Logger log = System.getLogger(Neboa.class.getName());
    Table survey = frame.survey(format, note -> log.log(System.Logger.Level.INFO, note));
    long count = frame.count();
    boolean isLarge = DistributedRows.numbered(count, survey.width()).isLarge();
    boolean small = mostOnDriver.isPresent() ? count <= mostOnDriver.getAsLong() : !isLarge;
    if (small && survey.rows() == count) {
      return onDriver(survey, neboa);
    }
    try (DistributedRows rows = frame.read(survey.schema(), format)) {
      if (small) {
        Table all = rows.select(row -> true);
        FrameReader.requireSameRows(all.rows() == count);
        return onDriver(all, neboa);
      }
      return acrossExecutors(rows, neboa);
    }
  }

  private FittedModel onDriver(Table rows, Neboa neboa) {
    FitOptions options = FitOptions.of(settings);
    return family.isPresent() ? neboa.fit(family.get(), options, rows) : neboa.fit(options, rows);
  }

  private FittedModel acrossExecutors(DistributedRows rows, Neboa neboa) {
    int most = (int) Math.min(Table.SAMPLE_ROWS, mostOnDriver.orElse(Table.SAMPLE_ROWS));
    long[] numbers = DistributedRows.spread(rows.count(), rows.schema().width(), most);
    Table sample = rows.select(row -> Arrays.binarySearch(numbers, row) >= 0);
    FrameReader.requireSameRows(sample.rows() == numbers.length);
    Settings asked = neboa.configuration().settings().with(settings.asMap());
    Families installed = new Families(neboa.families());
    String name = family.orElseGet(() -> DefaultFamily.of(sample, asked, installed).name());
    Family chosen = neboa.family(name);
    Settings validated = Candidate.validated(chosen, asked).settings();
    Table filled = TrainingRows.withoutEmptyColumns(sample, note -> {});
    requireReadable(rows.alignedTo(filled.schema()), name, validated);
    FitOptions options = FitOptions.of(settings);
    if (chosen instanceof FitsBySums additive) {
      Estimator whole =
          (read, context) -> {
            DistributedRows parts = rows.alignedTo(read.schema());
            Parts all = new Parts(read, rows.count(), terms -> sum(parts, name, validated, terms));
            return additive.fitBySums(validated, all, context);
          };
      Table declared = withAllStates(sample, chosen.reads(filled, validated).schema(), rows, name);
      return neboa.fit(name, options.forSampleOf(rows.count(), whole), declared);
    }
    if (chosen.takesStart() && chosen.settings().contains(TrainingSettings.HOLDOUT)) {
      WeightAveraging plan = new WeightAveraging(chosen, validated, rows.count(), trainers);
      Estimator whole =
          (read, context) -> {
            Table held = context.validation().orElseThrow();
            return plan.fit(
                read, new Shards(plan, rows.alignedTo(read.schema()), held, neboa), context);
          };
      FitOptions validating = options.withValidation(Shards.heldOut(plan, rows, seed));
      return neboa.fit(name, validating.forSampleOf(rows.count(), whole), sample);
    }
    throw new InputException(
        "%s is fitted on the driver alone, and the DataFrame has %s rows; fit a sample of it, or raise maxDriverRows"
            .formatted(name, rows.count()));
  }

  /** Finds a cell that the family refuses before any training, while its row's number is known. */
  private static void requireReadable(DistributedRows rows, String name, Settings settings) {
    Map<String, String> texts = new LinkedHashMap<>(settings.asMap());
    DistributedRows.Work<Integer> read =
        (part, first) -> {
          Family family = ModelFile.neboa().family(name);
          if (!family.withAnyBlanks().contains(BlanksException.Task.FIT)) {
            BlanksException.refuseAny(
                part, BlanksException.Task.FIT, name + " is fitted on complete rows");
          }
          try {
            return family.reads(part, Settings.of(texts)).rows();
          } catch (CellException fault) {
            throw fault;
          } catch (InputException ofAColumn) {
            // One block cannot tell whether a whole column is at fault. The fit will.
            return 0;
          }
        };
    rows.map(read).count();
  }

  private static Named<Array> sum(
      DistributedRows parts, String family, Settings settings, Named<Array> question) {
    Map<String, String> texts = new LinkedHashMap<>(settings.asMap());
    Map<String, byte[]> packed = Packing.pack(question);
    return parts.sum(
        (part, first) -> {
          Neboa neboa = ModelFile.neboa();
          return ((FitsBySums) neboa.family(family))
              .sums(Settings.of(texts), Packing.arrays(packed), part, neboa.engine());
        });
  }

  /** A family that takes whole numbers as labels must know those that the sample lacks. */
  private static Table withAllStates(
      Table sample, Schema read, DistributedRows rows, String family) {
    List<String> labelled =
        read.columns().stream().filter(own -> !own.isNumeric()).map(Column::name).toList();
    List<Column> columns = new ArrayList<>(sample.schema().columns());
    IntStream numeric = IntStream.range(0, columns.size()).filter(i -> columns.get(i).isNumeric());
    int[] recoded = numeric.filter(i -> labelled.contains(columns.get(i).name())).toArray();
    if (recoded.length == 0) {
      return sample;
    }
    DistributedRows.Work<double[][]> shown =
        (part, first) ->
            Arrays.stream(recoded).mapToObj(i -> distinct(part.known(i))).toArray(double[][]::new);
    double[][] values = rows.map(shown).reduce(DataFrameFit::union);
    for (int i = 0; i < recoded.length; i++) {
      double[] own = values[i];
      Table all =
          Table.computed(Schema.of(columns.get(recoded[i])), own.length, (row, only) -> own[row]);
      columns.set(recoded[i], ColumnTypes.asStates(all, family).schema().columns().get(0));
    }
    return sample.alignedTo(sample.schema().withColumns(columns));
  }

  private static double[][] union(double[][] some, double[][] more) {
    double[][] all = new double[some.length][];
    Arrays.setAll(all, i -> distinct(Arrays.stream(Doubles.concat(some[i], more[i]))));
    return all;
  }

  /** One more than the most labels is enough to refuse the column. */
  private static double[] distinct(DoubleStream values) {
    return values.distinct().limit(Column.MAX_LABELS + 1).toArray();
  }
}
