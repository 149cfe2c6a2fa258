package org.neboa.domain.internal.trees;

import java.util.Arrays;
import org.neboa.api.Table;
import org.neboa.domain.internal.math.Vectors;

/** Whose the rows are, so that no leaf describes only a few people. */
public final class Holders {
  /** For trees that are not saved. */
  public static final Holders ANY = new Holders(new double[0], 0);

  /** Empty if every row is a subject of its own. */
  private final double[] subjects;

  private final int least;

  private Holders(double[] subjects, int least) {
    this.subjects = subjects;
    this.least = least;
  }

  /** Asks for so many of a table's subjects in each leaf. */
  public static Holders of(Table rows, int least) {
    int count = rows.fingerprints().subjects().isPresent() ? rows.rows() : 0;
    return new Holders(Vectors.of(count, rows.fingerprints()::subject), least);
  }

  /** A number that a subject's rows share, and that is even for about half of the subjects. */
  public long key(int row) {
    return subjects.length == 0 ? row : (long) subjects[row];
  }

  boolean suffice(int[] rows, int from, int to) {
    return subjects.length == 0
        ? to - from >= least
        : Arrays.stream(rows, from, to)
                .mapToDouble(r -> subjects[r])
                .distinct()
                .limit(least)
                .count()
            == least;
  }
}
