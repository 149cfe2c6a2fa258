package org.neboa.domain.internal.math;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NearestNeighboursTest {
  /** The points (0,0), (3,4), (1,0) and (0,0.5). */
  private static final float[][] OTHERS = {{0, 3, 1, 0}, {0, 4, 0, 0.5f}};

  @Test
  void theKthDistanceLeavesOutBlankCoordinates() {
    float[][] points = {{0, 3}, {0, Float.NaN}};
    assertThat(NearestNeighbours.SQUARED.distances(points, OTHERS, 2, false))
        .containsExactly(0.25, 4);
    assertThat(NearestNeighbours.SQUARED.distances(points, OTHERS, 4, false))
        .containsExactly(25, 9);
  }

  @Test
  void aPointMayPassOverItself() {
    assertThat(NearestNeighbours.CAPPED.distances(OTHERS, OTHERS, 1, true))
        .containsExactly(0.5, 2, 1, 0.5);
  }
}
