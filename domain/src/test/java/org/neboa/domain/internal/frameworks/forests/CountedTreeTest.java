package org.neboa.domain.internal.frameworks.forests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Table;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Offset;
import org.neboa.domain.internal.frameworks.tabular.columns.Partition;
import org.neboa.domain.internal.frameworks.tabular.columns.Support;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.trees.Bins;
import org.neboa.domain.internal.trees.Holders;
import org.neboa.domain.internal.trees.Targets;
import org.neboa.domain.internal.trees.Tree;
import org.neboa.domain.internal.trees.TreeLearner;
import org.neboa.domain.testing.NumberTables;

class CountedTreeTest {
  private static final int ROWS = 600;

  /** Leaves are looked up by an index unless the outcomes are very many, and the root by search. */
  @ParameterizedTest
  @CsvSource({"0, 0, false", "0.35, 0, false", "0.35, 100000, false", "0.35, 0, true"})
  void sharesAreThoseOfCountingTheRows(double width, int spareOutcomes, boolean ofRoot) {
    Random random = new Random(2);
    double[] x = random.doubles(ROWS).toArray();
    double[] y = Vectors.of(ROWS, r -> Math.rint(1000 * x[r] + 200 * random.nextGaussian()));
    Partition bins = binsOf(y);
    int[] outcomes = bins.binsOf(y);
    byte[][] features = {Bins.feature(x)};
    int[] all = Vectors.range(ROWS);
    Tree tree =
        new TreeLearner(features, new TreeLearner.Limits(8, 8, 0, 1), Holders.ANY)
            .grow(Targets.of(y), all, new int[] {0}, Randomness.of(0));
    int[] leaves = tree.leaves(features, ROWS);
    int count = bins.count() + spareOutcomes;
    CountedTree counted = CountedTree.of(tree, count, leaves, outcomes, all);
    counted.countInnerNodes();
    Blocks blocks = new Blocks(bins, count, width, 0.3);
    int[] nodes = ofRoot ? new int[ROWS] : leaves;
    int[] asked = Vectors.ints(ROWS, r -> r % 2 == 0 ? outcomes[r] : random.nextInt(bins.count()));

    double[] together = new double[ROWS];
    counted.addShares(nodes, !ofRoot, asked, blocks, 1, together);

    assertThat(tree.nodes()).isGreaterThan(30);
    for (int r : all) {
      int[] fellows = Vectors.where(ROWS, other -> nodes[other] == nodes[r]);
      long inBlock =
          Arrays.stream(fellows)
              .filter(other -> blocks.from[outcomes[other]] == blocks.from[asked[r]])
              .count();
      double expected = blocks.shares[asked[r]] * (double) inBlock / fellows.length;
      double[] ofAll = new double[count];
      counted.addShares(nodes[r], blocks, 1, ofAll);
      assertThat(together[r]).isCloseTo(expected, within(1e-12));
      assertThat(ofAll[asked[r]]).isCloseTo(expected, within(1e-12));
    }
  }

  private static Partition binsOf(double[] values) {
    Table rows = NumberTables.column(values);
    return ColumnCodec.of(
            rows.schema().columns().get(0),
            rows,
            rows,
            0,
            Offset.NONE,
            false,
            new Support(true, 1, Map.of()))
        .variables()
        .get(0)
        .partition(ROWS);
  }
}
