package org.neboa.domain.internal.frameworks.forests;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.hipparchus.util.MathArrays;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Regression;
import org.neboa.domain.internal.math.Vectors;

/**
 * A first guess of a target, which trees could only approach in many steps. It is a sparse linear
 * function of numbers, of their logarithms and of their normal scores. A term whose cell is blank
 * adds nothing.
 *
 * @param terms each a source times 3, plus which of the three it takes
 * @param shares of the target's variance that each term explains
 * @param isLog whether the function gives the target's logarithm, as suits a product
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record LinearGuess(
    int[] terms,
    double[] centres,
    double[] weights,
    double[] shares,
    double constant,
    boolean isLog) {
  private static final int MOST_ROWS = 2000;

  /** A term must explain this many rows' worth of the variance that is left. */
  private static final double LEAST_EVIDENCE = 12;

  /** For a positive target, the better of the two kinds. */
  static LinearGuess fit(Sources.Cells cells, int[] sources, double[] target, int[] all) {
    int count = Math.min(MOST_ROWS, all.length);
    int[] rows = Vectors.ints(count, i -> all[(int) ((long) i * all.length / count)]);
    int[] terms =
        Arrays.stream(sources)
            .filter(i -> cells.partition(i).isOrdered())
            .flatMap(i -> IntStream.range(3 * i, 3 * i + 3))
            .toArray();
    List<double[]> x = Vectors.list(terms.length, i -> values(cells, terms[i], rows));
    double[] y = Vectors.at(target, rows);
    LinearGuess plain = fit(terms, x, y, false);
    if (!Arrays.stream(y).allMatch(each -> each > 0)) {
      return plain;
    }
    LinearGuess ofLogs = fit(terms, x, Arrays.stream(y).map(StrictMath::log).toArray(), true);
    return MathArrays.distance(ofLogs.of(cells, rows), y)
            < MathArrays.distance(plain.of(cells, rows), y)
        ? ofLogs
        : plain;
  }

  private static LinearGuess fit(int[] terms, List<double[]> x, double[] y, boolean isLog) {
    List<Regression.Fit> path = new ArrayList<>(List.of(Regression.Fit.NONE));
    path.addAll(Regression.path(y, x, LEAST_EVIDENCE));
    Regression.Fit last = path.get(path.size() - 1);
    int[] kept = last.terms();
    return new LinearGuess(
        Vectors.ints(kept.length, i -> terms[kept[i]]),
        Vectors.of(kept.length, i -> Regression.mean(x.get(kept[i]))),
        last.coefficients(),
        Vectors.of(kept.length, i -> path.get(i).unexplained() - path.get(i + 1).unexplained()),
        Regression.mean(y),
        isLog);
  }

  static LinearGuess read(Packed.Reader in, int sources) {
    int[] terms = in.nextIndices(3 * sources);
    int n = terms.length;
    return new LinearGuess(
        terms, in.next(n), in.next(n), in.next(n), in.nextNumber(), in.nextNumber() == 1);
  }

  void write(Packed.Writer out) {
    out.add(terms).add(centres).add(weights).add(shares).add(constant).add(isLog ? 1.0 : 0.0);
  }

  double[] of(Sources.Cells cells, int[] rows) {
    double[] guesses = Vectors.filled(rows.length, constant);
    for (int i = 0; i < terms.length; i++) {
      double[] x = values(cells, terms[i], rows);
      for (int r = 0; r < rows.length; r++) {
        guesses[r] += Double.isNaN(x[r]) ? 0 : weights[i] * (x[r] - centres[i]);
      }
    }
    return isLog ? Arrays.stream(guesses).map(StrictMath::exp).toArray() : guesses;
  }

  private static double[] values(Sources.Cells cells, int term, int[] rows) {
    double[] ofBin = cells.partition(term / 3).scales[term % 3];
    int[] bins = cells.bins(term / 3);
    double[] values = new double[rows.length];
    for (int r = 0; r < rows.length; r++) {
      values[r] = bins[rows[r]] < 0 ? Double.NaN : ofBin[bins[rows[r]]];
    }
    return values;
  }
}
