package org.neboa.nd4j.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;

class ScheduleTest {
  private final GraphBuilder graph = new GraphBuilder();
  private final Graph.Value x = graph.input(4);

  @Test
  void aChainStoresOnlyWhatIsReadOutsideIt() {
    Graph.Value exp = graph.apply(Op.EXP, 4, x);
    Graph.Value log = graph.apply(Op.LOG, 4, exp);
    Graph.Value sum = graph.apply(Op.ADD, 4, log, x);
    assertThat(new Schedule(graph.build(exp, sum), true).groups())
        .singleElement()
        .satisfies(
            chain -> {
              assertThat(chain.nodes()).hasSize(3);
              assertThat(chain.operands()).containsExactly(x);
              assertThat(chain.results()).containsExactly(exp, sum);
            });
  }

  @Test
  void withoutChainsEveryNodeButAReshapeIsAGroup() {
    Graph.Value exp = graph.apply(Op.EXP, 4, x);
    Graph.Value reshaped = graph.apply(Op.RESHAPE, 4, graph.apply(Op.RESHAPE, 4, exp));
    Schedule schedule = new Schedule(graph.build(graph.apply(Op.LOG, 4, reshaped)), false);
    assertThat(schedule.groups()).extracting(Schedule.Group::isChain).containsExactly(false, false);
    assertThat(schedule.storage(reshaped)).isEqualTo(exp);
  }

  @Test
  void aTransposeOfAChainsValueStartsANewChain() {
    Graph.Value transposed = graph.apply(Op.TRANSPOSE, 4, graph.apply(Op.EXP, 4, x));
    assertThat(lengths(graph.build(graph.apply(Op.LOG, 4, transposed)))).containsExactly(1, 2);
  }

  @Test
  void aChainContinuesPastAnUnrelatedNode() {
    Graph.Value exp = graph.apply(Op.EXP, 4, x);
    Graph.Value total = graph.apply(Op.SUM, 1, x);
    assertThat(lengths(graph.build(graph.apply(Op.DIVIDE, 4, exp, total)))).containsExactly(1, 2);
  }

  @Test
  void aLongChainIsCut() {
    Graph.Value last = x;
    for (int i = 0; i < 100; i++) {
      last = graph.apply(Op.EXP, 4, last);
    }
    assertThat(lengths(graph.build(last))).containsExactly(48, 48, 4);
  }

  @Test
  void everyValueIsStoredBeforeItIsRead() {
    for (int seed = 0; seed < 200; seed++) {
      Graph random = GraphBuilder.random(seed);
      Schedule schedule = new Schedule(random, true);
      Set<Graph.Value> stored = new HashSet<>(random.inputs().values());
      for (Schedule.Group group : schedule.groups()) {
        assertThat(group.operands()).allMatch(value -> stored.contains(schedule.storage(value)));
        stored.addAll(group.results());
      }
      assertThat(random.outputs().values())
          .allMatch(value -> stored.contains(schedule.storage(value)));
    }
  }

  private static List<Integer> lengths(Graph graph) {
    return new Schedule(graph, true).groups().stream().map(group -> group.nodes().size()).toList();
  }
}
