package org.neboa.domain.internal.privacy;

import com.google.common.primitives.Longs;
import java.math.BigInteger;
import java.util.function.LongSupplier;

/**
 * Draws by whole numbers alone (Canonne, Kamath and Steinke 2020), since the rounding of
 * floating-point noise gives away what it was added to (Mironov 2012).
 *
 * @param secrets 64 unpredictable bits at each call
 */
record ExactNoise(LongSupplier secrets) {
  /** The discrete Gaussian: {@code P(x) ~ exp(-x^2 / (2 variance))}. */
  long gaussian(long variance) {
    BigInteger v = BigInteger.valueOf(variance);
    BigInteger t = v.sqrt().add(BigInteger.ONE);
    while (true) {
      long x = laplace(t);
      BigInteger gap = t.multiply(BigInteger.valueOf(Math.abs(x))).subtract(v);
      if (survives(gap.pow(2), t.pow(2).multiply(v).shiftLeft(1))) {
        return x;
      }
    }
  }

  /** The exponential mechanism: {@code P(i) ~ exp(scores_i / scale)}. */
  int choice(long[] scores, long scale) {
    long best = Longs.max(scores);
    while (true) {
      int tried = below(scores.length);
      if (survives(BigInteger.valueOf(best - scores[tried]), BigInteger.valueOf(scale))) {
        return tried;
      }
    }
  }

  int below(int bound) {
    return below(BigInteger.valueOf(bound)).intValueExact();
  }

  double uniform() {
    return (double) (secrets.getAsLong() >>> 11) * 0x1p-53;
  }

  /** {@code P(x) ~ exp(-|x| / scale)}. */
  private long laplace(BigInteger scale) {
    while (true) {
      BigInteger size = below(scale);
      if (survives(size, scale)) {
        while (survives(BigInteger.ONE, BigInteger.ONE)) {
          size = size.add(scale);
        }
        boolean isNegative = below(2) == 0;
        if (!isNegative || size.signum() > 0) {
          return (isNegative ? -1 : 1) * size.longValueExact();
        }
      }
    }
  }

  /** True with the probability {@code exp(-above / under)}. */
  private boolean survives(BigInteger above, BigInteger under) {
    BigInteger left = above;
    for (; left.compareTo(under) > 0; left = left.subtract(under)) {
      if (!survives(BigInteger.ONE, BigInteger.ONE)) {
        return false;
      }
    }
    long k = 1;
    while (below(under.multiply(BigInteger.valueOf(k))).compareTo(left) < 0) {
      k++;
    }
    return k % 2 == 1;
  }

  private BigInteger below(BigInteger bound) {
    int bits = bound.subtract(BigInteger.ONE).bitLength();
    while (true) {
      BigInteger drawn = BigInteger.ZERO;
      for (int left = bits; left > 0; left -= 32) {
        int taken = Math.min(32, left);
        drawn =
            drawn.shiftLeft(taken).add(BigInteger.valueOf(secrets.getAsLong() >>> (64 - taken)));
      }
      if (drawn.compareTo(bound) < 0) {
        return drawn;
      }
    }
  }
}
