package org.neboa.nd4j.internal.cpu.fused;

import static org.neboa.api.tensor.DType.FLOAT32;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.tensor.DType;
import org.neboa.api.tensor.Graph;
import org.neboa.api.tensor.Op;
import org.neboa.nd4j.internal.cpu.loops.StridedView;
import org.neboa.nd4j.internal.plan.NodeGroup;
import org.neboa.nd4j.internal.plan.Schedule;

/** A chain of elementwise nodes, as instructions on registers that each hold a block of values. */
public final class FusedProgram {
  /** Computes one value: an operation, a constant, or a load from an operand. */
  static final class Instruction {
    /** Null for a constant or for a load from an operand. */
    final @Nullable Op op;

    final List<Instruction> inputs;
    final int index;

    /** The indices of up to three inputs. One that is missing is the instruction's own. */
    final int x;

    final int y;
    final int z;
    @Nullable StridedView view;
    int operand = -1;
    double constant;

    /** Which of the group's results it is, if any. */
    int result = -1;

    int register;

    private Instruction(@Nullable Op op, List<Instruction> inputs, int index) {
      this.op = op;
      this.inputs = inputs;
      this.index = index;
      this.x = inputs.isEmpty() ? index : inputs.get(0).index;
      this.y = inputs.size() > 1 ? inputs.get(1).index : index;
      this.z = inputs.size() > 2 ? inputs.get(2).index : index;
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

  public FusedProgram(NodeGroup group, Schedule schedule) {
    this.type = group.results().get(0).type();
    Map<Graph.Value, Instruction> computed = new HashMap<>();
    for (Graph.Node each : group.nodes()) {
      Graph.Apply node = (Graph.Apply) each;
      List<Instruction> in = new ArrayList<>();
      for (Graph.Value operand : node.operands()) {
        Instruction known = computed.get(schedule.storage(operand));
        in.add(
            known != null
                ? known
                : load(
                    group.operands().indexOf(schedule.storage(operand)),
                    StridedView.of(node, operand.shape())));
      }
      Instruction instruction =
          switch (node.op()) {
            case BROADCAST, SLICE, TRANSPOSE -> in.get(0);
            case SIGMOID ->
                apply(
                    Op.DIVIDE,
                    constant(1),
                    apply(Op.ADD, constant(1), apply(Op.EXP, negated(in.get(0)))));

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
    Instruction far =
        apply(
            Op.SUBTRACT,
            constant(1),
            apply(
                Op.DIVIDE,
                constant(2),
                apply(Op.ADD, constant(1), apply(Op.EXP, apply(Op.ADD, x, x)))));
    Instruction square = apply(Op.MULTIPLY, x, x);
    Instruction near =
        apply(
            Op.MULTIPLY,
            x,
            apply(Op.SUBTRACT, constant(1), apply(Op.MULTIPLY, square, constant(1.0 / 3))));
    return apply(
        Op.SELECT, apply(Op.GREATER, constant(type == FLOAT32 ? 4e-3 : 1e-6), square), near, far);
  }

  private Instruction negated(Instruction x) {
    return apply(Op.SUBTRACT, constant(0), x);
  }

  private Instruction load(int operand, StridedView view) {
    Instruction instruction = add(null, List.of());
    instruction.operand = operand;
    instruction.view = view;
    return instruction;
  }

  private Instruction constant(double value) {
    return constants.computeIfAbsent(
        value,
        key -> {
          Instruction instruction = add(null, List.of());
          instruction.constant = key;
          return instruction;
        });
  }

  private Instruction apply(Op op, Instruction... inputs) {
    return add(op, List.of(inputs));
  }

  private Instruction add(@Nullable Op op, List<Instruction> inputs) {
    instructions.add(new Instruction(op, inputs, instructions.size()));
    return instructions.get(instructions.size() - 1);
  }

  /** Reuses registers so that they fit the first-level cache. A scalar keeps its own throughout. */
  private int allocateRegisters() {
    int[] lastUse = IntStream.range(0, instructions.size()).toArray();
    instructions.forEach(
        instruction ->
            instruction.inputs.forEach(input -> lastUse[input.index] = instruction.index));
    Deque<Integer> free = new ArrayDeque<>();
    int count = 0;
    for (Instruction instruction : instructions) {
      instruction.register = instruction.isScalar() || free.isEmpty() ? count++ : free.pop();
      Stream.concat(instruction.inputs.stream(), Stream.of(instruction))
          .distinct()
          .filter(used -> !used.isScalar() && lastUse[used.index] == instruction.index)
          .forEach(used -> free.push(used.register));
    }
    return count;
  }
}
