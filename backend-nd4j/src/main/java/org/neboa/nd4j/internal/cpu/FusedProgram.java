package org.neboa.nd4j.internal.cpu;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.nd4j.internal.cpu.loops.StridedView;
import org.neboa.nd4j.internal.plan.Schedule;

/** A chain of elementwise nodes, as instructions on registers that each hold a block of values. */
final class FusedProgram {
  /** Computes one value: an operation, a constant, or a load from an operand. */
  static final class Instruction {
    final int index;
    @Nullable StridedView view;
    int operand = -1;
    double constant;
    int register;

    /** Null for a constant or for a load from an operand. */
    final @Nullable Op op;

    /** The indices of up to three inputs. One that is missing is the instruction's own. */
    final int[] reads = new int[3];

    /** Which of the group's results it is, if any. */
    int result = -1;

    private Instruction(@Nullable Op op, List<Instruction> inputs, int index) {
      this.op = op;
      this.index = index;
      Arrays.setAll(reads, i -> i < inputs.size() ? inputs.get(i).index : index);
    }

    /** Whether all its elements are equal, so that its register is filled only once. */
    boolean isScalar() {
      return op == null && result < 0 && (view == null || view.isScalar());
    }
  }

  final List<Instruction> instructions = new ArrayList<>();
  final int registers;
  private final Map<Double, Instruction> constants = new HashMap<>();
  private final DType type;

  FusedProgram(Schedule.Group group, Schedule schedule) {
    this.type = group.results().get(0).type();
    Map<Graph.Value, Instruction> computed = new HashMap<>();
    for (Graph.Node each : group.nodes()) {
      Graph.Apply node = (Graph.Apply) each;
      List<Instruction> in = new ArrayList<>();
      for (Graph.Value operand : node.operands()) {
        Graph.Value stored = schedule.storage(operand);
        Instruction known = computed.get(stored);
        StridedView view = StridedView.of(node, operand.shape());
        in.add(known != null ? known : load(group.operands().indexOf(stored), view));
      }
      Instruction instruction =
          switch (node.op()) {
            case BROADCAST, SLICE, TRANSPOSE -> in.get(0);
            case SIGMOID -> overOnePlusExp(1, apply(Op.SUBTRACT, constant(0), in.get(0)));
            case TANH -> tanh(in.get(0));
            default -> apply(node.op(), in.toArray(Instruction[]::new));
          };
      instruction.result = group.results().indexOf(node.result());
      computed.put(node.result(), instruction);
    }
    this.registers = allocateRegisters();
  }

  /** {@code 1 - 2 / (1 + exp(2x))}, or near 0, where that loses digits, {@code x - x^3 / 3}. */
  private Instruction tanh(Instruction x) {
    Instruction far = apply(Op.SUBTRACT, constant(1), overOnePlusExp(2, apply(Op.ADD, x, x)));
    Instruction square = apply(Op.MULTIPLY, x, x);
    Instruction third = apply(Op.MULTIPLY, square, constant(1.0 / 3));
    Instruction near = apply(Op.MULTIPLY, x, apply(Op.SUBTRACT, constant(1), third));
    Instruction isNear = apply(Op.GREATER, constant(type == FLOAT32 ? 4e-3 : 1e-6), square);
    return apply(Op.SELECT, isNear, near, far);
  }

  private Instruction overOnePlusExp(double numerator, Instruction x) {
    return apply(Op.DIVIDE, constant(numerator), apply(Op.ADD, constant(1), apply(Op.EXP, x)));
  }

  private Instruction load(int operand, StridedView view) {
    Instruction instruction = apply(null);
    instruction.operand = operand;
    instruction.view = view;
    return instruction;
  }

  private Instruction constant(double value) {
    Instruction instruction = constants.computeIfAbsent(value, key -> apply(null));
    instruction.constant = value;
    return instruction;
  }

  private Instruction apply(@Nullable Op op, Instruction... inputs) {
    instructions.add(new Instruction(op, List.of(inputs), instructions.size()));
    return instructions.get(instructions.size() - 1);
  }

  /** Reuses registers so that they fit the first-level cache. A scalar keeps its own throughout. */
  private int allocateRegisters() {
    int[] lastUse = IntStream.range(0, instructions.size()).toArray();
    instructions.forEach(user -> Arrays.stream(user.reads).forEach(i -> lastUse[i] = user.index));
    Deque<Integer> free = new ArrayDeque<>();
    int count = 0;
    for (Instruction instruction : instructions) {
      instruction.register = instruction.isScalar() || free.isEmpty() ? count++ : free.pop();
      IntStream.concat(Arrays.stream(instruction.reads), IntStream.of(instruction.index))
          .distinct()
          .filter(i -> !instructions.get(i).isScalar() && lastUse[i] == instruction.index)
          .forEach(i -> free.push(instructions.get(i).register));
    }
    return count;
  }
}
