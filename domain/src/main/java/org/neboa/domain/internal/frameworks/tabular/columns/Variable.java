package org.neboa.domain.internal.frameworks.tabular.columns;

import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.neboa.api.tensor.Array;
import org.neboa.domain.internal.codecs.Packed;
import org.neboa.domain.internal.math.Vectors;

/**
 * What a model reads and predicts: a label, or an integer. For a network each has some tokens, and
 * for trees some bins.
 */
public sealed interface Variable permits LabelVariable, NumberVariable {
  /** The network's logits are clamped to this, so that their exponentials need no shift. */
  double LARGEST_LOGIT = 30;

  int tokens();

  /** How many of the network's inputs stand for it. The tokens come first. */
  int inputs();

  /** Whether a value lies among those that the network gives a probability to. */
  boolean inRange(double value);

  /** Writes a value's inputs into zeros, from the index {@code at} on. */
  void writeInputs(double value, Array.Builder inputs, int at);

  /** Logits for the tokens that fit the variable by itself. */
  double[] startingLogits();

  /** Its distribution, given its own outputs of the network. */
  Conditional given(double[] outputs);

  /** Its range in bins, for trees that learn from so many rows. A label is a bin by itself. */
  Partition partition(int rows);

  /** Its distribution, given the odds of a partition's bins. */
  Conditional given(Partition bins, Partition.Odds odds);

  void write(Packed.Writer out);

  /** The softmax of some outputs. */
  static double[] softmax(double[] outputs, int from, int to) {
    double[] probabilities = new double[to - from];
    double total = 0;
    for (int i = 0; i < probabilities.length; i++) {
      probabilities[i] = Math.exp(Vectors.clamp(outputs[from + i], -LARGEST_LOGIT, LARGEST_LOGIT));
      total += probabilities[i];
    }
    for (int i = 0; i < probabilities.length; i++) {
      probabilities[i] /= total;
    }
    return probabilities;
  }

  /** Takes a value with its weight. */
  @FunctionalInterface
  interface PointVisitor {
    void visit(double value, double weight);
  }

  /** One variable's distribution in one row. */
  interface Conditional {
    /** Free draws are quick, so some are tried before a draw is restricted. */
    int FREE_TRIES = 4;

    double logMass(double value);

    /** The same for a label. For a number, that of all the values close to it. */
    default double logMassNear(double value) {
      return logMass(value);
    }

    double mass(Allowed values);

    /** The probability that a free {@link #draw} is one of these values. */
    double share(Allowed values);

    /** Visits some of these values, with weights that stand for the distribution among them. */
    void forEachPoint(Allowed values, PointVisitor visitor);

    /** A draw from among these values, within the training rows' range; NaN if there is none. */
    double draw(Allowed values, DoubleSupplier uniforms);

    /** Values among which the most likely one lies, or nearly. */
    DoubleStream modes();

    /**
     * The highest {@link #logMassNear} of the modes among some values, or a given one if that is
     * higher.
     */
    default double highestLogMassNear(Allowed values, double atLeast) {
      return modes().filter(values::contains).map(this::logMassNear).reduce(atLeast, Math::max);
    }

    /** The mode that has the most mass near it. */
    default double typical() {
      double[] modes = modes().toArray();
      return modes[Vectors.argmax(Arrays.stream(modes).map(this::logMassNear).toArray())];
    }
  }
}
