package org.neboa.nd4j.internal.cpu.loops;

import static jdk.incubator.vector.FloatVector.broadcast;
import static jdk.incubator.vector.FloatVector.fromArray;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;
import org.neboa.api.tensor.Op;

/**
 * The primitives' loops on the Vector API. Each operation has a loop of its own, because the JIT
 * compiler emits vector instructions only for a constant operator. Sums avoid {@code reduceLanes},
 * which rounds differently before and after a method is compiled: a seed must repeat bit for bit.
 */
final class VectorFloatPrimitiveLoops extends PrimitiveLoops<float[]> {
  private static final VectorSpecies<Float> S = FloatVector.SPECIES_PREFERRED;
  private static final int L = S.length();
  private static final FloatVector ZERO = broadcast(S, 0f);
  private static final FloatVector ONE = broadcast(S, 1f);

  VectorFloatPrimitiveLoops() {
    super(float[].class, L);
  }

  @Override
  public void clear(float[] x, int at, int length) {
    for (int j = 0; j < length; j += L) {
      FloatVector.zero(S).intoArray(x, at + j);
    }
  }

  @Override
  void copy(float[] source, int from, int stride, float[] target, int at, int length) {
    // Broadcasts come in short runs, for which the JVM's own copy and fill are slow to start.
    if (stride == 1 && length >= L) {
      for (int j = 0; j < length - L; j += L) {
        fromArray(S, source, from + j).intoArray(target, at + j);
      }
      fromArray(S, source, from + length - L).intoArray(target, at + length - L);
    } else if (stride == 0 && length >= L) {
      FloatVector value = broadcast(S, source[from]);
      for (int j = 0; j < length - L; j += L) {
        value.intoArray(target, at + j);
      }
      value.intoArray(target, at + length - L);
    } else {
      for (int j = 0; j < length; j++) {
        target[at + j] = source[from + j * stride];
      }
    }
  }

  @Override
  public void apply(
      Op op, Slice<float[]> x, Slice<float[]> y, Slice<float[]> z, Slice<float[]> to, int length) {
    float[] out = to.array;
    int at = to.at;
    switch (op) {
      case ADD -> add(x.array, x.at, y.array, y.at, out, at, length);
      case SUBTRACT -> subtract(x.array, x.at, y.array, y.at, out, at, length);
      case MULTIPLY -> multiply(x.array, x.at, y.array, y.at, out, at, length);
      case DIVIDE -> divide(x.array, x.at, y.array, y.at, out, at, length);
      case MAXIMUM -> maximum(x.array, x.at, y.array, y.at, out, at, length);
      case GREATER -> greater(x.array, x.at, y.array, y.at, out, at, length);
      case EQUAL -> equal(x.array, x.at, y.array, y.at, out, at, length);
      case SELECT -> select(x, y, z, out, at, length);
      case SQRT -> sqrt(x, out, at, length);
      case EXP -> VectorFloatFunctions.exp(x, out, at, length);
      case SOFTPLUS -> VectorFloatFunctions.softplus(x, out, at, length);
      case LOG -> VectorFloatFunctions.log(x, out, at, length);
      case COS -> {
        for (int j = 0; j < length; j++) {
          out[at + j] = (float) Math.cos(x.array[x.at + j]);
        }
      }
      default -> throw new IllegalArgumentException(op + " has no loop of its own");
    }
  }

  @Override
  public void softmax(float[] x, int rows, int columns, double scale) {
    int size = rows * columns;
    for (int column = 0; column < columns; column += L) {
      shiftColumns(x, column, columns, size, (float) scale);
    }
    VectorFloatFunctions.exp(new Slice<>(x, 0), x, 0, size);
    for (int column = 0; column < columns; column += L) {
      normaliseColumns(x, column, columns, size);
    }
  }

  private static void shiftColumns(float[] x, int first, int stride, int end, float scale) {
    FloatVector largest = fromArray(S, x, first);
    for (int j = first; j < end; j += stride) {
      FloatVector next = fromArray(S, x, j);
      // Java's max takes five instructions, to pass on a NaN that the subtraction keeps anyway.
      largest = largest.blend(next, largest.lt(next));
    }
    for (int j = first; j < end; j += stride) {
      fromArray(S, x, j).sub(largest).mul(broadcast(S, scale)).intoArray(x, j);
    }
  }

