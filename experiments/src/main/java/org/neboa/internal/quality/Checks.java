package org.neboa.internal.quality;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.Unmodelled;
import org.neboa.api.internal.Messages;
import org.neboa.internal.quality.measures.Bins;
import org.neboa.internal.quality.measures.Chance;
import org.neboa.internal.quality.measures.Copies;
import org.neboa.internal.quality.measures.Detector;
import org.neboa.internal.quality.measures.Distance;
import org.neboa.internal.quality.measures.NearestRows;
import org.neboa.internal.quality.measures.ValidCells;
import org.neboa.internal.quality.rows.MatchedRows;
import org.neboa.internal.quality.rows.MatchedTables;
import org.neboa.internal.quality.rows.Sample;

/** Runs every check, each on as many rows as its cost allows. */
public final class Checks {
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
  private final MatchedRows strangers;

  /** The held-out rows that count: those of other subjects, unless they are too few. */
  private final MatchedRows yardstick;

  private final long seed;
  private final Random random;
  private final int width;
  private final Sample train;
  private final Sample heldOut;
  private final Sample synthetic;

  /** How many independent rows each of the real tables is worth, and the sample of the first. */
  private final int trainSubjects;

  private final int heldOutSubjects;
  private final int sampledSubjects;

  private final List<String> cautions = new ArrayList<>();

  private Checks(MatchedTables tables, long seed) {
    this.tables = tables;
    this.seed = seed;
    random = new Random(seed);
    width = tables.train().columns().size();
    train = tables.train().sample(most(DISTANCE_ROWS), random);
    strangers = tables.heldOut().withoutSubjectsOf(tables.train());
    yardstick = strangers.rows() < FEWEST_ROWS ? tables.heldOut() : strangers;
    heldOut = yardstick.sample(most(DISTANCE_ROWS), random);
    synthetic = tables.synthetic().sample(most(DISTANCE_ROWS), random);
    sampledSubjects = train.effectiveRows();
    trainSubjects =
        tables.train().fingerprints().subjects().isEmpty()
            ? tables.train().rows()
            : sampledSubjects;
    heldOutSubjects =
        yardstick.fingerprints().subjects().isEmpty() ? yardstick.rows() : heldOut.effectiveRows();
  }

  public static QualityFindings run(
      Table train, Table heldOut, Table synthetic, long seed, Progress progress) {
    requireRows(train, "training");
    requireRows(heldOut, "held-out");
    requireRows(synthetic, "synthetic");
    requireTrees();
    return new Checks(MatchedTables.of(train, heldOut, synthetic), seed).all(progress);
  }

  private static void requireRows(Table rows, String role) {
    if (rows.rows() < FEWEST_ROWS) {
      throw new InputException(
          "the checks need at least %s %s rows, not %s".formatted(FEWEST_ROWS, role, rows.rows()));
    }
  }

  private static void requireTrees() {
    String trainer = "org/tribuo/regression/rtree/CARTRegressionTrainer.class";
    if (Checks.class.getClassLoader().getResource(trainer) == null) {
      throw new NeboaException(
          "the detector needs Tribuo's trees; add the dependency org.tribuo:tribuo-regression-tree:4.3.2");
    }
  }

  private QualityFindings all(Progress progress) {
    noteUnchecked("Columns that are not in all three tables were not checked", tables.leftOut());
    Leaks leaks = new Leaks(tables, strangers, trainSubjects);
    noteUnchecked(
        "Identifiers and free text that the synthetic rows lack were not checked for copies",
        tables.unmodelled().stream()
            .filter(column -> !leaks.isChecked(column))
            .map(Unmodelled::name)
            .toList());
    if (strangers.rows() < tables.heldOut().rows()) {
      cautions.add(
          "%s of the %s held-out rows are of subjects in the training rows, %s. Split the real rows by subject."
              .formatted(
                  tables.heldOut().rows() - strangers.rows(),
                  tables.heldOut().rows(),
                  yardstick.equals(strangers)
                      ? "and were left out"
                      : "so copies of whole rows may go unnoticed"));
    }
    Finding copies = copies();
    Map<String, Set<String>> faults = new HashMap<>();
    List<Finding> invalid = IntStream.range(0, width).mapToObj(i -> invalid(i, faults)).toList();
    List<Finding> columns = IntStream.range(0, width).mapToObj(this::column).toList();
    List<Finding> pairs = pairs();
    Finding detector = detector(progress);

    NearestRows nearest = new NearestRows(train.head(most(NEIGHBOUR_ROWS)), heldOut);
    if (tables.train().rows() > most(NEIGHBOUR_ROWS)) {
      cautions.add(
          "Near copies were looked for among only %s of the %s training rows."
              .formatted(most(NEIGHBOUR_ROWS), tables.train().rows()));
    }
    List<NearestRows.Reach> drawn = nearest.of(synthetic.head(QUERY_ROWS));
    List<NearestRows.Reach> real = nearest.ofHeldOut(QUERY_ROWS);
    Finding nearer =
        Finding.ofRows(
            NearestRows.nearer(drawn),
            NearestRows.nearer(real),
            0.5
                + Chance.nearerMargin(
                    heldOut.head(nearest.setSize()).effectiveRows(), drawn.size()));
    double realClose = NearestRows.close(real, real);
    Finding close =
        Finding.ofRows(
            NearestRows.close(drawn, real),
            realClose,
            Chance.shareLimit(
                realClose, heldOut.head(real.size()).effectiveRows(), drawn.size(), 1));
    int rows = tables.synthetic().rows();
    return new QualityFindings(
        detector,
        columns,
        pairs,
        invalid,
        leaks.all(),
        copies,
        nearer,
        close,
        rows,
        faults,
        cautions);
  }

