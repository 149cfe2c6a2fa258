package org.neboa.internal.cli;

import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.BitProbabilities;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.internal.verbs.SampleVerb;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sample",
    description = "Draw new rows, as CSV or as a picture.",
    footer =
        "%nIf --out ends in .png, the rows are drawn as a grid of images. Examples:%n  neboa sample"
            + " people.neboa -n 100 --given 'age>=60' --given sex=female%n  neboa sample m.neboa -n"
            + " 100 --out digits.png --probabilities%n  neboa sample rbm.neboa -n 200 --set"
            + " chains=20 --across 20 --out chains.png")
final class SampleCommand extends ModelCommand {
  @Option(names = "-n", required = true, paramLabel = "N", description = "How many rows.")
  private int count;

  @Mixin private ConditionOptions given;

  @Mixin private InterventionOptions interventions;

  @Mixin private OutputOptions out;

  @Option(
      names = "--probabilities",
      description = "In place of each bit, give the probability with which it was drawn as 1.")
  private boolean probabilities;

  @Option(
      names = "--across",
      paramLabel = "N",
      description =
          "Images in each line of the grid. If N is an RBM's number of chains, each column shows"
              + " one chain.")
  private @Nullable Integer across;

  @Mixin private PictureOptions picture;

  @Override
  void run(FittedModel loaded, Neboa neboa) {
    FittedModel model =
        interventions.isEmpty() ? loaded : neboa.model(interventions.applyTo(loaded.network()));
    if (count < 1) {
      throw new InputException("-n must be at least 1, not " + count);
    }
    String lacking = "cannot give the probability of each bit; leave out --probabilities";
    Optional<BitProbabilities> drawnWith =
        probabilities ? Optional.of(model.as(BitProbabilities.class, lacking)) : Optional.empty();
    write(out, out.isPicture() ? picture(model, drawnWith, neboa) : csv(model, drawnWith, neboa));
  }

  private Table draw(FittedModel model, int rows, long rowsBefore) {
    return new SampleVerb(given.conditions(), model.context().seed())
        .draw(model.context(), rows, rowsBefore);
  }

  private OutputFile.Content picture(
      FittedModel model, Optional<BitProbabilities> drawnWith, Neboa neboa) {
    ImageGrid grid =
        picture.grid(count, model, across == null ? OptionalInt.empty() : OptionalInt.of(across));
    return stream -> {
      Table rows = draw(model, count, 0).alignedTo(model.schema());
      Optional<Array> greys = drawnWith.map(source -> source.probabilities(rows, neboa.engine()));
      grid.write(greys.orElseGet(PictureOptions.pixels(rows, model)::toArray), stream);
    };
  }

  private OutputFile.Content csv(
      FittedModel model, Optional<BitProbabilities> drawnWith, Neboa neboa) {
    picture.refuseWithoutPicture();
    return out.rows(
        csv -> {
          csv.requireRoom(count);
          int size = SampleVerb.partSize(model.schema());
          for (int left = count; left > 0; left -= size) {
            Table rows = draw(model, Math.min(size, left), count - left);
            if (drawnWith.isPresent()) {
              Table bits = rows.alignedTo(model.schema());
              csv.write(bits.schema().names(), drawnWith.get().probabilities(bits, neboa.engine()));
            } else {
              csv.write(rows);
            }
          }
        });
  }
}
