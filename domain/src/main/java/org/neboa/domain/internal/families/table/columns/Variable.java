package org.neboa.domain.internal.families.table.columns;

import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/**
 * What the network reads and predicts: a label, or an integer. Each has some tokens, of which the
 * network is given one and predicts a softmax.
 */
public sealed interface Variable permits LabelVariable, NumberVariable {
  /** The network's logits are clamped to this, so that their exponentials need no shift. */
  double LARGEST_LOGIT = 30;

  int tokens();

  /** How many of the network's inputs stand for it. The tokens come first. */
  int inputs();

  /** Whether a value lies among those that the network gives a probability to. */
  boolean inRange(double value);

  /** Writes a value's inputs into zeros, from {@code inputs[at]} on. */
  void writeInputs(double value, double[] inputs, int at);

  /** Logits for the tokens that fit the variable by itself. */
  double[] startingLogits();

  /** Its distribution, given its own outputs of the network. */
  Conditional given(double[] outputs);

  void write(Packed.Writer out);

  /** The softmax of some outputs. */
  static double[] softmax(double[] outputs, int from, int to) {
    double[] probabilities = new double[to - from];
    double total = 0;
    for (int i = 0; i < probabilities.length; i++) {
      probabilities[i] =
          Math.exp(Math.max(-LARGEST_LOGIT, Math.min(LARGEST_LOGIT, outputs[from + i])));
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
  }
}