  private static void normaliseColumns(float[] x, int first, int stride, int end) {
    FloatVector sum = broadcast(S, 0f);
    for (int j = first; j < end; j += stride) {
      sum = fromArray(S, x, j).add(sum);
    }
    FloatVector inverse = ONE.div(sum);
    for (int j = first; j < end; j += stride) {
      fromArray(S, x, j).mul(inverse).intoArray(x, j);
    }
  }

  /** Here and below, rows are the inner loop: one over a row's few vectors costs more to start. */
  @Override
  public void gate(float[] x, float[] y, int half, int fromRow, int toRow, float[] scratch) {
    int start = fromRow * half;
    int end = toRow * half;
    int whole = half & -L;
    oddsAgainst(x, half, start, end, scratch);
    for (int j = 0; j < whole; j += L) {
      for (int at = start; at < end; at += half) {
        FloatVector f = fromArray(S, x, 2 * at + j);
        f.div(fromArray(S, scratch, at - start + j).add(ONE)).intoArray(y, at + j);
      }
    }
    for (int j = whole; j < half; j++) {
      for (int at = start; at < end; at += half) {
        y[at + j] = x[2 * at + j] / (scratch[at - start + j] + 1);
      }
    }
  }

  @Override
  public void throughGate(
      float[] x, float[] dy, float[] dx, int half, int fromRow, int toRow, float[] scratch) {
    int start = fromRow * half;
    int end = toRow * half;
    int whole = half & -L;
    oddsAgainst(x, half, start, end, scratch);
    for (int j = 0; j < whole; j += L) {
      for (int at = start; at < end; at += half) {
        FloatVector s = ONE.div(fromArray(S, scratch, at - start + j).add(ONE));
        FloatVector df = fromArray(S, dy, at + j).mul(s);
        df.intoArray(dx, 2 * at + j);
        df.mul(fromArray(S, x, 2 * at + j)).mul(ONE.sub(s)).intoArray(dx, 2 * at + half + j);
      }
    }
    for (int j = whole; j < half; j++) {
      for (int at = start; at < end; at += half) {
        float s = 1 / (scratch[at - start + j] + 1);
        dx[2 * at + j] = dy[at + j] * s;
        dx[2 * at + half + j] = dx[2 * at + j] * x[2 * at + j] * (1 - s);
      }
    }
  }

  /** {@code exp(-g)} for the gates g of the results from {@code start} up to {@code end}. */
  private static void oddsAgainst(float[] x, int half, int start, int end, float[] odds) {
    int whole = half & -L;
    for (int j = 0; j < whole; j += L) {
      for (int at = start; at < end; at += half) {
        fromArray(S, x, 2 * at + half + j).neg().intoArray(odds, at - start + j);
      }
    }
    for (int j = whole; j < half; j++) {
      for (int at = start; at < end; at += half) {
        odds[at - start + j] = -x[2 * at + half + j];
      }
    }
    VectorFloatFunctions.exp(new Slice<>(odds, 0), odds, 0, end - start);
  }

  @Override
  public void throughSoftmax(float[] y, float[] g, int rows, int columns, double scale) {
    int size = rows * columns;
    FloatVector factor = broadcast(S, (float) scale);
    for (int column = 0; column < columns; column += L) {
      FloatVector mean = broadcast(S, 0f);
      for (int j = column; j < size; j += columns) {
        mean = fromArray(S, y, j).fma(fromArray(S, g, j), mean);
      }
      for (int j = column; j < size; j += columns) {
        fromArray(S, g, j).sub(mean).mul(fromArray(S, y, j)).mul(factor).intoArray(g, j);
      }
    }
  }

  @Override
  public void accumulate(Op op, float[] x, int from, float[] total, int at, int length) {
    int whole = length & -L;
    if (op == Op.SUM) {
      add(total, at, x, from, total, at, whole);
    } else {
      maximum(total, at, x, from, total, at, whole);
    }
    for (int j = whole; j < length; j++) {
      total[at + j] =
          op == Op.SUM ? total[at + j] + x[from + j] : Math.max(total[at + j], x[from + j]);
    }
  }

