package org.neboa.domain.internal.inference.networks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import org.junit.jupiter.api.Test;
import org.neboa.api.network.Networks;
import org.neboa.domain.internal.math.Vectors;

class OrdersTest {
  private static final FactorGraph GRID = FactorGraph.of(Networks.ising(16, 16, 0.1, 0));

  @Test
  void theSearchComesNearAGridsTreewidthWhereMinFillDoesNot() {
    assertThat(Order.best(GRID, new BitSet(), 0, Double.MAX_VALUE).width()).isGreaterThan(19);
    assertThat(Order.best(GRID, new BitSet(), 1e6, Double.MAX_VALUE).width()).isBetween(16, 17);
  }

  @Test
  void aCutsetKeepsEveryCliqueWithinItsLimit() {
    Order order = Order.within(GRID, 6);
    assertThat(order.width()).isEqualTo(5);
    assertThat(order.cutset).hasSizeBetween(1, 80);
    assertThat(order.variables()).containsExactlyInAnyOrder(Vectors.range(256));
  }
}
