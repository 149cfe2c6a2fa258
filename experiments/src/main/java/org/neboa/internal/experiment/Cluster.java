package org.neboa.internal.experiment;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.neboa.Configuration;
import org.neboa.api.Family;
import org.neboa.api.NeboaException;

/** Other machines, on which an experiment's fits can run. */
public interface Cluster {
  /**
   * Runs each {@link FitJob} that is listed in a folder, and has it keep its result.
   *
   * @param ended is told of each job as it ends, in a sentence
   * @throws NeboaException if the cluster itself fails, but not if a job does
   */
  void run(Path folder, Consumer<String> ended);

  /** Why the cluster cannot fit this family under this configuration, if it cannot. */
  default Optional<String> cannotFit(Family family, Configuration configuration) {
    return Optional.empty();
  }
}
