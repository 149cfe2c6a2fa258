package org.neboa.internal.report;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import org.neboa.datasets.internal.tables.write.ImageGrid;

/**
 * A PNG, in base 64.
 *
 * @param gallery the heading under which it is grouped with similar pictures
 * @param subject what it is of, such as a model's name
 */
public record Picture(String gallery, String subject, String caption, String png) {
  public static Picture of(String gallery, String subject, String caption, BufferedImage image) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      ImageGrid.writePng(image, bytes);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return new Picture(
        gallery, subject, caption, Base64.getEncoder().encodeToString(bytes.toByteArray()));
  }
}
