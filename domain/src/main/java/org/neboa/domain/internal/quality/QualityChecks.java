package org.neboa.domain.internal.quality;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.hipparchus.stat.StatUtils;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.codecs.ValueCounts;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/** Runs every check, each on as many rows as its cost allows. */
public final class QualityChecks {
  private static final int FEWEST_ROWS = 20;
  private static final int FEW_ROWS = 300;
  private static final int DISTANCE_ROWS = 100_000;
  private static final int NEIGHBOUR_ROWS = 50_000;
  private static final int DETECTOR_ROWS = 10_000;
  private static final int QUERY_ROWS = 2000;
  private static final int PAIRED_COLUMNS = 100;

  /** Past this many columns, the limits on rows shrink in proportion, down to a floor. */
  private static final int USUAL_WIDTH = 20;

  private static final int LOWEST_LIMIT = 500;

  private final MatchedTables tables;
  private final Table strangers;

  /** The held-out rows that count: those of other subjects, unless they are too few. */
  private final Table yardstick;

  private final Randomness randomness;
  private final int width;
  private final Table train;
  private final Table heldOut;
  private final Table synthetic;

  /** How many independent rows each of the real tables is worth, and the sample of the first. */
  private final int trainSubjects;

  private final int heldOutSubjects;
  private final int sampledSubjects;

  private final List<String> cautions = new ArrayList<>();

  /** The checks of one row for each sequence, or else these. */
  private final QualityChecks wholes;

  private final String unit;

  public QualityChecks(MatchedTables tables, long seed) {
    this(tables, seed, "rows");
  }

  private QualityChecks(MatchedTables tables, long seed, String unit) {
    this.tables = tables;
    this.unit = unit;
    randomness = Randomness.of(seed).branch("quality");
    width = tables.train().width();
    strangers = withoutSubjectsOf(tables.train(), tables.heldOut());
    yardstick = strangers.rows() < FEWEST_ROWS ? tables.heldOut() : strangers;
    train = sample(tables.train(), "training");
    heldOut = sample(yardstick, "held-out");
    synthetic = sample(tables.synthetic(), "synthetic");
    sampledSubjects = effectiveRows(train);
    trainSubjects =
        train.fingerprints().subjects().isEmpty() ? tables.train().rows() : sampledSubjects;
    heldOutSubjects =
        heldOut.fingerprints().subjects().isEmpty() ? yardstick.rows() : effectiveRows(heldOut);
    wholes =
        tables.original().isSequential()
            ? new QualityChecks(SequenceSummaries.of(tables), seed, "sequences")
            : this;
  }

  /** Rows in random order, so that the first of them are a smaller sample. */
  private Table sample(Table rows, String role) {
    String few = "the checks need at least %s %s %s, not %s";
    Refuse.when(rows.rows() < FEWEST_ROWS, few.formatted(FEWEST_ROWS, role, unit, rows.rows()));
    int[] shuffled = randomness.branch(role).permutation(rows.rows());
    return rows.selectRows(Arrays.copyOf(shuffled, Math.min(shuffled.length, most(DISTANCE_ROWS))));
  }

  private static Table withoutSubjectsOf(Table other, Table rows) {
    double[] subjects = Vectors.of(other.rows(), other.fingerprints()::knownSubject);
    double[] known = new ValueCounts(Arrays.stream(subjects)).values;
    return RowGroups.where(
        rows, r -> Arrays.binarySearch(known, rows.fingerprints().subject(r)) < 0);
  }

  /** How many independent rows would vary as much, if a subject's rows are alike (Kish 1965). */
  private static int effectiveRows(Table rows) {
    double[] keys = Vectors.of(rows.rows(), rows.fingerprints()::subject);
    ValueCounts subjects = new ValueCounts(Arrays.stream(keys));
    return (int) Math.round(Math.pow(rows.rows(), 2) / StatUtils.sumSq(subjects.counts));
  }

