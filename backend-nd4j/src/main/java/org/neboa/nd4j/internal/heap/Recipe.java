package org.neboa.nd4j.internal.heap;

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

/** A chain's nodes as moves between a few registers, each of which holds one block of a value. */
final class Recipe {
  /** One value of the chain. */
  static final class Move {
    /** Null for a constant or for a load from an operand. */
    final @Nullable Op op;

    final List<Move> inputs;
    final int index;
    @Nullable View view;
    int operand = -1;
    double constant;

    /** Which of the unit's results it is, if any. */
    int result = -1;

    int register;

    private Move(@Nullable Op op, List<Move> inputs, int index) {
      this.op = op;
      this.inputs = inputs;
      this.index = index;
    }

    /** Whether it is one number throughout, which needs only one vector. */
    boolean isUniform() {
      return op == null && result < 0 && (view == null || view.isScalar());
    }
  }

  final List<Move> moves = new ArrayList<>();
  private final Map<Double, Move> constants = new HashMap<>();
  private final DType type;

  Recipe(Unit unit, Schedule schedule) {
    this.type = unit.results().get(0).type();
    Map<Graph.Value, Move> made = new HashMap<>();
    for (Graph.Node each : unit.nodes()) {
      Graph.Apply node = (Graph.Apply) each;
      List<Move> in = new ArrayList<>();
      for (Graph.Value operand : node.operands()) {
        Move known = made.get(schedule.storage(operand));
        in.add(
            known != null
                ? known
                : load(
                    unit.operands().indexOf(schedule.storage(operand)),
                    View.of(node, operand.shape())));
      }
      Move move =
          switch (node.op()) {
            case BROADCAST, SLICE, TRANSPOSE -> in.get(0);
            case SIGMOID ->
                apply(
                    Op.DIVIDE,
                    constant(1),
                    apply(Op.ADD, constant(1), apply(Op.EXP, negated(in.get(0)))));
            case SOFTPLUS -> softplus(in.get(0));
            case TANH -> tanh(in.get(0));
            default -> apply(node.op(), in.toArray(Move[]::new));
          };
      move.result = unit.results().indexOf(node.result());
      made.put(node.result(), move);
    }
    allocateRegisters();
  }

  /**
   * With {@code e = exp(-|x|)} and {@code u = 1 + e}, {@code log1p(e) = log(u) + (e - (u - 1)) /
   * u}.
   */
  private Move softplus(Move x) {
    Move e = apply(Op.EXP, negated(apply(Op.MAXIMUM, x, negated(x))));
    Move u = apply(Op.ADD, e, constant(1));
    Move lost = apply(Op.DIVIDE, apply(Op.SUBTRACT, e, apply(Op.SUBTRACT, u, constant(1))), u);
    return apply(Op.ADD, apply(Op.MAXIMUM, x, constant(0)), apply(Op.ADD, apply(Op.LOG, u), lost));
  }

  /** {@code 1 - 2 / (1 + exp(2x))}, which cancels near 0; there it is {@code x - x^3 / 3}. */
  private Move tanh(Move x) {
    Move far =
        apply(
            Op.SUBTRACT,
            constant(1),
            apply(
                Op.DIVIDE,
                constant(2),
                apply(Op.ADD, constant(1), apply(Op.EXP, apply(Op.ADD, x, x)))));
    Move square = apply(Op.MULTIPLY, x, x);
    Move near =
        apply(
            Op.MULTIPLY,
            x,
            apply(Op.SUBTRACT, constant(1), apply(Op.MULTIPLY, square, constant(1.0 / 3))));
    return apply(
        Op.SELECT, apply(Op.GREATER, constant(type == FLOAT32 ? 4e-3 : 1e-6), square), near, far);
  }

  private Move negated(Move x) {
    return apply(Op.SUBTRACT, constant(0), x);
  }

  private Move load(int operand, View view) {
    Move move = add(null, List.of());
    move.operand = operand;
    move.view = view;
    return move;
  }

  private Move constant(double value) {
    return constants.computeIfAbsent(
        value,
        key -> {
          Move move = add(null, List.of());
          move.constant = key;
          return move;
        });
  }

  private Move apply(Op op, Move... inputs) {
    return add(op, List.of(inputs));
  }

  private Move add(@Nullable Op op, List<Move> inputs) {
    moves.add(new Move(op, inputs, moves.size()));
    return moves.get(moves.size() - 1);
  }

  /**
   * Registers are used again, so that they stay in the first-level cache. A uniform one is filled
   * once, and kept.
   */
  private void allocateRegisters() {
    int[] lastUse = IntStream.range(0, moves.size()).toArray();
    moves.forEach(move -> move.inputs.forEach(input -> lastUse[input.index] = move.index));
    Deque<Integer> free = new ArrayDeque<>();
    int count = 0;
    for (Move move : moves) {
      move.register = move.isUniform() || free.isEmpty() ? count++ : free.pop();
      Stream.concat(move.inputs.stream(), Stream.of(move))
          .distinct()
          .filter(used -> !used.isUniform() && lastUse[used.index] == move.index)
          .forEach(used -> free.push(used.register));
    }
  }
}
