package org.neboa.domain.internal.frameworks.forests;

import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.neboa.api.Setting;
import org.neboa.api.Settings;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.frameworks.tabular.columns.ColumnCodec;
import org.neboa.domain.internal.frameworks.tabular.columns.Mixture;
import org.neboa.domain.internal.frameworks.tabular.columns.Partition;
import org.neboa.domain.internal.frameworks.tabular.columns.Uniform;
import org.neboa.domain.internal.frameworks.tabular.columns.Variable;
import org.neboa.domain.internal.frameworks.tabular.rules.Equation;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.trees.Bins;
import org.neboa.domain.internal.trees.BoostedTrees;
import org.neboa.domain.internal.trees.Targets;
import org.neboa.domain.internal.trees.Tree;
import org.neboa.domain.internal.trees.TreeLearner;

/**
 * One variable's distribution, given some sources. Its outcomes are its bins, and then the
 * equations that its column may obey. The trees read the {@link Features}, the values of the
 * column's formulas, and a boosted mean of the variable. That mean is learned on two halves of the
 * rows, so that each row can be given the one that has not seen it.
 */
public record VariableForest(
    Target target, Features features, List<BoostedTrees> halves, Forest forest) {
  /** A bin with this much of the marginal is a class for the trees, and not only a number. */
  private static final double HEAVY = 0.02;

  /** The share of the rows that choose each tree's splits, and the most. All are then counted. */
  private static final double BAGGED = 0.8;

  private static final double MOST_BAGGED = 12_000;

  /** The boosted mean's feature has this many bins to a unit. */
  private static final double BINS_TO_A_UNIT = 44;

  private static final TreeLearner.Limits MEAN_LIMITS = new TreeLearner.Limits(4, 10, 2, 1);
  private static final BoostedTrees.Schedule MEAN_SCHEDULE =
      new BoostedTrees.Schedule(false, 40, 0.25, 10);

  /** How many trees, and the least rows in a leaf. */
  public record Size(int trees, int leafRows) {
    private static final Setting<Integer> TREES =
        Setting.integer(
            "trees", 1, 1000, "trees for each column; auto is 12 to 32, by the table's size");
    private static final Setting<Integer> LEAF_ROWS =
        Setting.integer(
                "leaf-rows", Lesson.LEAST_SUBJECTS, 1_000_000, "the fewest rows in a tree's leaf")
            .byDefault(8);
    public static final List<Setting<?>> SETTINGS = List.of(TREES, LEAF_ROWS);

    /** More trees are always a little better, and a small table can afford them. */
    static Size of(Settings settings, double cells) {
      int trees = (int) Math.max(12, Math.min(32, 2_400_000 / cells));
      return new Size(settings.suggest(TREES, trees).get(TREES), settings.get(LEAF_ROWS));
    }
  }

  /** A variable, with its outcomes. */
  record Target(
      Sources sources, int variable, Partition bins, ColumnCodec column, List<Equation> equations) {
    Target(Sources sources, int variable) {
      this(
          sources,
          variable,
          sources.partitions.get(variable),
          sources.columnOf(variable),
          sources.codec.equationsFor(sources.columnOf(variable).column()));
    }

    int outcomes() {
      return bins.count() + equations.size();
    }

    /** Some features, and then those of the column's equations or of its offset. */
    byte[][] withFormulas(Features features, Sources.Cells cells) {
      Stream<byte[]> ofOffset =
          sources
              .of(column.column())
              .skip(column.fields().size())
              .mapToObj(whole -> cells.featureOf(whole, column.offset()::sum));
      Stream<byte[]> ofEquations =
          equations.stream().map(each -> cells.featureOf(variable, each.formula()::of));
      return Streams.concat(Arrays.stream(features.of(cells)), ofOffset, ofEquations)
          .toArray(byte[][]::new);
    }

    /** Each row's first equation that holds, or else its bin. */
    int[] outcomesOf(Sources.Cells cells) {
      int[] outcomes = cells.bins(variable).clone();
      for (int e = equations.size() - 1; e >= 0; e--) {
        for (int r = 0; r < outcomes.length; r++) {
          outcomes[r] = equations.get(e).holds(cells.rows[r]) ? bins.count() + e : outcomes[r];
        }
      }
      return outcomes;
    }
  }

  static VariableForest fit(
      Lesson lesson, int variable, int[] given, Size size, Randomness randomness) {
    Target target = new Target(lesson.sources(), variable);
    Sources.Cells cells = lesson.cells();
    int[] known = lesson.train(variable);
    int[] train = known.length > 0 ? known : lesson.validation(variable);
    int[] outcomes = target.outcomesOf(cells);
    // There is nothing to learn of a column that an equation always gives.
    int[] sources =
        Arrays.stream(known).allMatch(r -> outcomes[r] == outcomes[known[0]]) ? new int[0] : given;
    List<double[]> numbers = numbersFor(target.bins, cells.bins(variable), randomness);
    boolean hasMean = numbers.size() == 1 && sources.length > 1;
    Features features = Features.fit(cells, sources, numbers, train, hasMean);
    byte[][] plain = target.withFormulas(features, cells);
    double[] guesses = features.guesses(cells);
    IntUnaryOperator halfOf = r -> r < lesson.training() ? (int) (lesson.holders().key(r) & 1) : -1;
    List<BoostedTrees> halves = new ArrayList<>();
    for (int half : Vectors.range(hasMean ? 2 : 0)) {
      int[] own = Arrays.stream(train).filter(r -> halfOf.applyAsInt(r) == half).toArray();
      int[] others = Arrays.stream(train).filter(r -> halfOf.applyAsInt(r) != half).toArray();
      TreeLearner learner = new TreeLearner(plain, MEAN_LIMITS, lesson.holders());
      BoostedTrees.Rows rows = new BoostedTrees.Rows(numbers.get(0), guesses, others, own);
      halves.add(
          BoostedTrees.fit(learner, rows, MEAN_SCHEDULE, randomness.branch("mean").branch(half)));
    }
    byte[][] all = withMean(plain, guesses, halves, halfOf);
    TreeLearner learner =
        new TreeLearner(all, new TreeLearner.Limits(64, size.leafRows, 1, 0.6), lesson.holders());
    Targets targets = targets(target, outcomes);
    int[] tried = Vectors.range(sources.length == 0 ? 0 : all.length);
    double bagged = Math.min(BAGGED, MOST_BAGGED / train.length);
    CountedTree[] trees = new CountedTree[sources.length == 0 ? 1 : size.trees];

    for (int t = 0; t < trees.length; t++) {
      double[] u = randomness.branch(t).branch("rows").uniforms(cells.count);
      int[] bag = Arrays.stream(train).filter(r -> u[r] < bagged).toArray();
      Tree tree = learner.grow(targets, bag, tried, randomness.branch(t));
      trees[t] =
          CountedTree.of(tree, target.outcomes(), tree.leaves(all, cells.count), outcomes, train);
    }
    Forest.Leaves leaves = new Forest.Leaves(trees, all, cells.count);
    Forest forest =
        Forest.weighted(
            target.bins, target.outcomes(), trees, leaves, outcomes, lesson.validation(variable));
    return new VariableForest(target, features, halves, forest);
  }

  static VariableForest read(Sources sources, int variable, Packed.Reader in) {
    Target target = new Target(sources, variable);
    Features features = Features.read(sources, in);
    int plain = target.withFormulas(features, sources.start(new double[0][])).length;
    List<BoostedTrees> halves = in.nextList(() -> BoostedTrees.read(in, plain));
    Forest forest =
        Forest.read(in, target.bins, target.outcomes(), plain + Math.min(1, halves.size()));
    return new VariableForest(target, features, halves, forest);
  }

  void write(Packed.Writer out) {
    features.write(out);
    out.add(halves.size());
    halves.forEach(half -> half.write(out));
    forest.write(out);
  }

  Forest.Leaves leaves(Sources.Cells cells) {
    byte[][] all =
        withMean(target.withFormulas(features, cells), features.guesses(cells), halves, r -> -1);
    return new Forest.Leaves(forest.trees, all, cells.count);
  }

  /**
   * Each row's distribution. The masses of the {@code asked} values, if there are any, are found
   * for all the rows at once.
   */
  IntFunction<Variable.Conditional> conditionals(
      Forest.Leaves leaves, double[][] rows, double[] asked) {
    List<double[]> ofEquations =
        Vectors.list(
            target.equations.size(),
            e ->
                forest.probabilities(
                    leaves, Vectors.ints(rows.length, r -> target.bins.count() + e)));
    int[] bins = target.bins.binsOf(asked);
    double[] ofAsked = forest.probabilities(leaves, bins);
    return r ->
        conditional(
            new BinOdds(forest, leaves, r, ofEquations, bins, ofAsked), ofEquations, r, rows[r]);
  }

  /** An equation that gives no value in this row leaves its probability to the others. */
  private Variable.Conditional conditional(
      BinOdds odds, List<double[]> ofEquations, int r, double[] row) {
    double total = odds.total;
    Variable.Conditional p =
        target.sources.codec.variables.get(target.variable).given(target.bins, odds);
    for (int e = 0; e < ofEquations.size(); e++) {
      Optional<Uniform> solutions =
          target.column.solutions(target.equations.get(e).values(row), row);
      if (solutions.isPresent()) {
        total += ofEquations.get(e)[r];
        p = new Mixture(p, solutions.get(), ofEquations.get(e)[r] / total);
      }
    }
    return p;
  }

  /** A number's normal score, or a bit. More labels get two random numbers each. */
  private static List<double[]> numbersFor(Partition bins, int[] binOfRow, Randomness randomness) {
    Stream<IntToDoubleFunction> ofBin =
        bins.isOrdered()
            ? Stream.of(bins::score)
            : bins.count() <= 2
                ? Stream.of(bit -> 4 * bit - 2)
                : Stream.of("first", "second")
                    .map(which -> randomness.branch(which).normals(bins.count()))
                    .map(z -> label -> z[label]);
    return ofBin
        .map(
            each ->
                Arrays.stream(binOfRow)
                    .mapToDouble(bin -> bin < 0 ? 0 : each.applyAsDouble(bin))
                    .toArray())
        .toList();
  }

  /** Labels, equations and heavy bins are classes. The other bins are one class, of numbers. */
  private static Targets targets(Target target, int[] outcomes) {
    Partition bins = target.bins;
    int other = target.outcomes();
    if (!bins.isOrdered()) {
      return new Targets(new double[0], outcomes, other);
    }

    return new Targets(
        Arrays.stream(outcomes)
            .mapToDouble(o -> o < 0 || o >= bins.count() ? Double.NaN : bins.score(o))
            .toArray(),
        Arrays.stream(outcomes)
            .map(o -> o >= bins.count() || (o >= 0 && bins.mass(o) >= HEAVY) ? o : other)
            .toArray(),
        other + 1);
  }

  /** Adds the boosted mean as a feature: for each row by one half or, given -1, by both. */
  private static byte[][] withMean(
      byte[][] plain, double[] guesses, List<BoostedTrees> halves, IntUnaryOperator halfOfRow) {
    if (halves.isEmpty()) {
      return plain;
    }
    double[][] means =
        halves.stream().map(half -> half.scores(plain, guesses)).toArray(double[][]::new);
    byte[] feature = new byte[guesses.length];
    for (int r = 0; r < feature.length; r++) {
      int half = halfOfRow.applyAsInt(r);
      double mean = half < 0 ? (means[0][r] + means[means.length - 1][r]) / 2 : means[half][r];
      feature[r] = (byte) Math.max(0, Math.min(Bins.MOST, 128 + BINS_TO_A_UNIT * mean));
    }
    return ObjectArrays.concat(plain, feature);
  }
}
