package org.neboa.domain.internal.conditioning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.neboa.api.BlanksException;
import org.neboa.api.CellDistribution;
import org.neboa.api.FitContext;
import org.neboa.api.Imputer;
import org.neboa.api.Kind;
import org.neboa.api.Scores;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.families.bayesnet.BayesNet;
import org.neboa.domain.testing.BitTables;

/** Models from outside, which declare nothing about blanks, beside the network that they wrap. */
class ConditioningTest {
  private static final Table DATA = BitTables.chain(300, 3, 0.8, 1);
  private static final Table ROW =
      Table.of(DATA.schema(), new double[][] {{1, Double.NaN, Double.NaN}});

  private final Engine engine = ReferenceBackend.engine();
  private final Imputer network =
      (Imputer) new BayesNet().estimator(Settings.defaults()).fit(DATA, new FitContext(engine, 0));

  private record Outsider(Imputer inner, Set<BlanksException.Task> refused) implements Imputer {
    @Override
    public Snapshot snapshot() {
      return inner.snapshot();
    }

    @Override
    public Scores score(Table rows, Engine engine) {
      return inner.score(checked(rows, BlanksException.Task.SCORE), engine);
    }

    @Override
    public Table draw(Table rows, long seed, Engine engine) {
      return inner.draw(checked(rows, BlanksException.Task.FILL), seed, engine);
    }

    @Override
    public Table guess(Table rows, long seed, Engine engine) {
      return inner.guess(checked(rows, BlanksException.Task.FILL), seed, engine);
    }

    private Table checked(Table rows, BlanksException.Task task) {
      if (refused.contains(task)) {
        BlanksException.refuseAny(rows, task, "it takes none");
      }
      return rows;
    }
  }

  @Test
  void oneThatSumsOutBlanksPredictsExactly() {
    CellDistribution last = conditioning().conditionals(ROW, 2, 0).get(0);
    assertThat(last.kind()).isEqualTo(Kind.EXACT);
    assertThat(last.mean()).isCloseTo(byEnumeration(), within(1e-12));
  }

  @Test
  void oneThatOnlyFillsPredictsByDrawing() {
    CellDistribution last = conditioning(BlanksException.Task.SCORE).conditionals(ROW, 2, 0).get(0);
    assertThat(last.kind()).isEqualTo(Kind.APPROXIMATE);
    assertThat(last.mean()).isCloseTo(byEnumeration(), within(0.07));
  }

  @Test
  void oneThatDoesNeitherPredictsOnlyFromTheWholeRow() {
    Conditioning neither = conditioning(BlanksException.Task.values());
    assertThat(neither.canFill(ROW)).isFalse();
    assertThat(neither.canPredict(ROW, 2)).isFalse();
    assertThat(neither.canPredict(DATA, 2)).isTrue();
    assertThat(conditioning(BlanksException.Task.SCORE).canPredict(ROW, 2)).isTrue();
  }

  private Conditioning conditioning(BlanksException.Task... refused) {
    return Conditioning.of(new Outsider(network, Set.of(refused)), engine);
  }

  /** The probability that the last bit is 1, given that the first is. */
  private double byEnumeration() {
    double[] p =
        Arrays.stream(network.score(BitTables.all(DATA.schema()), engine).logDensities())
            .map(Math::exp)
            .toArray();
    return (p[5] + p[7]) / (p[1] + p[3] + p[5] + p[7]);
  }
}
