package org.neboa.domain.internal.distributed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.neboa.api.Estimator;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.larc.Larc;
import org.neboa.domain.testing.BitTables;

class WeightAveragingTest {
  private static final Table ROWS = BitTables.chain(1000, 3, 0.9, 1);

  /** Each trainer sees one value of the first bit, and would alone grow sure of it. */
  private record SplitByFirstBit(FitContext context) implements WeightAveraging.Machines {
    @Override
    public Table extremeRows(Snapshot model) {
      return ROWS.head(0);
    }

    @Override
    public WeightAveraging.Trainers deal(Snapshot start, Rounds rounds) {
      Estimator estimator = new Larc().estimator(rounds.applyTo(start.settings()));
      return new WeightAveraging.Trainers() {
        @Override
        public List<Named<Array>> train(int turn, Named<Array> checkpoint) {
          return Stream.of(0, 1)
              .map(
                  bit ->
                      ROWS.selectRows(
                          IntStream.range(0, ROWS.rows())
                              .filter(row -> ROWS.get(row, 0) == bit)
                              .limit(400)
                              .toArray()))
              .map(
                  shard ->
                      WeightAveraging.trainOneEpoch(
                          estimator, shard, rounds.passes(), checkpoint, context.withStart(start)))
              .toList();
        }

        @Override
        public void close() {}
      };
    }
  }

  @Test
  void theMeanOfTrainersKnowsWhatNoneOfThemSees() {
    Settings settings =
        Settings.of("epochs", 10)
            .with("batch", 100)
            .with("learning-rate", 0.1)
            .validated(new Larc().settings());
    try (Engine engine = ReferenceBackend.engine()) {
      FitContext context =
          new FitContext(engine, 0).withValidation(BitTables.chain(200, 3, 0.9, 2));
      Model model =
          new WeightAveraging(new Larc(), settings, ROWS.rows(), 2)
              .fit(ROWS, new SplitByFirstBit(context), context);
      Table every = BitTables.all(ROWS.schema());
      Scores scores = model.score(every, engine);
      double firstIsOne =
          IntStream.range(0, every.rows())
              .mapToDouble(row -> every.get(row, 0) * Math.exp(scores.logDensity(row)))
              .sum();

      assertThat(model.score(ROWS, engine).evaluation().meanLogDensity())
          .as("above that of fair bits")
          .isGreaterThan(-3 * Math.log(2) + 0.3);
      assertThat(firstIsOne).isCloseTo(0.5, within(0.1));
    }
  }
}
