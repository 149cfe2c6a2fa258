package org.neboa.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.neboa.api.tensor.DType.FLOAT32;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.BlanksException;
import org.neboa.api.Estimator;
import org.neboa.api.Family;
import org.neboa.api.Imputer;
import org.neboa.api.Interval;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.Scores;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.Snapshot;
import org.neboa.api.Table;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Tensor;
import org.neboa.api.testing.Numbers;
import org.neboa.api.testing.ReferenceBackend;
import org.neboa.domain.internal.frameworks.neural.RecomputingSweep;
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
    // It starts to peek once it is trained, since a fit would refuse it.
    Family peeking =
        new LinearFamily() {
          private int uses;

          @Override
          protected Conditionals conditionals(Settings settings) {
            return uses++ % 2 == 0
                ? super.conditionals(settings)
                : (p, v) -> v.times(p.get("w")).cumsum(1, false).plus(p.get("b"));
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
            "sample frequencies match the density",
            "float32 agrees with float64",
            "blanks are summed out and filled",
            "given an input, it sums to 1 and samples as it scores");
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
  void aFalseDeclarationOfBlanksIsCaught() {
    assertThat(failures(new Inexact(Kind.EXACT, 0, 0, true)))
        .containsExactly("it takes the blanks that it declares");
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

  @Test
  void cancellationInFloat32IsCaught() {
    Family cancelling =
        new LinearFamily() {
          @Override
          protected Conditionals conditionals(Settings settings) {
            Conditionals sound = super.conditionals(settings);
            return (p, v) -> {
              Tensor logits = sound.logits(p, v);
              return logits.type() == FLOAT32 ? logits.plus(1e6).plus(-1e6) : logits;
            };
          }
        };

    assertThat(failures(cancelling)).containsExactly("float32 agrees with float64");
  }

  /** The scores are the true ones plus a shift, and a tilt times the first bit. */
  @ParameterizedTest
  @CsvSource({
    "LOWER_BOUND, -0.2, 0, false, false",
    "LOWER_BOUND, 0.2, 0, true, true",
    "LOWER_BOUND, -0.5, 0.7, false, true",
    "LOWER_BOUND, -5, 0, true, false",
    "UPPER_BOUND, 0.2, 0, false, false",
    "UPPER_BOUND, -0.2, 0, true, true",
    "ESTIMATE, 0.05, 0, false, false",
    "ESTIMATE, 0.2, 0, true, false",
    "APPROXIMATE, 0.2, 0.1, false, false",
    "APPROXIMATE, 1, 0, true, false",
    "APPROXIMATE, -1.5, 2.4, false, true"
  })
  void aScoreIsHeldToWhatItsKindClaims(
      Kind kind, double shift, double tilt, boolean sumFails, boolean frequenciesFail) {
    List<String> failures = failures(new Inexact(kind, shift, tilt));

    assertThat(failures.contains("probabilities sum to 1")).isEqualTo(sumFails);
    assertThat(failures.contains("sample frequencies match the density"))
        .isEqualTo(frequenciesFail);
  }

  @ParameterizedTest
  @CsvSource({
    "APPROXIMATE, 0.2, false",
    "APPROXIMATE, 1, true",
    "LOWER_BOUND, -0.2, false",
    "LOWER_BOUND, 0.2, true"
  })
  void aScoreWithBlanksIsHeldToWhatItsKindClaims(Kind kind, double shift, boolean fails) {
    assertThat(
            failures(new Inexact(kind, shift, Double.NaN))
                .contains("blanks are summed out and filled"))
        .isEqualTo(fails);
  }

  /**
   * A sound family whose scores are then changed. With a tilt of NaN, only those of rows with
   * blanks are.
   */
  private record Inexact(Kind kind, double shift, double tilt, boolean claimsAnyBlanks)
      implements Family {
    Inexact(Kind kind, double shift, double tilt) {
      this(kind, shift, tilt, false);
    }

    @Override
    public String name() {
      return "linear";
    }

    @Override
    public String summary() {
      return "Inexact";
    }

    @Override
    public List<Setting<?>> settings() {
      return new LinearFamily().settings();
    }

    @Override
    public Set<BlanksException.Task> withAnyBlanks() {
      return Set.of(BlanksException.Task.SCORE);
    }

    @Override
    public Estimator estimator(Settings settings) {
      return (train, context) ->
          restore(
              new LinearFamily()
                  .estimator(settings.with("order", "natural"))
                  .fit(train, context)
                  .snapshot());
    }

    @Override
    public Model restore(Snapshot snapshot) {
      Model sound = new LinearFamily().restore(snapshot);
      InvocationHandler changed =
          (proxy, method, arguments) ->
              method.getName().equals("score")
                  ? score(sound, (Table) arguments[0], (Engine) arguments[1])
                  : claimsAnyBlanks && method.getName().equals("canScore")
                      ? true
                      : method.invoke(sound, arguments);
      return (Model)
          Proxy.newProxyInstance(
              getClass().getClassLoader(), new Class<?>[] {Imputer.class}, changed);
    }

    private Scores score(Model sound, Table rows, Engine engine) {
      Scores exact = sound.score(rows, engine);
      if (Double.isNaN(tilt) && !rows.hasBlanks()) {
        return exact;
      }
      double[] scores = exact.logDensities();
      Arrays.setAll(
          scores, row -> scores[row] + shift + (Double.isNaN(tilt) ? 0 : tilt * rows.get(row, 0)));
      return new Scores(scores, row -> kind, new Interval(-0.1, 0.1));
    }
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
