package org.neboa.nd4j.internal.heap;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.neboa.nd4j.internal.kernels.Workers;

/** Runs a recipe over one range of its elements, a block at a time. */
final class Chain<A> {
  /** A multiple of every vector's length. */
  static final int BLOCK = 768;

  private final Arithmetic<A> arithmetic;
  private final Workers.Range range;
  private final List<Link> uniform = new ArrayList<>();
  private final List<Link> varying = new ArrayList<>();

  private final class Link {
    final Recipe.Move move;
    final A register;
    final Arithmetic.Stretch<A> value;
    final Arithmetic.Stretch<A> x;
    final Arithmetic.Stretch<A> y;
    final Arithmetic.Stretch<A> z;

    Link(Recipe.Move move, A register, List<Arithmetic.Stretch<A>> inputs) {
      this.move = move;
      this.register = register;
      this.value = new Arithmetic.Stretch<>(register);
      this.x = inputs.isEmpty() ? value : inputs.get(0);
      this.y = inputs.size() > 1 ? inputs.get(1) : x;
      this.z = inputs.size() > 2 ? inputs.get(2) : x;
      value.mask = move.isUniform() ? 0 : -1;
    }
  }

  Chain(Recipe recipe, Arithmetic<A> arithmetic, Workers.Range range, IntFunction<A> registers) {
    this.arithmetic = arithmetic;
    this.range = range;
    List<Link> links = new ArrayList<>();
    for (Recipe.Move move : recipe.moves) {
      links.add(
          new Link(
              move,
              registers.apply(move.register),
              move.inputs.stream().map(input -> links.get(input.index).value).toList()));
      (move.isUniform() ? uniform : varying).add(links.get(move.index));
    }
  }

  void run(Object[] operands, Object[] results) {
    int lanes = arithmetic.lanes();
    for (Link link : uniform) {
      View view = link.move.view;
      arithmetic.fill(
          link.register,
          0,
          lanes,
          view == null
              ? link.move.constant
              : arithmetic.get(arithmetic.cast(operands[link.move.operand]), view.offset));
    }
    for (int first = range.from(); first < range.to(); first += BLOCK) {
      int length = Math.min(BLOCK, range.to() - first);
      for (int i = 0; i < varying.size(); i++) {
        advance(varying.get(i), operands, results, first, length, (length + lanes - 1) & -lanes);
      }
    }
  }

  /**
   * Whole vectors are read and written in place; a block with a ragged end goes through the
   * registers.
   */
  private void advance(
      Link link, Object[] operands, Object[] results, int first, int length, int padded) {
    Recipe.Move move = link.move;
    boolean inPlace = move.result >= 0 && length == padded;
    link.value.array = inPlace ? arithmetic.cast(results[move.result]) : link.register;
    link.value.at = inPlace ? first : 0;
    View view = move.view;
    if (view == null) {
      arithmetic.apply(requireNonNull(move.op), link.x, link.y, link.z, link.value, padded);
    } else if (view.isContiguous() && move.result < 0 && length == padded) {
      link.value.array = arithmetic.cast(operands[move.operand]);
      link.value.at = view.offset + first;
    } else {
      view.copy(
          arithmetic,
          arithmetic.cast(operands[move.operand]),
          first,
          length,
          link.value.array,
          link.value.at);
    }
    if (move.result >= 0 && !inPlace) {
      System.arraycopy(link.register, 0, results[move.result], first, length);
    }
  }
}
