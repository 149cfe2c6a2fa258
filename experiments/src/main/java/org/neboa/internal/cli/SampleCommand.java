package org.neboa.internal.cli;

import java.util.Optional;
import java.util.function.Function;
import org.neboa.Conditional;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.BitProbabilities;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.datasets.internal.tables.write.RowOutput;
import org.neboa.domain.internal.conditioning.KeyedDraws;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sample",
    description = "Draw new rows, as CSV or as a picture.",
    footer =
        "%nIf --out ends in .png, the rows are drawn as a grid of images. Examples:%n  neboa sample people.neboa -n 100 --given 'age>=60' --given sex=female%n  neboa sample m.neboa -n 100 --out digits.png --probabilities%n  neboa sample rbm.neboa -n 200 --set chains=20 --across 20 --out chains.png")
final class SampleCommand extends ModelCommand {
  @Option(names = "-n", required = true, paramLabel = "N", description = "How many rows.")
  private int count;

  @Mixin private ConditionOptions given;
  @Mixin private EvidenceOptions.Interventions interventions;
  @Mixin private OutputOptions out;

  @Option(
      names = "--probabilities",
      description = "In place of each bit, give the probability with which it was drawn as 1.")
  private boolean probabilities;

  @Option(
      names = "--across",
      paramLabel = "N",
      description =
          "Images in each line of the grid. If N is an RBM's number of chains, each column shows one chain.")
  private Optional<Integer> across = Optional.empty();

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
    Schema schema = model.schema();
    Conditional wanted = model.given(given.conditions);
    Function<Table, Array> greys =
        rows -> drawnWith.orElseThrow().probabilities(rows.alignedTo(schema), neboa.engine());
    if (out.isPicture()) {
      ImageGrid grid = picture.grid(count, model, across.stream().mapToInt(n -> n).findAny());
      Function<Table, Array> pixels =
          probabilities ? greys : rows -> PictureOptions.pixels(rows, model).toArray();
      write(out, png -> grid.write(pixels.apply(wanted.sample(count).alignedTo(schema)), png));
      return;
    }
    picture.refuseWithoutPicture();
    RowOutput.Content parts =
        csv -> {
          csv.requireRoom(count);
          int size = KeyedDraws.longestBlock(schema);
          for (int left = count; left > 0; left -= size) {
            Table rows = wanted.sample(Math.min(size, left), model.context().seed(), count - left);
            if (probabilities) {
              csv.write(schema.names(), greys.apply(rows));
            } else {
              csv.write(rows);
            }
          }
        };
    write(out, out.rows(parts));
  }
}
