package org.neboa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.Column;
import org.neboa.api.Explainer;
import org.neboa.api.Family;
import org.neboa.api.FitContext;
import org.neboa.api.Model;
import org.neboa.api.Progress;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.domain.internal.evaluation.Continuation;
import org.neboa.domain.internal.verification.SmallTables;

/** Fits that go on from a model. */
class ContinuationTest {
  private static final Neboa NEBOA = Neboa.open(Configuration.defaults(), Progress.SILENT);

  @AfterAll
  static void close() {
    NEBOA.close();
  }

  /** With next to no learning, the model must come back, whatever the new rows and the seed. */
  @ParameterizedTest
  @CsvSource({
    "nade,bits,order,random",
    "larc,bits,batch,50",
    "made,bits,centred,true",
    "deep-nade,bits,centred,true",
    "nade-k,bits,centred,true",
    "rbm,bits,hidden,4",
    "markov-net,bits,structure,chow-liu",
    "latent-tree,bits,states,3",
    "rnade,reals,order,random",
    "flow,reals,hidden,8",
    "deep-nade,mixed,hidden,16",
    "table,mixed,hidden,16"
  })
  void trainingStartsAtTheOldModel(String name, String columns, String setting, String value) {
    Family family = NEBOA.family(name);
    Settings settings = Settings.of("epochs", 2).with(setting, value);
    Table rows = SmallTables.narrow(family, settings, 1).get(columns);
    Model old = family.estimator(settings).fit(rows, new FitContext(NEBOA.engine(), 1));

    Model next =
        family
            .estimator(old.snapshot().settings().with("learning-rate", 1e-12))
            .fit(rows.head(60), new FitContext(NEBOA.engine(), 2).withStart(old.snapshot()));

    // A table's trees are grown afresh, and its surprises are its network's alone.
    Function<Model, double[]> figures =
        model ->
            name.equals("table")
                ? ((Explainer) model).surprises(rows, NEBOA.engine()).toDoubles()
                : model.score(rows, NEBOA.engine()).logDensities();
    assertThat(figures.apply(next)).containsExactly(figures.apply(old), within(1e-4));
  }

  @ParameterizedTest
  @CsvSource({"gmm,reals", "bernoulli-mixture,bits"})
  void twoIterationsAndThreeMoreAreFive(String name, String columns) {
    Family family = NEBOA.family(name);
    Settings settings = Settings.of("components", 3).with("restarts", 1).with("tolerance", 0);
    Table rows = SmallTables.narrow(family, settings, 1).get(columns);
    FitContext context = new FitContext(NEBOA.engine(), 1);
    Model two = family.estimator(settings.with("epochs", 2)).fit(rows, context);

    Model more =
        family.estimator(settings.with("epochs", 3)).fit(rows, context.withStart(two.snapshot()));

    Model five = family.estimator(settings.with("epochs", 5)).fit(rows, context);
    assertThat(more.snapshot().arrays()).isEqualTo(five.snapshot().arrays());
  }

  @Test
  void theOldRowsKeepTheirShareUnlessTheyAreForgotten() {
    FittedModel old =
        NEBOA.fit("bayes-net", Settings.of("smoothing", 0), labels(List.of("a", "b"), 2700, 300));
    Table more = labels(List.of("a", "b"), 100, 900);
    FitOptions from = FitOptions.of(Settings.defaults()).from(old);

    FittedModel both = NEBOA.fit(from, more);
    FittedModel forgetful = NEBOA.fit(from.remembering(0), more);

    assertThat(Math.exp(both.score(more).logDensity(0))).isCloseTo(2800 / 4000.0, within(0.015));
    assertThat(both.provenance().orElseThrow().trainingRows()).isEqualTo(4000);
    assertThat(Math.exp(forgetful.score(more).logDensity(0))).isCloseTo(0.1, within(1e-12));
  }