  /** The function gives the chance that a withheld column's stand-in is one given real value. */
  public QualityFindings run(ToDoubleFunction<Unmodelled> chanceOfEach, Progress progress) {
    noteUnchecked("Columns that are not in all three tables were not checked", tables.leftOut());
    Leaks leaks = new Leaks(tables, strangers, trainSubjects);
    noteUnchecked(
        "Identifiers and free text that the synthetic rows lack were not checked for copies",
        tables.withheld().stream().filter(c -> !leaks.isChecked(c)).map(Unmodelled::name).toList());
    int given = tables.heldOut().rows();
    if (strangers.rows() < given) {
      boolean leftOut = strangers.rows() >= FEWEST_ROWS;
      String effect = leftOut ? "and were left out" : "so copies of whole rows may go unnoticed";
      cautions.add(
          "%s of the %s held-out rows are of subjects in the training rows, %s. Split the real rows by subject."
              .formatted(given - strangers.rows(), given, effect));
    }
    Finding copies = wholes.copies();
    Map<String, Set<String>> faults = new HashMap<>();
    List<Finding> invalid = Vectors.list(width, i -> invalid(i, faults));
    List<Finding> columns = Vectors.list(width, this::column);
    List<Finding> pairs = pairs();
    List<Finding> summaries = Vectors.list(wholes == this ? 0 : wholes.width, wholes::column);
    Finding detector = wholes.detector(progress);
    List<Finding> near = wholes.nearness();
    List<Finding> leaked = leaks.all(chanceOfEach);
    List<String> all =
        Stream.concat(cautions.stream(), wholes.cautions.stream()).distinct().toList();
    return new QualityFindings(
        detector,
        columns,
        pairs,
        summaries,
        invalid,
        leaked,
        copies,
        near.get(0),
        near.get(1),
        wholes.tables.synthetic().rows(),
        wholes.unit,
        faults,
        all);
  }

  /** The shares that are nearer, and close. */
  private List<Finding> nearness() {
    NearestRows nearest = new NearestRows(train.head(most(NEIGHBOUR_ROWS)), heldOut);
    if (tables.train().rows() > most(NEIGHBOUR_ROWS)) {
      String note = "Near copies were looked for among only %s of the %s training " + unit + ".";
      cautions.add(note.formatted(most(NEIGHBOUR_ROWS), tables.train().rows()));
    }
    List<NearestRows.Distances> drawn = nearest.of(synthetic.head(QUERY_ROWS));
    List<NearestRows.Distances> real = nearest.ofHeldOut(QUERY_ROWS);
    int inSet = effectiveRows(heldOut.head(nearest.setSize()));
    double limit = 0.5 + ChanceLimits.nearerMargin(inSet, drawn.size());
    Finding nearer = Finding.ofRows(NearestRows.nearer(drawn), NearestRows.nearer(real), limit);
    double realClose = NearestRows.close(real, real);
    int asked = effectiveRows(heldOut.head(real.size()));
    double mostClose = ChanceLimits.shareLimit(realClose, asked, drawn.size(), 1);
    Finding close = Finding.ofRows(NearestRows.close(drawn, real), realClose, mostClose);
    return List.of(nearer, close);
  }

  private void noteUnchecked(String what, List<String> names) {
    if (!names.isEmpty()) {
      cautions.add(
          what + ": " + Messages.listed(names.stream().map(Messages::quoted).toList()) + ".");
    }
  }

  private Finding copies() {
    Copies copies = new Copies(tables.train());
    double usual = copies.shareWithinTraining();
    Refuse.when(
        copies.areAll(tables.heldOut()) && usual < 1,
        "the held-out rows are the training rows; give real rows that the generator has not seen");

    double real = copies.shareOf(yardstick);
    if (real > ChanceLimits.shareLimit(usual, trainSubjects, heldOutSubjects, 1)) {
      cautions.add(
          "%s%% of the held-out rows are training rows too. If the two tables overlap, copying goes unnoticed."
              .formatted(Messages.significant(100 * real)));
    }
    double limit = ChanceLimits.shareLimit(real, heldOutSubjects, tables.synthetic().rows(), 1);
    return Finding.ofRows(copies.shareOf(tables.synthetic()), real, limit);
  }

