package org.neboa.internal.report;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import org.neboa.datasets.internal.tables.write.ImageGrid;

/** A PNG in base 64 of a subject, such as a model, under a gallery's heading with similar ones. */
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