  private void noteUnchecked(String what, List<String> names) {
    if (!names.isEmpty()) {
      cautions.add(what + ": " + Verdict.some(names.stream().map(Messages::quoted).toList()) + ".");
    }
  }

  private Finding copies() {
    Copies copies = new Copies(tables.train());
    if (copies.areAll(tables.heldOut()) && copies.shareWithinTraining() < 1) {
      throw new InputException(
          "the held-out rows are the training rows; give real rows that the generator has not seen");
    }

    double real = copies.shareOf(yardstick);
    if (real > Chance.shareLimit(copies.shareWithinTraining(), trainSubjects, heldOutSubjects, 1)) {
      cautions.add(
          "%s of the held-out rows are training rows too. If the two tables overlap, copying goes unnoticed."
              .formatted(Verdict.percent(real)));
    }
    return Finding.ofRows(
        copies.shareOf(tables.synthetic()),
        real,
        Chance.shareLimit(real, heldOutSubjects, tables.synthetic().rows(), 1));
  }

  private Finding invalid(int column, Map<String, Set<String>> faults) {
    ValidCells valid = new ValidCells(tables.train(), column);
    Map<String, Long> drawn = valid.faults(tables.synthetic().cells(column));
    faults.put(name(column), drawn.keySet());
    int rows = tables.synthetic().rows();
    double real = total(valid.faults(yardstick.cells(column))) / yardstick.rows();
    return new Finding(
        List.of(name(column)),
        total(drawn) / rows,
        real,
        Chance.shareLimit(real, heldOutSubjects, rows, width));
  }

  private static double total(Map<String, Long> counts) {
    return counts.values().stream().mapToDouble(Long::doubleValue).sum();
  }

  private Finding column(int column) {
    return distances(
        List.of(name(column)),
        Distance.ofColumn(train, synthetic, column),
        Distance.ofColumn(train, heldOut, column),
        width);
  }

  private List<Finding> pairs() {
    int[] chosen =
        random.ints(0, width).distinct().limit(Math.min(width, PAIRED_COLUMNS)).sorted().toArray();
    if (chosen.length < width) {
      cautions.add(
          "Pairs were checked among only %s of the %s columns.".formatted(chosen.length, width));
    }
    List<Bins> bins =
        Arrays.stream(chosen).mapToObj(i -> new Bins(train.column(i), train.cells(i))).toList();
    List<int[][]> binned = new ArrayList<>();
    for (Sample rows : List.of(train, synthetic, heldOut)) {
      binned.add(
          IntStream.range(0, chosen.length)
              .mapToObj(i -> bins.get(i).of(rows.cells(chosen[i])))
              .toArray(int[][]::new));
    }
    List<Finding> pairs = new ArrayList<>();
    for (int i = 0; i < chosen.length; i++) {
      for (int j = i + 1; j < chosen.length; j++) {
        List<int[]> counts = new ArrayList<>();
        for (int[][] rows : binned) {
          counts.add(Distance.pairCounts(bins.get(i), rows[i], bins.get(j), rows[j]));
        }
        pairs.add(
            distances(
                List.of(name(chosen[i]), name(chosen[j])),
                Distance.totalVariation(counts.get(0), counts.get(1)),
                Distance.totalVariation(counts.get(0), counts.get(2)),
                chosen.length * (chosen.length - 1) / 2));
      }
    }
    return pairs;
  }

  private Finding distances(List<String> names, Distance drawn, Distance real, int count) {
    double widening =
        Math.sqrt(
            (1.0 / sampledSubjects + 1.0 / synthetic.rows())
                / (1.0 / train.rows() + 1.0 / synthetic.rows()));
    double limit =
        widening * (drawn.bias() + Chance.distanceMargin(train.rows(), synthetic.rows(), count));
    return new Finding(names, drawn.value(), real.value(), Math.min(1, limit));
  }

  /**
   * The held-out rows stand for real ones, since copies of a row in two folds mislead the trees.
   */
  private Finding detector(Progress progress) {
    int rows =
        IntStream.of(most(DETECTOR_ROWS), train.rows(), heldOut.rows(), synthetic.rows())
            .min()
            .orElseThrow();
    try (Progress.Task task = progress.begin("detector", 2L * Detector.FOLDS)) {
      ToDoubleFunction<Sample> auc =
          other -> Detector.auc(heldOut.head(rows), other.head(rows), seed, () -> task.advance(1));
      double real = auc.applyAsDouble(train);
      int subjects = heldOut.head(rows).effectiveRows();
      double margin = Chance.aucMargin(subjects);
      boolean drifted = real > 0.5 + margin;
      if (drifted) {
        cautions.add(
            "The held-out rows can themselves be told from the training rows, so they are a poor yardstick. Split the real rows at random.");
      }
      if (subjects < FEW_ROWS) {
        cautions.add(
            "With only %s in the smallest table, only large faults show."
                .formatted(subjects < rows ? "about " + subjects + " subjects" : rows + " rows"));
      }
      return Finding.ofRows(
          auc.applyAsDouble(synthetic), real, Math.min(1, (drifted ? real : 0.5) + margin));
    }
  }

  private String name(int column) {
    return train.column(column).name();
  }

  private int most(int rows) {
    return Math.max(LOWEST_LIMIT, rows * USUAL_WIDTH / Math.max(width, USUAL_WIDTH));
  }
}
