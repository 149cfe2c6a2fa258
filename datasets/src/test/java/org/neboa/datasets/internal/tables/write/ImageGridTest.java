package org.neboa.datasets.internal.tables.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.Raster;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;

class ImageGridTest {
  @Test
  void eachRowIsAnImageReadAcrossThenDown() throws IOException {
    Array rows =
        Array.vector(0, 1, 0.2, 0, 0, 0, /* second */ 0, 0, 0, 1, 0, 0).reshape(Shape.of(2, 6));
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    new ImageGrid(2, 6, OptionalInt.of(3), OptionalInt.empty()).write(rows, png);

    Raster picture = ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRaster();
    assertThat(List.of(picture.getWidth(), picture.getHeight()))
        .containsExactly(2 * 50 + 2, 34 + 2);
    assertThat(IntStream.of(2, 18, 34, 52).map(x -> picture.getSample(x, 2, 0)))
        .containsExactly(0, 255, 51, 0);
    assertThat(IntStream.of(2, 18, 34, 52).map(x -> picture.getSample(x, 18, 0)))
        .containsExactly(0, 0, 0, 255);
  }

  @Test
  void impossiblePicturesAreRefused() {
    assertThatThrownBy(() -> new ImageGrid(1, 6, OptionalInt.empty(), OptionalInt.empty()))
        .hasMessageContaining("--width");
    assertThatThrownBy(() -> new ImageGrid(1, 6, OptionalInt.of(4), OptionalInt.empty()))
        .hasMessageContaining("must divide");
    assertThatThrownBy(
            () -> new ImageGrid(1_000_000, 784, OptionalInt.empty(), OptionalInt.empty()))
        .hasMessageContaining("pixels");
  }
}
