package org.neboa.domain.internal.families.table;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.neboa.api.FitContext;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.conditioning.WeightedValues;
import org.neboa.domain.internal.frameworks.forests.ForestChain;
import org.neboa.domain.internal.frameworks.forests.Lesson;
import org.neboa.domain.internal.frameworks.tabular.EncodedTable;
import org.neboa.domain.internal.frameworks.tabular.Predictor;
import org.neboa.domain.internal.frameworks.tabular.RowBatches;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.frameworks.tabular.TableSampler;
import org.neboa.domain.internal.math.Lazy;
import org.neboa.domain.internal.math.Vectors;

/** All the trees of a {@code table}, which are grown once its network is trained. */
record TableTrees(Blend blend, Map<Integer, Lazy<PredictionTrees>> predictions) {
  private static final String PREDICTION = "prediction_";

  /** The trees' shares in predictions are chosen on at most so many rows, and at least. */
  private static final int MOST_TRIED = RowBatches.SIZE;

  private static final int LEAST_TRIED = 10;

  /** Trees that would have less of a prediction are not kept. */
  private static final double LEAST_SHARE = 0.1;

  static Named<Array> fit(
      TableModel plain, EncodedTable data, Settings settings, FitContext context) {
    Lesson lesson = Lesson.of(data.codec(), data.split());
    ForestChain forests = ForestChain.fit(lesson, settings, context);
    CellPredictor cells = plain.cells(TableSampler.DRAWS, context.engine());
    List<Optional<PredictionTrees>> each =
        ForestChain.grow(
            data.codec().schema.width(),
            "Boosting",
            context,
            (i, own) -> fit(lesson, i, cells, own));
    Map<String, Array> arrays = new LinkedHashMap<>();
    each.stream()
        .flatMap(Optional::stream)
        .forEach(own -> arrays.put(PREDICTION + own.column().column(), Packed.of(own::write)));
    return Blend.fit(plain.network, forests, lesson.validationRows(), context.engine())
        .with(Named.copyOf(arrays));
  }

  /** An earlier release's model has none, nor has one whose fit was stopped. */
  static Optional<TableTrees> restore(Predictor network, TableCodec codec, Snapshot snapshot) {
    if (!ForestChain.isIn(snapshot)) {
      return Optional.empty();
    }
    Blend blend = Blend.restore(network, codec, snapshot);
    Map<Integer, Lazy<PredictionTrees>> predictions = new HashMap<>();
    for (int i : Vectors.where(codec.schema.width(), i -> snapshot.arrays().has(PREDICTION + i))) {
      predictions.put(
          i,
          Packed.later(
              snapshot,
              PREDICTION + i,
              in -> PredictionTrees.read(blend.forests().sources(), codec.columns.get(i), in)));
    }
    return Optional.of(new TableTrees(blend, predictions));
  }

  private static Optional<PredictionTrees> fit(
      Lesson lesson, int index, CellPredictor cells, Randomness randomness) {
    TableCodec codec = lesson.sources().codec;
    double[][] known =
        Arrays.stream(lesson.validationRows())
            .filter(row -> !Double.isNaN(row[index]))
            .limit(MOST_TRIED)
            .toArray(double[][]::new);
    double[][] hidden = RowBatches.copies(known);
    Arrays.stream(hidden).forEach(row -> row[index] = Double.NaN);
    int[] free = Vectors.where(known.length, r -> cells.isFree(index, hidden[r]));
    if (codec.isInput(index) || free.length < Math.max(LEAST_TRIED, known.length / 10)) {
      return Optional.empty();
    }
    List<WeightedValues> network = cells.byNetwork(cells.observing(hidden), hidden, free, index, 0);
    double[][] tried = RowBatches.select(known, free);
    return Optional.of(
            PredictionTrees.fit(lesson, codec.columns.get(index), tried, network, randomness))
        .filter(own -> own.share() >= LEAST_SHARE);
  }
}
