package org.neboa.domain.internal.trees;

/**
 * What a tree is to tell about each row: a number, a class, or both. Either array may be empty.
 *
 * @param numbers NaN where a row has only its class
 * @param classes numbered from 0 and below {@code classCount}
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
public record Targets(double[] numbers, int[] classes, int classCount) {
  public static Targets of(double[] numbers) {
    return new Targets(numbers, new int[0], 0);
  }
}
