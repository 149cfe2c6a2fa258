package org.neboa.domain.internal.frameworks.forests;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.neboa.api.Table;
import org.neboa.domain.Split;
import org.neboa.domain.internal.frameworks.tabular.TableCodec;
import org.neboa.domain.internal.trees.Holders;

/**
 * The rows that trees learn from: first those for training, and then those for validation.
 *
 * @param training how many come first
 */
public record Lesson(Sources sources, Sources.Cells cells, int training, Holders holders) {
  /** Trees gain little from more rows, and a saved forest grows with them. */
  private static final int MOST_TRAINED = 50_000;

  private static final int MOST_VALIDATED = 5000;

  /** Each leaf is to hold the rows of so many subjects. */
  static final int LEAST_SUBJECTS = 5;

  public static Lesson of(TableCodec codec, Split split) {
    Table train = split.train().spread(MOST_TRAINED);
    Table rows = train.followedBy(split.validation().spread(MOST_VALIDATED));
    Sources sources = new Sources(codec, train.rows());
    double[][] extended = new double[rows.rows()][];
    Arrays.setAll(extended, r -> codec.extended(rows.row(r)));
    Holders holders = Holders.of(train, LEAST_SUBJECTS);
    return new Lesson(sources, sources.observed(extended), train.rows(), holders);
  }

  /** The training rows in which a variable is known. */
  int[] train(int variable) {
    int[] bins = cells.bins(variable);
    return IntStream.range(0, training).filter(r -> bins[r] >= 0).toArray();
  }

  int[] validation(int variable) {
    int[] bins = cells.bins(variable);
    return IntStream.range(training, cells.count).filter(r -> bins[r] >= 0).toArray();
  }

  /** The extended validation rows. */
  public double[][] validationRows() {
    return Arrays.copyOfRange(cells.rows, training, cells.count);
  }
}
