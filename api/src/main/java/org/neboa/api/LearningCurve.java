package org.neboa.api;

import java.util.List;

/**
 * The loss after each epoch or EM iteration. It is a negative log-likelihood only for the families
 * that train on one.
 *
 * @param validation empty if the fit computed no validation loss
 */
public record LearningCurve(List<Double> training, List<Double> validation) {
  public LearningCurve {
    training = List.copyOf(training);
    validation = List.copyOf(validation);
  }
}