  @Override
  void reduce(
      Op op, float[] x, int length, float[] result, int fromRow, int toRow, float[] scratch) {
    int whole = length < 4 * L ? 0 : length & -L;
    for (int row = fromRow; row < toRow; row++) {
      int from = row * length;
      if (op == Op.SUM) {
        double sum = whole > 0 ? sum(x, from, whole, scratch) : 0;
        for (int j = whole; j < length; j++) {
          sum += x[from + j];
        }
        result[row] = (float) sum;
      } else {
        float largest = whole > 0 ? largest(x, from, whole) : x[from];
        for (int j = whole; j < length; j++) {
          largest = Math.max(largest, x[from + j]);
        }
        result[row] = largest;
      }
    }
  }

  private static double sum(float[] x, int from, int length, float[] scratch) {
    FloatVector sums = fromArray(S, x, from);
    for (int j = L; j < length; j += L) {
      sums = fromArray(S, x, from + j).add(sums);
    }
    sums.intoArray(scratch, 0);
    double sum = 0;
    for (float lane : scratch) {
      sum += lane;
    }
    return sum;
  }

  private static float largest(float[] x, int from, int length) {
    FloatVector largest = fromArray(S, x, from);
    for (int j = L; j < length; j += L) {
      largest = fromArray(S, x, from + j).max(largest);
    }
    return largest.reduceLanes(VectorOperators.MAX);
  }

  private static void add(float[] x, int xAt, float[] y, int yAt, float[] out, int at, int n) {
    for (int j = 0; j < n; j += L) {
      FloatVector a = fromArray(S, x, xAt + j);
      FloatVector b = fromArray(S, y, yAt + j);
      a.add(b).intoArray(out, at + j);
    }
  }

  private static void subtract(float[] x, int xAt, float[] y, int yAt, float[] out, int at, int n) {
    for (int j = 0; j < n; j += L) {
      FloatVector a = fromArray(S, x, xAt + j);
      FloatVector b = fromArray(S, y, yAt + j);
      a.sub(b).intoArray(out, at + j);
    }
  }

  private static void multiply(float[] x, int xAt, float[] y, int yAt, float[] out, int at, int n) {
    for (int j = 0; j < n; j += L) {
      FloatVector a = fromArray(S, x, xAt + j);
      FloatVector b = fromArray(S, y, yAt + j);
      a.mul(b).intoArray(out, at + j);
    }
  }

  private static void divide(float[] x, int xAt, float[] y, int yAt, float[] out, int at, int n) {
    for (int j = 0; j < n; j += L) {
      FloatVector a = fromArray(S, x, xAt + j);
      FloatVector b = fromArray(S, y, yAt + j);
      a.div(b).intoArray(out, at + j);
    }
  }

  private static void maximum(float[] x, int xAt, float[] y, int yAt, float[] out, int at, int n) {
    for (int j = 0; j < n; j += L) {
      FloatVector a = fromArray(S, x, xAt + j);
      FloatVector b = fromArray(S, y, yAt + j);
      a.max(b).intoArray(out, at + j);
    }
  }

  private static void greater(float[] x, int xAt, float[] y, int yAt, float[] out, int at, int n) {
    for (int j = 0; j < n; j += L) {
      FloatVector a = fromArray(S, x, xAt + j);
      FloatVector b = fromArray(S, y, yAt + j);
      ZERO.blend(ONE, b.lt(a)).intoArray(out, at + j);
    }
  }

  private static void equal(float[] x, int xAt, float[] y, int yAt, float[] out, int at, int n) {
    for (int j = 0; j < n; j += L) {
      FloatVector a = fromArray(S, x, xAt + j);
      FloatVector b = fromArray(S, y, yAt + j);
      ZERO.blend(ONE, a.eq(b)).intoArray(out, at + j);
    }
  }

  private static void select(
      Slice<float[]> x, Slice<float[]> y, Slice<float[]> z, float[] out, int at, int n) {
    for (int j = 0; j < n; j += L) {
      FloatVector then = fromArray(S, y.array, y.at + j);
      FloatVector otherwise = fromArray(S, z.array, z.at + j);
      then.blend(otherwise, fromArray(S, x.array, x.at + j).eq(ZERO)).intoArray(out, at + j);
    }
  }

  private static void sqrt(Slice<float[]> x, float[] out, int at, int n) {
    for (int j = 0; j < n; j += L) {
      fromArray(S, x.array, x.at + j).sqrt().intoArray(out, at + j);
    }
  }
}
