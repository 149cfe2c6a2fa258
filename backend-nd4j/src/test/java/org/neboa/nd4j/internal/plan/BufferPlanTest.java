package org.neboa.nd4j.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Op;

class BufferPlanTest {
  private final GraphBuilder graph = new GraphBuilder();
  private final Workers workers = new Workers(1);
  private final Buffer weights = new Buffer(DType.FLOAT32, 4, workers);

  @Test
  void aSequenceOfNodesAlternatesBetweenTwoBuffers() {
    List<Graph.Value> values = new ArrayList<>(List.of(graph.input(4)));
    for (int i = 0; i < 10; i++) {
      values.add(graph.apply(Op.EXP, 4, values.get(i)));
    }
    BufferPlan plan = plan(graph.build(values.get(10)));
    assertThat(Set.copyOf(plan.of(values.subList(1, 11))))
        .hasSize(2)
        .doesNotContain(plan.of(values.get(0)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void noValueIsOverwrittenBeforeItsLastUse(boolean chains) {
    for (int seed = 0; seed < 200; seed++) {
      Graph random = GraphBuilder.random(seed);
      Schedule schedule = new Schedule(random, chains);
      BufferPlan plan = new BufferPlan(random, schedule, Named.none(), workers);
      Map<Buffer, Graph.Value> contents = new HashMap<>();
      Predicate<Graph.Value> intact =
          value -> schedule.storage(value).equals(contents.get(plan.of(value)));
      random.inputs().values().forEach(value -> contents.put(plan.of(value), value));
      for (Schedule.Group group : schedule.groups()) {
        group.results().forEach(value -> contents.put(plan.of(value), value));
        assertThat(group.operands()).as("seed %s", seed).allMatch(intact);
      }
      assertThat(random.outputs().values()).as("seed %s", seed).allMatch(intact);
    }
  }

  @Test
  void adamUpdatesTheStateInPlace() {
    Graph.Value updated = graph.adam(graph.state("w", 4));
    graph.update("w", updated);
    assertThat(plan(graph.build()).of(updated)).isSameAs(weights);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void adamKeepsOldWeightsThatAreStillNeeded(boolean asAnOutput) {
    Graph.Value old = graph.state("w", 4);
    Graph.Value updated = graph.adam(old);
    graph.update("w", updated);
    Graph.Value output = asAnOutput ? old : graph.apply(Op.EXP, 4, old);
    assertThat(plan(graph.build(output)).of(updated)).isNotSameAs(weights);
  }

  @Test
  void aStepLargerThanTheHeapIsRefusedBeforeAllocating() {
    for (long bytes = 0; bytes <= Runtime.getRuntime().maxMemory(); bytes += 4L << 27) {
      graph.input(1 << 27);
    }
    assertThatThrownBy(() -> plan(graph.build()))
        .isInstanceOf(HeapBudget.TooSmallException.class)
        .hasMessageContaining("one batch");
  }

  private BufferPlan plan(Graph built) {
    return new BufferPlan(built, new Schedule(built, false), Named.of("w", weights), workers);
  }
}
