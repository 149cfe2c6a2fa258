package org.neboa.internal.cli;

import java.nio.file.Path;
import java.util.Locale;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.neboa.FittedModel;
import org.neboa.api.Column;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Classifier;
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

  static Path requirePicture(Path file) {
    if (!isPicture(file)) {
      throw new InputException(file + ": a picture's name must end in .png");
    }
    return file;
  }

  /** The columns that are pixels: all but a classifier's label. */
  static Table pixels(Table rows, FittedModel model) {
    OptionalInt label = Classifier.labelOf(model.model());
    return label.isPresent() ? rows.withoutColumn(label.getAsInt()) : rows;
  }

  ImageGrid grid(int images, FittedModel model, OptionalInt across) {
    Schema schema = pixels(Table.blank(model.schema(), 0), model).schema();
    if (!schema.allAre(Column.Type.BINARY) && !Pixels.canDraw(schema)) {
      throw new InputException(
          "only rows of bits or numbers are drawn as images; 'neboa plot' draws other columns");
    }
    OptionalInt given = width == null ? OptionalInt.empty() : OptionalInt.of(width);
    return new ImageGrid(images, schema.width(), given, across);
  }

  void refuseWithoutPicture() {
    if (width != null) {
      throw new InputException("--width is for pictures, whose names end in .png");
    }
  }
}
