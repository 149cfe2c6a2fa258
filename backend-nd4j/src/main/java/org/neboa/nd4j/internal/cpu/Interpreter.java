package org.neboa.nd4j.internal.cpu;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.neboa.nd4j.internal.cpu.FusedProgram.Instruction;
import org.neboa.nd4j.internal.cpu.loops.Aligned;
import org.neboa.nd4j.internal.cpu.loops.ArrayLoops.Prepared;
import org.neboa.nd4j.internal.cpu.loops.Cpu;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops.Slice;
import org.neboa.nd4j.internal.cpu.loops.StridedView;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * Runs a {@link FusedProgram} over one thread's range of elements, a block at a time. The thread
 * makes it anew for each run, so that its changing indices share no cache line with another's.
 */
final class Interpreter<A> {
  /** The length of a register, which is a multiple of every vector's. */
  private static final int BLOCK = 512;

  /** Fewer operations than this are not worth a second thread. */
  private static final int MIN_PER_THREAD = 40_000;

  private record Share<A>(Workers.Range range, Aligned<A> registers) {}

  private final PrimitiveLoops<A> loops;
  private final List<A> operands;
  private final List<A> results;
  private final A registers;
  private final int origin;

  /** Where each instruction's present block lies. */
  private final List<Slice<A>> values = new ArrayList<>();

  /** For results of this size. */
  static <A> Prepared<A> prepare(FusedProgram program, int size, Cpu<A> cpu) {
    List<Share<A>> shares = new ArrayList<>();
    int least = MIN_PER_THREAD / program.instructions.size();
    for (Workers.Range range : cpu.workers.split(size, cpu.loops.lanes(), least)) {
      shares.add(new Share<>(range, cpu.aligned(shares.size(), program.registers * BLOCK)));
    }
    return (in, out) ->
        cpu.workers.run(
            shares,
            own -> new Interpreter<>(cpu.loops, in, out, own.registers).run(program, own.range));
  }

  private Interpreter(
      PrimitiveLoops<A> loops, List<A> operands, List<A> results, Aligned<A> registers) {
    this.loops = loops;
    this.operands = operands;
    this.results = results;
    this.registers = registers.array;
    this.origin = registers.start();
  }

  private void run(FusedProgram program, Workers.Range range) {
    for (Instruction instruction : program.instructions) {
      int register = origin + instruction.register * BLOCK;
      values.add(new Slice<>(registers, register));
      if (instruction.isScalar()) {
        StridedView view = instruction.view;
        double value =
            view == null
                ? instruction.constant
                : loops.get(operands.get(instruction.operand), view.offset);
        loops.fill(registers, register, register + padded(Math.min(BLOCK, range.length())), value);
      }
    }
    for (int first = range.from(); first < range.to(); first += BLOCK) {
      for (Instruction instruction : program.instructions) {
        if (!instruction.isScalar()) {
          execute(instruction, first, Math.min(BLOCK, range.to() - first));
        }
      }
    }
  }

  /** Uses operands and results in place, unless the block ends within a vector. */
  private void execute(Instruction instruction, int first, int length) {
    boolean whole = length == padded(length);
    boolean inPlace = instruction.result >= 0 && whole;
    Slice<A> value = values.get(instruction.index);
    value.array = inPlace ? results.get(instruction.result) : registers;
    value.at = inPlace ? first : origin + instruction.register * BLOCK;
    StridedView view = instruction.view;
    if (view == null) {
      Slice<A> x = values.get(instruction.reads[0]);
      Slice<A> y = values.get(instruction.reads[1]);
      Slice<A> z = values.get(instruction.reads[2]);
      loops.apply(requireNonNull(instruction.op), x, y, z, value, padded(length));
    } else if (view.isContiguous() && instruction.result < 0 && whole) {
      value.array = operands.get(instruction.operand);
      value.at = view.offset + first;
    } else {
      view.copy(loops, operands.get(instruction.operand), first, length, value.array, value.at);
    }
    if (instruction.result >= 0 && !inPlace) {
      System.arraycopy(registers, value.at, results.get(instruction.result), first, length);
    }
  }

  private int padded(int length) {
    return (length + loops.lanes() - 1) & -loops.lanes();
  }
}
