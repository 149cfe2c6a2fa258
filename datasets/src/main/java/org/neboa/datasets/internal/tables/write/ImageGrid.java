package org.neboa.datasets.internal.tables.write;

import java.awt.image.BufferedImage;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.io.OutputStream;
import java.util.OptionalInt;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import org.neboa.api.InputException;
import org.neboa.api.tensor.Array;

/** Draws rows as a nearly square grid of small grey images: 0 is black and 1 is white. */
public final class ImageGrid {
  private static final long MAX_PIXELS = 50_000_000;
  private static final int PREFERRED_SIDE = 900;
  private static final int MAX_ZOOM = 16;
  private static final int GAP = 2;
  private static final int GAP_GREY = 96;

  private final int images;
  private final int width;
  private final int height;
  private final int across;
  private final int zoom;

  /**
   * A grid of images with {@code columns} pixels each. They are square unless {@code width} is
   * given, and {@code across} sets how many stand side by side.
   */
  public ImageGrid(int images, int columns, OptionalInt width, OptionalInt across) {
    this.images = images;
    this.width = width.orElse((int) Math.round(Math.sqrt(columns)));
    if (width.isEmpty() && this.width * this.width != columns) {
      throw new InputException(
          columns
              + " columns do not make a square image; give its width with --width, or chart them with 'neboa plot'");
    }
    if (this.width < 1 || columns % this.width != 0) {
      throw new InputException(
          "an image's width must divide the %s columns, and %s does not"
              .formatted(columns, this.width));
    }
    this.height = columns / this.width;
    if (images < 1 || images * (this.width + 2L * GAP) * (height + 2L * GAP) > MAX_PIXELS) {
      throw new InputException(
          "a picture holds from one image to %s pixels; ask for another number of rows, or for CSV"
              .formatted(MAX_PIXELS));
    }
    int squareGrid = (int) Math.ceil(Math.sqrt((double) images * height / this.width));
    this.across = Math.min(images, across.orElse(squareGrid));
    if (this.across < 1) {
      throw new InputException("a line of the grid needs at least one image");
    }
    int longerSide = Math.max(this.across * this.width, down() * height);
    this.zoom = Math.max(1, Math.min(MAX_ZOOM, PREFERRED_SIDE / longerSide));
  }

  /** Writes a PNG of a matrix that has a row for each image. */
  public void write(Array rows, OutputStream out) throws IOException {
    writePng(draw(rows), out);
  }

  public BufferedImage draw(Array rows) {
    int cellWidth = width * zoom + GAP;
    int cellHeight = height * zoom + GAP;
    BufferedImage picture =
        new BufferedImage(
            across * cellWidth + GAP, down() * cellHeight + GAP, BufferedImage.TYPE_BYTE_GRAY);
    WritableRaster raster = picture.getRaster();
    for (int y = 0; y < picture.getHeight(); y++) {
      for (int x = 0; x < picture.getWidth(); x++) {
        int image = y / cellHeight * across + x / cellWidth;
        boolean inside = x % cellWidth >= GAP && y % cellHeight >= GAP && image < images;
        int pixel = (y % cellHeight - GAP) / zoom * width + (x % cellWidth - GAP) / zoom;
        double grey = inside ? 255 * rows.get(image * width * height + pixel) : GAP_GREY;
        raster.setSample(x, y, 0, (int) Math.round(grey));
      }
    }
    return picture;
  }

  public static void writePng(BufferedImage picture, OutputStream out) throws IOException {
    try (ImageOutputStream png = new MemoryCacheImageOutputStream(out)) {
      ImageIO.write(picture, "png", png);
    }
  }

  private int down() {
    return (images - 1) / across + 1;
  }
}
