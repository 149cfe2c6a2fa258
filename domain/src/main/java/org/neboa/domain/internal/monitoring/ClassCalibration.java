package org.neboa.domain.internal.monitoring;

import com.google.common.primitives.Doubles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.ObjIntConsumer;
import java.util.function.ToDoubleFunction;
import org.hipparchus.util.FastMath;
import org.neboa.api.CellDistribution;
import org.neboa.api.Kind;
import org.neboa.api.Model;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Named;
import org.neboa.domain.internal.evaluation.HeldOutRows;
import org.neboa.domain.internal.math.Vectors;

/**
 * Corrects a classifier's confidence, which may be too low or too high. Each class's model errs in
 * its own way, and Bayes' rule takes those errors for evidence. So the gap in nats between a class
 * and the most likely one becomes
 *
 * <pre>
 * slope x bend x asinh(gap / bend) - the class's offset
 * </pre>
 *
 * <p>which scales small gaps as a temperature does, and large ones more. The offsets make up for a
 * class whose model is the better one, and are empty if none is.
 */
public record ClassCalibration(double slope, double bend, List<Double> offsets) {
  public static final ClassCalibration NONE = new ClassCalibration(1, Double.MAX_VALUE, List.of());
  private static final String ARRAY = "class_calibration";

  /** A smaller gain over all the held-out rows, in nats, could be chance. */
  private static final double LEAST_GAIN = 5;

  /** The largest gap that a float64 probability can show. */
  private static final double WIDEST = 700;

  private static final int OFFSET_STEPS = 10;

  /** The one with the least log-loss on held-out rows. Each offset must gain a nat more. */
  static ClassCalibration of(List<HeldOutRows.Part> parts) {
    List<double[]> probabilities = new ArrayList<>();
    List<Integer> truth = new ArrayList<>();
    for (HeldOutRows.Part part : parts) {
      Model classifier = part.scorer().model();
      for (int label : Classifier.labelOf(classifier).stream().toArray()) {
        Binding rows = Binding.of(classifier.schema(), part.rows());
        int classes = classifier.schema().columns().get(label).states();
        ObjIntConsumer<CellDistribution> keep =
            (cell, r) -> {
              if (rows.mark(r, label) == Binding.Mark.KNOWN) {
                probabilities.add(cell.probabilities(classes));
                truth.add((int) rows.all().get(r, label));
              }
            };
        part.scorer()
            .conditionals(
                classifier instanceof Classifier ? part.scorer().filled(rows) : rows, label, keep);
      }
    }
    int n = truth.size();
    ToDoubleFunction<ClassCalibration> loss =
        own -> -Vectors.sum(n, r -> Math.log(own.softened(probabilities.get(r))[truth.get(r)]));
    ClassCalibration plain = onGrid(List.of(), loss);
    // Probabilities that are approximate anyway lose nothing by a small correction.
    double least = parts.get(0).scorer().model() instanceof Classifier ? LEAST_GAIN : 0;
    if (loss.applyAsDouble(NONE) - loss.applyAsDouble(plain) <= least) {
      return NONE;
    }
    ClassCalibration offset = onGrid(plain.matchingOffsets(probabilities, truth), loss);
    double gain = loss.applyAsDouble(plain) - loss.applyAsDouble(offset);
    return gain > LEAST_GAIN + offset.offsets.size() ? offset : plain;
  }

  /** Iterative scaling, until each class is expected as often as it occurs. */
  private List<Double> matchingOffsets(List<double[]> probabilities, List<Integer> truth) {
    List<Double> found = Collections.nCopies(probabilities.get(0).length, 0.0);
    for (int step = 0; step < OFFSET_STEPS; step++) {
      ClassCalibration last = new ClassCalibration(slope, bend, found);
      List<double[]> expected = probabilities.stream().map(last::softened).toList();
      IntToDoubleFunction total = c -> expected.stream().mapToDouble(p -> p[c]).sum();
      IntFunction<Double> raised =
          c -> last.offsets.get(c) + Math.log1p(Collections.frequency(truth, c));
      found = Vectors.list(found.size(), c -> raised.apply(c) - Math.log1p(total.applyAsDouble(c)));
    }
    return found;
  }

  private static ClassCalibration onGrid(
      List<Double> offsets, ToDoubleFunction<ClassCalibration> loss) {
    ClassCalibration best = NONE;
    double least = Double.POSITIVE_INFINITY;
    for (int halvings = -6; halvings <= 24; halvings++) {
      for (double bend : new double[] {0.5, 1, 2, 4, 8, 16, 64}) {
        ClassCalibration tried = new ClassCalibration(Math.pow(2, -halvings / 4.0), bend, offsets);
        double own = loss.applyAsDouble(tried);
        best = own < least ? tried : best;
        least = Math.min(least, own);
      }
    }
    return best;
  }

  static ClassCalibration restore(Named<Array> saved, int classes) {
    if (!saved.has(ARRAY)) {
      return NONE;
    }
    List<Double> all = Doubles.asList(saved.get(ARRAY).toDoubles());
    Baseline.requireIntact(all.size() == 2 || all.size() == 2 + classes);
    return new ClassCalibration(all.get(0), all.get(1), all.subList(2, all.size()));
  }

  Named<Array> toArrays() {
    double[] all = Doubles.concat(new double[] {slope, bend}, Doubles.toArray(offsets));
    return equals(NONE) ? Named.none() : Named.of(ARRAY, Array.vector(all));
  }

  /** Corrected probabilities are no longer the model's own, so they are approximate. */
  public Kind kind() {
    return equals(NONE) ? Kind.EXACT : Kind.APPROXIMATE;
  }

  public double[] apply(double[] probabilities) {
    return equals(NONE) ? probabilities : softened(probabilities);
  }

  private double[] softened(double[] probabilities) {
    double top = Arrays.stream(probabilities).max().orElseThrow();
    double[] odds = new double[probabilities.length];
    for (int c = 0; c < odds.length; c++) {
      double gap = Math.min(WIDEST, Math.log(top / probabilities[c]));
      double bent = equals(NONE) ? gap : slope * bend * FastMath.asinh(gap / bend);
      odds[c] = Math.exp((offsets.isEmpty() ? 0 : offsets.get(c)) - bent);
    }
    double total = Arrays.stream(odds).sum();
    return Arrays.stream(odds).map(own -> own / total).toArray();
  }
}
