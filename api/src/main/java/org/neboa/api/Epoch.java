package org.neboa.api;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/**
 * An epoch of training, or an iteration of EM, that has just ended.
 *
 * @param number from 1. A large table's epochs come in parts, and EM counts afresh at each restart
 * @param validationLoss empty if the fit computes none
 * @param model makes the model of this epoch's weights, if it is asked to. It is empty where the
 *     weights are no whole model
 */
public record Epoch(
    double number,
    double trainingLoss,
    OptionalDouble validationLoss,
    Supplier<Optional<Model>> model) {}
