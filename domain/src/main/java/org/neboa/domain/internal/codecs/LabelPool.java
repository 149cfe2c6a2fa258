package org.neboa.domain.internal.codecs;

import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/**
 * Gives each common label a token of its own, and the rare ones one token between them. Within that
 * pool a label's probability follows its count, which is the log-Jacobian.
 */
public final class LabelPool {
  private static final int MOST_TOKENS = 250;
  private static final int LEAST_COUNT = 4;

  /** Up to this many labels are never pooled. */
  private static final int FEW = 16;

  private final double[] counts;
  private final int[] tokenOfLabel;
  private final int[] common;
  private final int[] rare;
  private final double[] rareCounts;
  private final double rareTotal;

  /** From each label's count. */
  public LabelPool(double[] counts) {
    this.counts = counts.clone();
    this.common =
        IntStream.range(0, counts.length)
            .filter(label -> counts.length <= FEW || counts[label] >= LEAST_COUNT)
            .boxed()
            .sorted(Comparator.comparingDouble(label -> -counts[label]))
            .limit(MOST_TOKENS)
            .mapToInt(label -> label)
            .toArray();
    this.tokenOfLabel = new int[counts.length];
    Arrays.fill(tokenOfLabel, common.length);
    IntStream.range(0, common.length).forEach(token -> tokenOfLabel[common[token]] = token);
    this.rare =
        IntStream.range(0, counts.length)
            .filter(label -> tokenOfLabel[label] == common.length)
            .toArray();
    this.rareCounts = Arrays.stream(rare).mapToDouble(this::smoothed).toArray();
    this.rareTotal = Arrays.stream(rareCounts).sum();
  }

  public double[] counts() {
    return counts.clone();
  }

  public int labels() {
    return counts.length;
  }

  public int tokens() {
    return common.length + Math.min(1, rare.length);
  }

  public int token(int label) {
    return tokenOfLabel[label];
  }

  public int[] rare() {
    return rare.clone();
  }

  /** The label of a token, or -1 for the pool's. */
  public int label(int token) {
    return token < common.length ? common[token] : -1;
  }

  /** The probability of a label, given its token. */
  public double share(int label) {
    return tokenOfLabel[label] < common.length ? 1 : smoothed(label) / rareTotal;
  }

  /** Each token's count, smoothed. */
  public double[] tokenCounts() {
    return IntStream.range(0, tokens())
        .mapToDouble(token -> token < common.length ? smoothed(common[token]) : rareTotal)
        .toArray();
  }

  private double smoothed(int label) {
    return Math.max(0.5, counts[label]);
  }
}
