package org.neboa.nd4j.internal.cpu.fused;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.neboa.nd4j.internal.cpu.loops.PrimitiveLoops;
import org.neboa.nd4j.internal.cpu.loops.Scratch;
import org.neboa.nd4j.internal.cpu.loops.StridedView;
import org.neboa.nd4j.internal.plan.Buffer;
import org.neboa.nd4j.internal.plan.Workers;

/** Runs a {@link FusedProgram} over one thread's range of elements, a block at a time. */
public final class Interpreter<A> {
  /** The length of a register, which is a multiple of every vector's. */
  private static final int BLOCK = 768;

  /** Fewer operations than this are not worth a second thread. */
  private static final int MIN_PER_THREAD = 20_000;

  private final PrimitiveLoops<A> loops;
  private final Workers.Range range;
  private final List<BoundInstruction> scalars = new ArrayList<>();
  private final List<BoundInstruction> vectors = new ArrayList<>();

  private final class BoundInstruction {
    final FusedProgram.Instruction instruction;
    final A register;
    final PrimitiveLoops.Slice<A> value;
    final PrimitiveLoops.Slice<A> x;
    final PrimitiveLoops.Slice<A> y;
    final PrimitiveLoops.Slice<A> z;

    BoundInstruction(
        FusedProgram.Instruction instruction, A register, List<PrimitiveLoops.Slice<A>> inputs) {
      this.instruction = instruction;
      this.register = register;
      this.value = new PrimitiveLoops.Slice<>(register, instruction.isScalar());
      this.x = inputs.isEmpty() ? value : inputs.get(0);
      this.y = inputs.size() > 1 ? inputs.get(1) : x;
      this.z = inputs.size() > 2 ? inputs.get(2) : x;
    }
  }

  public static <A> Runnable compile(
      FusedProgram program,
      List<Buffer> operands,
      List<Buffer> results,
      Scratch<A> scratch,
      Workers workers) {
    PrimitiveLoops<A> loops = scratch.loops();
    List<Interpreter<A>> parts = new ArrayList<>();
    for (Workers.Range range :
        workers.split(
            results.get(0).size(), loops.lanes(), MIN_PER_THREAD / program.instructions.size())) {
      parts.add(new Interpreter<>(program, range, scratch, parts.size()));
    }
    List<A> in = new ArrayList<>();
    List<A> out = new ArrayList<>();
    return () -> {
      in.clear();
      out.clear();
      operands.forEach(operand -> in.add(loops.read(operand)));
      results.forEach(result -> out.add(loops.write(result)));
      workers.run(parts, part -> part.run(in, out));
    };
  }

  private Interpreter(FusedProgram program, Workers.Range range, Scratch<A> scratch, int thread) {
    this.loops = scratch.loops();
    this.range = range;
    List<BoundInstruction> all = new ArrayList<>();
    for (FusedProgram.Instruction instruction : program.instructions) {
      all.add(
          new BoundInstruction(
              instruction,
              scratch.array(thread, instruction.register, BLOCK),
              instruction.inputs.stream().map(input -> all.get(input.index).value).toList()));
      (instruction.isScalar() ? scalars : vectors).add(all.get(instruction.index));
    }
  }

  private void run(List<A> operands, List<A> results) {
    int lanes = loops.lanes();
    for (BoundInstruction bound : scalars) {
      StridedView view = bound.instruction.view;
      loops.fill(
          bound.register,
          0,
          lanes,
          view == null
              ? bound.instruction.constant
              : loops.get(operands.get(bound.instruction.operand), view.offset));
    }
    for (int first = range.from(); first < range.to(); first += BLOCK) {
      int length = Math.min(BLOCK, range.to() - first);
      for (int i = 0; i < vectors.size(); i++) {
        execute(vectors.get(i), operands, results, first, length, (length + lanes - 1) & -lanes);
      }
    }
  }

  /** Uses operands and results in place, unless the block ends within a vector. */
  private void execute(
      BoundInstruction bound,
      List<A> operands,
      List<A> results,
      int first,
      int length,
      int padded) {
    FusedProgram.Instruction instruction = bound.instruction;
    boolean inPlace = instruction.result >= 0 && length == padded;
    bound.value.array = inPlace ? results.get(instruction.result) : bound.register;
    bound.value.at = inPlace ? first : 0;
    StridedView view = instruction.view;
    if (view == null) {
      loops.apply(requireNonNull(instruction.op), bound.x, bound.y, bound.z, bound.value, padded);
    } else if (view.isContiguous() && instruction.result < 0 && length == padded) {
      bound.value.array = operands.get(instruction.operand);
      bound.value.at = view.offset + first;
    } else {
      view.copy(
          loops,
          operands.get(instruction.operand),
          first,
          length,
          bound.value.array,
          bound.value.at);
    }
    if (instruction.result >= 0 && !inPlace) {
      System.arraycopy(bound.register, 0, results.get(instruction.result), first, length);
    }
  }
}
