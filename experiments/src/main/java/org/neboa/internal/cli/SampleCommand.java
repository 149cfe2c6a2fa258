package org.neboa.internal.cli;

import com.google.common.primitives.Ints;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.LongStream;
import org.neboa.Conditional;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.BitProbabilities;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.TableText;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.datasets.internal.tables.write.RowOutput;
import org.neboa.domain.internal.conditioning.KeyedDraws;
import org.neboa.internal.report.Pixels;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sample",
    description = "Draw new rows, as CSV or as a picture.",
    footer =
        "%nIf --out ends in .png, the rows are drawn as a grid of images. Examples:%n  neboa sample people.neboa -n 100 --given 'age>=60' --given sex=female%n  neboa sample m.neboa -n 100 --out digits.png --probabilities%n  neboa sample rbm.neboa -n 200 --set chains=20 --across 20 --out chains.png")
final class SampleCommand extends ModelCommand {
  private static final int ROWS_AT_ONCE = 4096;

  @Option(
      names = "-n",
      paramLabel = "N",
      description =
          "How many rows; with --data, how many for each of its rows (default: 1) or sequences (default: until each ends).")
  private Optional<Integer> asked = Optional.empty();

  @Option(
      names = "--data",
      paramLabel = "DATA",
      description =
          "For a conditional model, the rows of inputs to draw for; for a model of sequences, those to continue.")
  private Optional<String> data = Optional.empty();

  @Mixin private FormatOptions format;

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
    if (asked.isEmpty() && data.isEmpty()) {
      throw new InputException("give -n N, the number of rows, or --data for a conditional model");
    }
    int count = asked.orElse(1);
    if (count < 1) {
      throw new InputException("-n must be at least 1, not " + count);
    }
    if (data.isPresent()) {
      drawFor(format.source(data.get(), neboa, terminal()), count, model);
    } else {
      draw(count, model, neboa);
    }
  }

  private void draw(int count, FittedModel model, Neboa neboa) {
    String lacking = "cannot give the probability of each bit; leave out --probabilities";
    Optional<BitProbabilities> drawnWith =
        probabilities ? Optional.of(model.as(BitProbabilities.class, lacking)) : Optional.empty();
    Schema schema = model.schema();
    Conditional wanted = model.given(given.conditions);
    Function<Table, Array> greys =
        rows -> drawnWith.orElseThrow().probabilities(rows.alignedTo(schema), neboa.engine());
    if (schema.isSequential() && !probabilities) {
      writeSequences(wanted.sample(count), model);
    } else if (out.isPicture()) {
      ImageGrid grid = grid(count, model);
      Table rows = wanted.sample(count).alignedTo(schema);
      Array pixels =
          probabilities ? greys.apply(rows) : Pixels.ofRows(PictureOptions.pixels(rows, model));
      write(out, png -> grid.write(pixels, png));
    } else {
      writeRows(
          csv -> {
            csv.requireRoom(count);
            int size = KeyedDraws.longestBlock(schema);
            for (int left = count; left > 0; left -= size) {
              Table rows =
                  wanted.sample(Math.min(size, left), model.context().seed(), count - left);
              if (probabilities) {
                csv.write(schema.names(), greys.apply(rows));
              } else {
                csv.write(rows);
              }
            }
          });
    }
  }

  private void drawFor(DataSource source, int each, FittedModel model) {
    if (given.conditions.length > 0 || probabilities) {
      throw new InputException("--data takes neither --given nor --probabilities");
    }
    if (model.schema().isSequential()) {
      Table rows =
          source.apply(
              source.forModel(model),
              own -> asked.isPresent() ? model.continued(own, each) : model.continued(own));
      writeSequences(rows, model, source.name());
      return;
    }
    TableText text = source.inputsOf(model);
    long count = (long) each * text.table().rows();
    long seed = model.context().seed();
    LongFunction<Table> part =
        first -> {
          LongStream lines = LongStream.range(first, Math.min(count, first + ROWS_AT_ONCE));
          int[] rows = lines.mapToInt(r -> (int) (r / each)).toArray();
          return source.apply(text, all -> model.sampleFor(all.selectRows(rows), seed, first));
        };
    if (out.isPicture()) {
      ImageGrid grid = grid(Ints.saturatedCast(count), model);
      LongStream firsts = LongStream.iterate(0, r -> r < count, r -> r + ROWS_AT_ONCE);
      Table rows = firsts.mapToObj(part).reduce(Table::followedBy).orElseThrow();
      Schema schema = model.schema();
      write(out, png -> grid.write(Pixels.ofRows(rows.alignedTo(schema)), png), source.name());
      return;
    }
    RowOutput.Content parts =
        csv -> {
          csv.requireRoom(count);
          for (long first = 0; first < count; first += ROWS_AT_ONCE) {
            csv.write(part.apply(first));
          }
        };
    writeRows(parts, source.name());
  }

  /** A picture is a piano roll: a line of pixels for each column, and time from left to right. */
  private void writeSequences(Table rows, FittedModel model, String... inputs) {
    if (out.isPicture()) {
      write(out, PictureOptions.roll(rows, model), inputs);
    } else {
      writeRows(csv -> csv.write(rows), inputs);
    }
  }

  private void writeRows(RowOutput.Content rows, String... inputs) {
    picture.refuseWithoutPicture();
    write(out, out.rows(rows), inputs);
  }

  private ImageGrid grid(int images, FittedModel model) {
    return picture.grid(images, model, across.stream().mapToInt(n -> n).findAny());
  }
}
