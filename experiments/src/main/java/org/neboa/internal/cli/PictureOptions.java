package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Classifier;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.internal.report.Pixels;
import picocli.CommandLine.Option;

/** The option {@code --width}, for commands that draw rows as images. */
final class PictureOptions {
  @Option(
      names = "--width",
      paramLabel = "PIXELS",
      description = "The width of an image (default: images are square).")
  private @Nullable Integer width;

  static boolean isPicture(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".png");
  }

  /** The columns that are pixels: all but a classifier's label. */
  static Table pixels(Table rows, FittedModel model) {
    OptionalInt label = Classifier.labelOf(model.model());
    return label.isPresent() ? rows.withoutColumn(label.getAsInt()) : rows;
  }

  ImageGrid grid(int images, FittedModel model, OptionalInt across) {
    Schema schema = pixels(Table.blank(model.schema(), 0), model).schema();
    if (!Pixels.canDraw(schema)) {
      throw new InputException(
          "only rows of bits or numbers are drawn as images; 'neboa plot' draws other columns");
    }
    OptionalInt given = width == null ? OptionalInt.empty() : OptionalInt.of(width);
    return new ImageGrid(images, schema.width(), given, across);
  }

  /**
   * A piano roll: time runs to the right, and the columns upwards. Grey lines part the sequences.
   */
  static OutputFile.Content roll(Table drawn, FittedModel model) {
    Table rows = drawn.alignedTo(model.schema());
    if (!Pixels.canDraw(rows.schema())) {
      throw new InputException("only sequences of bits or numbers are drawn");
    }
    int[] times =
        Sequences.in(rows).stream()
            .flatMapToInt(own -> IntStream.concat(IntStream.of(-1), Arrays.stream(own)))
            .skip(1)
            .toArray();
    int notes = rows.width();
    int size = Shape.of(notes, times.length).size();
    ImageGrid grid = new ImageGrid(1, size, OptionalInt.of(times.length), OptionalInt.empty());
    Array greys = Pixels.ofRows(rows);
    double[] pixels = new double[size];
    for (int at = 0; at < size; at++) {
      int time = times[at % times.length];
      int note = notes - 1 - at / times.length;
      pixels[at] = time < 0 ? 0.5 : greys.get(time * notes + note);
    }

    return png -> grid.write(Array.vector(pixels), png);
  }

  void refuseWithoutPicture() {
    if (width != null) {
      throw new InputException("--width is for pictures, whose names end in .png");
    }
  }
}
