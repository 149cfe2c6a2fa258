package org.neboa.api;

/** How a model p differs from q: {@code crossEntropy = entropy + kl}, with means taken under p. */
public record Divergence(Figure entropy, Figure crossEntropy, Figure kl) {}