  private Finding invalid(int column, Map<String, Set<String>> faults) {
    ValidCells valid = new ValidCells(tables.train(), column);
    List<String> drawn = valid.faults(tables.synthetic().column(column));
    faults.put(name(column), new TreeSet<>(drawn));
    int rows = tables.synthetic().rows();
    double real = (double) valid.faults(yardstick.column(column)).size() / yardstick.rows();
    double limit = ChanceLimits.shareLimit(real, heldOutSubjects, independent(rows), width);
    return new Finding(List.of(name(column)), (double) drawn.size() / rows, real, limit);
  }

  private Finding column(int column) {
    Distance drawn = Distance.ofColumn(train, synthetic, column);
    Distance real = Distance.ofColumn(train, heldOut, column);
    return distances(List.of(name(column)), drawn, real, width);
  }

  private List<Finding> pairs() {
    int[] shuffled = randomness.branch("pairs").permutation(width);
    int[] chosen = Arrays.stream(shuffled).limit(PAIRED_COLUMNS).sorted().toArray();
    if (chosen.length < width) {
      cautions.add(
          "Pairs were checked among only %s of the %s columns.".formatted(chosen.length, width));
    }
    List<ColumnBins> bins = Arrays.stream(chosen).mapToObj(i -> new ColumnBins(train, i)).toList();
    Function<Table, List<int[]>> binned =
        rows -> Vectors.list(chosen.length, i -> bins.get(i).of(rows.column(chosen[i])));
    List<List<int[]>> all = Stream.of(train, synthetic, heldOut).map(binned).toList();
    int count = chosen.length * (chosen.length - 1) / 2;
    List<Finding> pairs = new ArrayList<>();
    for (int i = 0; i < chosen.length; i++) {
      for (int j = i + 1; j < chosen.length; j++) {
        List<long[]> counts = new ArrayList<>();
        for (List<int[]> rows : all) {
          counts.add(ColumnBins.pairCounts(bins.get(i), rows.get(i), bins.get(j), rows.get(j)));
        }
        Distance drawn = Distance.totalVariation(counts.get(0), counts.get(1));
        Distance real = Distance.totalVariation(counts.get(0), counts.get(2));
        pairs.add(distances(List.of(name(chosen[i]), name(chosen[j])), drawn, real, count));
      }
    }
    return pairs;
  }

  private Finding distances(List<String> names, Distance drawn, Distance real, int count) {
    int n = train.rows();
    int m = synthetic.rows();
    double widening =
        Math.sqrt((1.0 / sampledSubjects + 1.0 / independent(m)) / (1.0 / n + 1.0 / m));
    double limit = widening * (drawn.bias() + ChanceLimits.distanceMargin(n, m, count));
    return new Finding(names, drawn.value(), real.value(), Math.min(1, limit));
  }

  /** The held-out rows stand for real ones, since copies of a row in two folds mislead trees. */
  private Finding detector(Progress progress) {
    int rows = Ints.min(most(DETECTOR_ROWS), train.rows(), heldOut.rows(), synthetic.rows());
    try (Progress.Task task = progress.begin("detector", 2L * Detector.FOLDS)) {
      ToDoubleFunction<Table> auc =
          other -> Detector.auc(heldOut.head(rows), other.head(rows), randomness, task);
      double real = auc.applyAsDouble(train);
      int subjects = effectiveRows(heldOut.head(rows));
      double margin = ChanceLimits.aucMargin(subjects);
      boolean drifted = real > 0.5 + margin;
      if (drifted) {
        cautions.add(
            "The held-out rows can themselves be told from the training rows, so they are a poor yardstick. Split the real rows at random.");
      }
      if (subjects < FEW_ROWS) {
        String size = subjects < rows ? "about " + subjects + " subjects" : rows + " " + unit;
        cautions.add("With only " + size + " in the smallest table, only large faults show.");
      }
      return Finding.ofRows(
          auc.applyAsDouble(synthetic), real, Math.min(1, (drifted ? real : 0.5) + margin));
    }
  }

  /** What so many synthetic rows are worth. Those of one sequence are alike. */
  private int independent(int rows) {
    return wholes == this
        ? rows
        : Math.max(1, (int) ((long) rows * sampledSubjects / train.rows()));
  }

  private String name(int column) {
    return train.schema().columns().get(column).name();
  }

  private int most(int rows) {
    return Math.max(LOWEST_LIMIT, rows * USUAL_WIDTH / Math.max(width, USUAL_WIDTH));
  }
}
