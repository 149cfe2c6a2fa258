package org.neboa.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.awt.image.BufferedImage;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.FitOptions;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.BitProbabilities;
import org.neboa.api.MeanField;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.domain.testing.BitTables;
import org.neboa.domain.testing.NumberTables;

/** Grey pictures, overlaid densities, a latent tree's graph, and the NADE of an RBM. */
class ThesisCommandsTest {
  @TempDir Path folder;

  /** Each image is black, grey, grey and white, a little noise apart. */
  @ParameterizedTest
  @ValueSource(strings = {"conv-nade", "gmm", "latent-tree"})
  void anyFamilysSamplesAreDrawnInGrey(String family) throws IOException {
    Random random = new Random(1);
    StringBuilder rows = new StringBuilder("a,b,c,d\n");
    for (int r = 0; r < 300; r++) {
      rows.append(
          "%s,%s,%s,%s%n"
              .formatted(
                  random.nextInt(3),
                  60 + random.nextInt(3),
                  120 + random.nextInt(3),
                  238 + random.nextInt(3)));
    }
    Files.writeString(folder.resolve("greys.csv"), rows);
    run("fit --data ~/greys.csv --no-percentiles --out ~/m --model " + family).succeeded();
    run("sample ~/m -n 1 --out ~/one.png").succeeded();
    Raster pixels = ImageIO.read(folder.resolve("one.png").toFile()).getRaster();
    int[] greys =
        IntStream.range(0, 4)
            .map(i -> pixels.getSample(8 + 16 * (i % 2), 8 + 16 * (i / 2), 0))
            .toArray();
    assertThat(Arrays.stream(greys).asDoubleStream().toArray())
        .containsExactly(new double[] {0, 64, 128, 255}, within(12.0));
    String figures = run("evaluate ~/m --data ~/greys.csv").succeeded();
    if (family.equals("gmm")) {
      assertThat(figures).doesNotContain("bits_per_cell");
    } else {
      double bits = Double.parseDouble(figures.replaceAll("(?s).*bits_per_cell +(\\S+).*", "$1"));
      assertThat(bits).isCloseTo(Math.log(3) / Math.log(2), within(0.5));
    }
  }

  @Test
  void plotGivesEachModelItsColour() throws IOException {
    write(NumberTables.clusters(100, 1));
    run("fit --data ~/rows.csv --out ~/a --model gmm").succeeded();
    run("fit --data ~/rows.csv --out ~/b --model kde").succeeded();
    run("plot ~/a ~/b --data ~/rows.csv --out ~/both.png").succeeded();
    BufferedImage picture = ImageIO.read(folder.resolve("both.png").toFile());
    int[] colours =
        picture.getRGB(0, 0, picture.getWidth(), picture.getHeight(), null, 0, picture.getWidth());
    for (int colour : new int[] {0xffc2410c, 0xff1d4ed8}) {
      assertThat(Arrays.stream(colours).filter(own -> own == colour).count()).isGreaterThan(200);
    }
  }

  @Test
  void aLatentTreeIsDrawnAlongItsChain() throws IOException {
    write(BitTables.chain(500, 3, 0.9, 1));
    run("fit --data ~/rows.csv --out ~/m --model latent-tree --set epochs=1").succeeded();
    run("convert ~/m --out ~/m.dot").succeeded();
    assertThat(
            Files.readAllLines(folder.resolve("m.dot")).stream()
                .filter(line -> line.contains("->"))
                .map(line -> line.replaceAll("[\" ;]", "")))
        .containsExactlyInAnyOrder(
            "z(x1)->z(x0)", "z(x1)->z(x2)", "z(x0)->x0", "z(x1)->x1", "z(x2)->x2");
  }

  @Test
  void aNadeStartsAsItsRbmsMeanField() {
    Table rows = BitTables.chain(200, 5, 0.9, 1);
    try (Neboa neboa = Neboa.open()) {
      FittedModel rbm = neboa.fit("rbm", Settings.of("hidden", 3).with("centred", false), rows);
      Settings still = Settings.of("epochs", 1).with("learning-rate", 1e-12);
      FittedModel nade = neboa.fit("nade", FitOptions.of(still).from(rbm), rows);
      Array expected = rbm.as(MeanField.class, "").conditionals(rows, 1, neboa.engine());
      assertThat(
              nade.as(BitProbabilities.class, "").probabilities(rows, neboa.engine()).toDoubles())
          .containsExactly(expected.toDoubles(), within(1e-5));
    }
  }

  private void write(Table rows) {
    try (Neboa neboa = Neboa.open()) {
      neboa.write(rows, folder.resolve("rows.csv"));
    }
  }

  private Run run(String line) {
    return Run.in(folder, line);
  }
}
