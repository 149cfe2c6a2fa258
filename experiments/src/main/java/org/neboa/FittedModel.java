package org.neboa;

import java.nio.file.Path;
import java.util.Optional;
import org.neboa.api.Evaluation;
import org.neboa.api.Model;
import org.neboa.api.Provenance;
import org.neboa.api.Schema;
import org.neboa.api.Scores;
import org.neboa.api.Table;
import org.neboa.datasets.internal.OutputFile;
import org.neboa.datasets.internal.models.ModelFiles;
import org.neboa.datasets.internal.models.SavedModel;

/** A {@link Model} bound to the {@link Neboa} that runs it. Immutable and thread-safe. */
public final class FittedModel {
  private final Model model;
  private final Optional<Provenance> provenance;
  private final Neboa neboa;

  FittedModel(Model model, Optional<Provenance> provenance, Neboa neboa) {
    this.model = model;
    this.provenance = provenance;
    this.neboa = neboa;
  }

  /** The model itself, with its snapshot and whatever capabilities it has. */
  public Model model() {
    return model;
  }

  public Schema schema() {
    return model.schema();
  }

  /** Empty for a model that was built from given parameters. */
  public Optional<Provenance> provenance() {
    return provenance;
  }

  /** Each row's log-density; a low one marks an unusual row. */
  public Scores score(Table rows) {
    return model.score(rows.alignedTo(schema()), neboa.engine());
  }

  /** The mean log-density of the rows. */
  public Evaluation evaluate(Table rows) {
    return score(rows).evaluation();
  }

  /** Draws rows from the configuration's seed, and so the same ones at every call. */
  public Table sample(int count) {
    return sample(count, neboa.configuration().seed());
  }

  public Table sample(int count, long seed) {
    return model.sample(count, seed, neboa.engine());
  }

  /** Writes a model file, replacing any old one only when the new one is whole. */
  public void save(Path file) {
    ModelFiles.write(new SavedModel(model.snapshot(), provenance), OutputFile.at(file));
  }
}
