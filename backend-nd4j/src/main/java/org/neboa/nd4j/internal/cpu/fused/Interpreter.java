package org.neboa.nd4j.internal.cpu.fused;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.neboa.nd4j.internal.cpu.loops.Aligned;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Scratch;
import org.neboa.nd4j.internal.cpu.loops.StridedView;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.Workers;

/**
 * Runs a {@link FusedProgram} over one thread's range of elements, a block at a time. The thread
 * makes it anew for each run, so that the indices that it changes share no cache line with
 * another's.
 */
public final class Interpreter<A> {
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
  private final List<PrimitiveLoops.Slice<A>> values = new ArrayList<>();

  public static <A> Runnable compile(
      FusedProgram program,
      List<Buffer> operands,
      List<Buffer> results,
      Scratch<A> scratch,
      Workers workers) {
    PrimitiveLoops<A> loops = scratch.loops();
    List<Share<A>> shares = new ArrayList<>();
    for (Workers.Range range :
        workers.split(
            results.get(0).size(), loops.lanes(), MIN_PER_THREAD / program.instructions.size())) {
      shares.add(new Share<>(range, scratch.aligned(shares.size(), program.registers * BLOCK)));
    }
    return () -> {
      List<A> in = new ArrayList<>();
      List<A> out = new ArrayList<>();
      operands.forEach(operand -> in.add(loops.read(operand)));
      results.forEach(result -> out.add(loops.write(result)));
      workers.run(
          shares,
          share -> new Interpreter<>(loops, in, out, share.registers).run(program, share.range));
    };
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
    for (FusedProgram.Instruction instruction : program.instructions) {
      int register = origin + instruction.register * BLOCK;
      values.add(new PrimitiveLoops.Slice<>(registers, register));
      if (instruction.isScalar()) {
        StridedView view = instruction.view;
        loops.fill(
            registers,
            register,
            register + padded(Math.min(BLOCK, range.length())),
            view == null
                ? instruction.constant
                : loops.get(operands.get(instruction.operand), view.offset));
      }
    }
    for (int first = range.from(); first < range.to(); first += BLOCK) {
      for (FusedProgram.Instruction instruction : program.instructions) {
        if (!instruction.isScalar()) {
          execute(instruction, first, Math.min(BLOCK, range.to() - first));
        }
      }
    }
  }

  /** Uses operands and results in place, unless the block ends within a vector. */
  private void execute(FusedProgram.Instruction instruction, int first, int length) {
    boolean whole = length == padded(length);
    boolean inPlace = instruction.result >= 0 && whole;
    PrimitiveLoops.Slice<A> value = values.get(instruction.index);
    value.array = inPlace ? results.get(instruction.result) : registers;
    value.at = inPlace ? first : origin + instruction.register * BLOCK;
    StridedView view = instruction.view;
    if (view == null) {
      loops.apply(
          requireNonNull(instruction.op),
          values.get(instruction.x),
          values.get(instruction.y),
          values.get(instruction.z),
          value,
          padded(length));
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
