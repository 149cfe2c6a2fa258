package org.neboa.domain.internal.families.table;

import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.neural.HiddenLayers;
import org.neboa.domain.internal.frameworks.tabular.columns.NumberVariable;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.nn.Dropout;

/** The network's size and the length of training, from the rows or the seconds allowed. */
record TrainingBudget(Settings settings, int rowsUsed) {
  static final Setting<Integer> LAYERS =
      Setting.integer("layers", 0, 16, "residual blocks").byDefault(2);
  static final Setting<Double> DROPOUT = Dropout.RATE.withoutDefault();
  static final Setting<Double> SECONDS =
      Setting.positive(
          "seconds",
          "about how long to train for on two cores; it sets the epochs and the hidden units");

  /** A model of an update's cost on two cores. A clock would make fits differ between runs. */
  private static final double SECONDS_PER_UPDATE = 0.0015;

  private static final double SECONDS_PER_WEIGHT_AND_ROW = 1.1e-10;

  /** With no seconds given, training takes no longer than this. */
  private static final double USUAL_SECONDS = 120;

  /** The training loop's setting, left to the table's size where other families have it off. */
  static final Setting<Double> AVERAGING = TrainingSettings.AVERAGING.withoutDefault();

  /** A network that would get fewer updates than this is made smaller. */
  private static final int LEAST_UPDATES = 1500;

  private static final int LEAST_HIDDEN = 48;

  /** A weight, a mean and a scale for each of a number's usual eight logistics. */
  private static final int MIXTURE_OUTPUTS = 24;

  static TrainingBudget of(Settings given, List<Variable> variables, int rows) {
    Settings batched =
        given.suggest(TrainingSettings.BATCH, rows < 1000 ? 64 : rows < 6000 ? 128 : 256);
    int batch = Math.min(rows, batched.get(TrainingSettings.BATCH));
    double usual = Math.min(USUAL_SECONDS, Math.max(1 + Math.sqrt(rows) / 19, rows / 4000.0));
    double seconds = given.suggest(SECONDS, usual).get(SECONDS);
    long numbers = variables.stream().filter(NumberVariable.class::isInstance).count();
    long ends =
        variables.stream().mapToInt(v -> v.inputs() + v.tokens()).sum() + MIXTURE_OUTPUTS * numbers;
    double perWeight = SECONDS_PER_WEIGHT_AND_ROW * batch;
    double layers = given.get(LAYERS);
    IntToDoubleFunction affordable =
        units -> seconds / (SECONDS_PER_UPDATE + perWeight * units * (ends + 2 * layers * units));
    int hidden = rows < 2000 ? 64 : rows < 6000 ? 128 : 160;
    while (hidden > LEAST_HIDDEN && affordable.applyAsDouble(hidden) < LEAST_UPDATES) {
      hidden -= 16;
    }
    Settings sized = batched.suggest(HiddenLayers.HIDDEN, hidden);
    double wanted =
        given.isAuto(SECONDS) ? Math.min(5.0 * rows + 100, 70 * Math.sqrt(rows)) : Double.MAX_VALUE;
    double updates =
        Math.max(1, Math.min(wanted, affordable.applyAsDouble(sized.get(HiddenLayers.HIDDEN))));
    long epochs = Math.round(updates / ((rows - 1) / batch + 1));
    Settings settings =
        sized
            .suggest(TrainingSettings.EPOCHS, Math.max(1, Math.min(1_000_000, epochs)))
            .suggest(DROPOUT, rows < 2000 ? 0.25 : rows < 6000 ? 0.1 : 0.05)
            .suggest(TrainingSettings.WEIGHT_DECAY, rows < 6000 ? 0.4 : 0.1)
            .suggest(TrainingSettings.LEARNING_RATE, rows < 2000 ? 0.005 : 0.003)
            // A small table's best epoch comes early, while the rate still shakes the weights.
            .suggest(AVERAGING, rows < 2000 ? 0.2 : 0)
            .suggest(TrainingSettings.SCHEDULE, "cosine")
            .suggest(TrainingSettings.WARM_UP, 0.03);
    // When there is no time for even one epoch, the network sees only some of the rows.
    boolean tooMany = epochs < 1 && given.isAuto(TrainingSettings.EPOCHS);
    return new TrainingBudget(
        TrainingSettings.completeWithoutStopping(settings, rows),
        tooMany ? (int) (updates * batch) : rows);
  }
}