  @Test
  void rowsWithANewLabelAreLeftOut() {
    FittedModel old =
        NEBOA.fit("bayes-net", Settings.of("smoothing", 1), labels(List.of("a", "b"), 5, 5));

    FittedModel next =
        NEBOA.fit(
            FitOptions.of(Settings.defaults()).from(old).remembering(0),
            labels(List.of("b", "c"), 8, 30));

    assertThat(next.schema()).isEqualTo(old.schema());
    assertThat(Math.exp(next.score(labels(List.of("a", "b"), 1, 0)).logDensity(0)))
        .isCloseTo(0.1, within(1e-12));
  }

  @Test
  void aFamilyThatWorksOutItsColumnsStartsAfreshWhenItMust() {
    Table rows = labels(List.of("a", "b"), 30, 10);
    FittedModel old = NEBOA.fit("table", Settings.of("epochs", 1), rows);
    Continuation from = new Continuation(old.model(), 40, old::sample);
    Family table = NEBOA.family("table");
    InvocationHandler noStart =
        (self, method, given) ->
            method.getName().equals("takesStart") ? (Object) false : method.invoke(table, given);
    Family weightless =
        (Family)
            Proxy.newProxyInstance(
                Family.class.getClassLoader(), new Class<?>[] {Family.class}, noStart);
    Table blanks = rows.followedBy(Table.blank(rows.schema(), 3));

    assertThat(from.startsAfresh(table, rows, Progress.SILENT)).isFalse();
    assertThat(from.startsAfresh(table, labels(List.of("a", "c"), 9, 2), Progress.SILENT))
        .isFalse();
    assertThat(from.startsAfresh(table, labels(List.of("a", "c"), 9, 3), Progress.SILENT)).isTrue();
    assertThat(from.startsAfresh(table, blanks, Progress.SILENT)).isTrue();
    assertThat(from.startsAfresh(weightless, rows, Progress.SILENT)).isTrue();
  }

  @Test
  void aClassifierGoesOnClassByClass() {
    Table rows = SmallTables.narrow(NEBOA.family("nade"), Settings.defaults(), 1).get("bits");
    FittedModel old =
        NEBOA.fit("nade", FitOptions.of(Settings.of("epochs", 2)).withLabel("x0"), rows);
    Settings still = Settings.of("epochs", 1).with("learning-rate", 1e-12);

    FittedModel next = NEBOA.fit(FitOptions.of(still).from(old).remembering(0), rows);

    String label = rows.schema().names().get(((Classifier) old.model()).labelColumn());
    Function<FittedModel, double[]> first =
        model ->
            model.predict(rows, label).stream().mapToDouble(own -> own.probability(0)).toArray();
    assertThat(first.apply(next)).containsExactly(first.apply(old), within(1e-5));
  }

  @Test
  void whatCannotGoOnIsRefused() {
    Table rows = labels(List.of("a", "b"), 30, 10);
    FittedModel nade = NEBOA.fit("nade", Settings.of("epochs", 1), rows);
    FitOptions from = FitOptions.of(Settings.of("epochs", 1)).from(nade);

    assertThatThrownBy(() -> NEBOA.fit(from, labels(List.of("a", "c"), 0, 10)))
        .hasMessageContaining("fit afresh");
    assertThatThrownBy(() -> NEBOA.fit("made", from, rows))
        .hasMessageContaining("from a nade model");
    assertThatThrownBy(() -> NEBOA.fit(FitOptions.of(Settings.of("hidden", 3)).from(nade), rows))
        .hasMessageContaining("'hidden'");
    Table reals = Table.of(new double[][] {{0.5}, {1.5}, {4}});
    assertThatThrownBy(
            () ->
                NEBOA.fit(FitOptions.of(Settings.defaults()).from(NEBOA.fit("kde", reals)), reals))
        .hasMessageContaining("kde cannot go on");
  }

  private static Table labels(List<String> labels, int first, int second) {
    return Table.of(
        Schema.of(new Column("kind", Column.Type.BINARY, labels)),
        IntStream.range(0, first + second)
            .mapToObj(r -> new double[] {r < first ? 0 : 1})
            .toArray(double[][]::new));
  }
}
