package org.neboa.api;

import java.util.List;

/**
 * The loss that a fit went by after each epoch or EM iteration. It is a negative log-likelihood
 * only for the families that train on one.
 *
 * @param validation empty for a fit that follows no validation loss
 */
public record LearningCurve(List<Double> training, List<Double> validation) {
  public LearningCurve {
    training = List.copyOf(training);
    validation = List.copyOf(validation);
  }
}
