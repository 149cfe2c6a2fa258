package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.neboa.api.Family;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.frameworks.autoregressive.RecomputingSweep;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.ContractSuite;

/** Each check of the contract suite passes on a sound model and fails on one broken for it. */
class ContractSuiteTest {
  private static final Table DATA = BitTables.chain(60, 4, 0.8, 1);
  private static final Settings SETTINGS =
      Settings.of("epochs", 3).with("batch", 20).with("order", "random");

  @TestFactory
  Stream<DynamicTest> aSoundFamilyPasses() {
    return suite(new LinearFamily(), ReferenceBackend.engine(), UnaryOperator.identity()).checks();
  }

  @Test
  void aConditionalThatSeesItselfIsCaught() {
    Family peeking =
        new LinearFamily() {
          @Override
          Tensor seen(Tensor weighted) {
            return weighted.cumsum(1, false);
          }
        };
    assertThat(failures(peeking))
        .contains("no conditional sees its own or a later input", "probabilities sum to 1");
  }

  @Test
  void aWrongGradientIsCaught() {
    Family detached =
        new LinearFamily() {
          @Override
          Tensor seen(Tensor weighted) {
            return super.seen(weighted).stopGradient();
          }
        };
    assertThat(failures(detached)).containsExactly("gradients match finite differences");
  }

  @Test
  void scoresThatLeakAcrossABatchAreCaught() {
    Family leaking =
        new LinearFamily() {
          @Override
          Tensor seen(Tensor weighted) {
            return super.seen(weighted).plus(super.seen(weighted).sum(0).times(0.01));
          }
        };
    assertThat(failures(leaking)).contains("a score does not depend on its batch");
  }

  @Test
  void aSamplerOfAnotherDistributionIsCaught() {
    Family skewed =
        new LinearFamily() {
          @Override
          protected Conditionals conditionals(Settings settings) {
            Conditionals sound = super.conditionals(settings);
            return new Conditionals() {
              @Override
              public Tensor logits(Named<Tensor> p, Tensor v) {
                return sound.logits(p, v);
              }

              @Override
              public Sweep sweep() {
                return new RecomputingSweep((p, v) -> sound.logits(p, v).plus(0.15));
              }
            };
          }
        };
    assertThat(failures(skewed))
        .containsExactly(
            "sample frequencies match the density", "blanks are summed out and filled");
  }

  @Test
  void aHiddenSourceOfRandomnessIsCaught() {
    Random hidden = new Random(0);
    Family unrepeatable =
        new LinearFamily() {
          @Override
          protected List<Parameter> parameters(Settings settings, int columns) {
            return List.of(
                Parameter.normal("w", hidden.nextDouble(), columns), Parameter.zeros("b", columns));
          }
        };
    assertThat(failures(unrepeatable)).contains("a seed repeats");
  }

  @Test
  void aStoreThatRoundsIsCaught() {
    UnaryOperator<Snapshot> rounding =
        s -> new Snapshot(s.family(), s.settings(), s.schema(), Numbers.in(FLOAT32, s.arrays()));
    assertThat(failures(suite(new LinearFamily(), ReferenceBackend.engine(), rounding)))
        .containsExactly("save and load change nothing");
  }

  @Test
  void aBackendThatDisagreesIsCaught() {
    Engine coarse = new Engine(new ReferenceBackend(), Engine.Kernels.COMPOSED, FLOAT32);
    assertThat(failures(suite(new LinearFamily(), coarse, UnaryOperator.identity())))
        .containsExactly("backends agree");
  }

  private static ContractSuite suite(Family family, Engine second, UnaryOperator<Snapshot> store) {
    return new ContractSuite(
        family, SETTINGS, DATA, List.of(ReferenceBackend.engine(), second), store);
  }

  private static List<String> failures(Family family) {
    return failures(suite(family, ReferenceBackend.engine(), UnaryOperator.identity()));
  }

  private static List<String> failures(ContractSuite suite) {
    return suite
        .checks()
        .filter(
            check ->
                org.assertj.core.api.Assertions.catchThrowable(check.getExecutable()::execute)
                    instanceof AssertionError)
        .map(DynamicTest::getDisplayName)
        .toList();
  }
}
