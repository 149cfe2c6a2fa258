package org.neboa.domain.internal.families.convnade;

import static org.neboa.domain.TrainingSettings.BATCH;
import static org.neboa.domain.TrainingSettings.EPOCHS;
import static org.neboa.domain.TrainingSettings.LEARNING_RATE;
import static org.neboa.domain.TrainingSettings.WARM_UP;
import static org.neboa.domain.TrainingSettings.WEIGHT_DECAY;

import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.neboa.api.Column;
import org.neboa.api.Model;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.domain.AutoregressiveFamily;
import org.neboa.domain.Objective;
import org.neboa.domain.Parameter;
import org.neboa.domain.Split;
import org.neboa.domain.TrainingSettings;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveLoss;
import org.neboa.domain.internal.frameworks.autoregressive.AutoregressiveModel;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.nn.Dropout;

/** The family {@code conv-nade}: its settings. The equations are in {@link ConvConditionals}. */
public final class ConvNade extends AutoregressiveFamily {
  private static final Setting<Integer> WIDTH =
      Setting.integer(
          "width", 1, 1_000_000, "pixels in a line; by default a square's side, or else one line");
  private static final Setting<Integer> CHANNELS =
      Setting.integer("channels", 1, 1024, "features at each pixel").byDefault(32);
  private static final Setting<Integer> LAYERS =
      Setting.integer("layers", 0, 64, "gated residual blocks").byDefault(4);
  private static final Setting<Integer> RADIUS =
      Setting.integer("radius", 1, 15, "how many pixels away the first convolution reads")
          .byDefault(3);
  private static final Setting<Boolean> RUNNING_SUM =
      Setting.flag("running-sum", "add NADE's sum over all earlier pixels to the features")
          .byDefault(true);

  private static final Setting<Integer> LEVELS =
      Setting.integer(
          "levels",
          2,
          65_536,
          "grey levels, counted from 0; auto reaches the brightest training pixel");
  private static final Setting<Integer> COMPONENTS =
      Setting.integer("components", 1, 100, "rounded logistics that are mixed for a grey pixel")
          .byDefault(5);

  /** By default, a fit sees about this many rows. */
  private static final double ROWS_SEEN = 150_000;

  @Override
  public String name() {
    return "conv-nade";
  }

  @Override
  public String summary() {
    return "Convolutional NADE: binary or grey images and other grids, exact log-density";
  }

  @Override
  public Optional<String> unsuitedTo(Table rows) {
    return Optional.of("it is slow, and for images; name it to include it");
  }

  @Override
  protected List<Setting<?>> ownSettings() {
    return List.of(WIDTH, CHANNELS, LAYERS, RADIUS, RUNNING_SUM, Dropout.RATE, LEVELS, COMPONENTS);
  }

  /** Bits, or else whole numbers in every column. */
  @Override
  public Table reads(Table rows, Settings settings) {
    List<Column> columns = rows.schema().columns();
    boolean areGrey =
        columns.stream().allMatch(Column::isNumeric)
            && columns.stream().anyMatch(own -> own.type() == Column.Type.INTEGER);
    return areGrey
        ? rows.alignedTo(
            rows.schema()
                .map(own -> new Column(own.name(), Column.Type.INTEGER, List.of(), own.notation())))
        : super.reads(rows, settings);
  }

  @Override
  protected Settings chooseSettings(Settings settings, Table train) {
    DoubleSummaryStatistics cells =
        IntStream.range(0, train.width())
            .mapToObj(train::known)
            .flatMapToDouble(own -> own)
            .summaryStatistics();
    boolean areBits = train.schema().allAre(Column.Type.BINARY);
    Refuse.when(
        cells.getMin() < 0 || cells.getMax() > 65_535,
        name() + " takes grey levels from 0 to 65535");
    Refuse.when(
        !settings.isAuto(LEVELS)
            && (areBits != (settings.get(LEVELS) == 2) || cells.getMax() >= settings.get(LEVELS)),
        "the setting 'levels' must be 2 for bits, and otherwise above 2 and above the brightest pixel");
    int side = (int) Math.round(Math.sqrt(train.width()));
    return settings
        .suggest(WIDTH, side * side == train.width() ? side : train.width())
        .suggest(LEVELS, areBits ? 2 : Math.max(3, cells.getMax() + 1))
        .suggest(BATCH, 16)
        .suggest(EPOCHS, Math.max(1, Math.min(30, Math.round(ROWS_SEEN / train.rows()))))
        .suggest(LEARNING_RATE, 0.008)
        .suggest(WARM_UP, 0.02)
        .suggest(WEIGHT_DECAY, TrainingSettings.usualDecay(0.05, 2.5, train));
  }

  @Override
  protected List<Parameter> parameters(Settings settings, int columns) {
    int width = settings.get(WIDTH);
    String rule =
        "the setting 'width' must divide the %s columns into whole lines, and %s does not";
    Refuse.when(columns % width != 0, rule.formatted(columns, width));
    return conditionals(settings).parameters(columns);
  }

  @Override
  protected ConvConditionals conditionals(Settings settings) {
    // A model of format 2 is of bits, and lacks the setting.
    int levels = settings.suggest(LEVELS, 2).get(LEVELS);
    return new ConvConditionals(
        settings.get(WIDTH),
        settings.get(CHANNELS),
        settings.get(LAYERS),
        settings.get(RADIUS),
        settings.get(RUNNING_SUM),
        new Dropout(settings.get(Dropout.RATE)),
        levels,
        levels == 2 ? 1 : 3 * settings.get(COMPONENTS));
  }

  @Override
  protected Objective loss(Snapshot snapshot, Split data) {
    ConvConditionals network = conditionals(snapshot.settings());
    return network.levels() == 2
        ? super.loss(snapshot, data)
        : new AutoregressiveLoss(
            name(), new GreyPixels(network), snapshot.schema().inputs().length);
  }

  @Override
  protected Model model(Snapshot snapshot) {
    ConvConditionals network = conditionals(snapshot.settings());
    return network.levels() == 2
        ? super.model(snapshot)
        : new AutoregressiveModel(snapshot, new GreyPixels(network), parameters(snapshot));
  }
}
