package org.neboa.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.api.tensor.Shape;
import org.neboa.datasets.internal.tables.write.ImageGrid;

/** Samples, filters and fills of a model whose rows are images. */
record ImageIllustrations(String name, FittedModel model, int width, Neboa neboa) {
  private static final int SAMPLES = 100;
  private static final int FILTERS = 100;
  private static final int FILLS = 18;
  private static final int FILLS_ACROSS = 6;

  List<Picture> of(Table heldOut) {
    List<Picture> pictures = new ArrayList<>(List.of(samples()));
    if (model.model() instanceof LatentFeatures latent) {
      Array filters = latent.filters(neboa.engine());
      int units = filters.shape().extent(0);
      int count = Math.min(FILTERS, units);
      String caption =
          "The first %s of %s, each scaled by its largest weight.".formatted(count, units);
      pictures.add(grid("Filters", caption, Pixels.ofFilters(filters, count), 0));
    }
    fills(heldOut.spread(FILLS).alignedTo(model.schema())).ifPresent(pictures::add);
    return pictures;
  }

  private Picture samples() {
    String setting = model.model().snapshot().settings().asMap().getOrDefault("chains", "");
    // With fewer Gibbs chains than samples, each chain gets a column of the grid.
    int chains = setting.matches("\\d{1,2}") ? Integer.parseInt(setting) : 0;
    int count = chains > 0 ? chains * Math.max(10, SAMPLES / chains) : SAMPLES;
    // Opens the backend first, so that its start-up is not timed.
    neboa.engine();
    long start = System.nanoTime();
    Table rows = model.sample(count).alignedTo(model.schema());
    String time = TextTable.duration((System.nanoTime() - start) / 1e9);
    String ending = chains > 0 ? "; each column is one of " + chains + " Gibbs chains." : ".";
    return grid("Samples", count + " drawn in " + time + ending, rows.toArray(), chains);
  }

  /** Empty if the model cannot condition on the upper half. */
  private Optional<Picture> fills(Table whole) {
    int known = whole.width() / width / 2 * width;
    Table before = ModelIllustrations.erasedFrom(known, whole);
    String caption = "Held-out images without their lower halves, each beside one draw of it.";
    return ModelIllustrations.filled(model, before, FittedModel.Fill.DRAW, neboa)
        .map(after -> grid("Fills", caption, Pixels.beforeAndAfter(before, after), FILLS_ACROSS));
  }

  /** With {@code across} images in each line, or as a square if that is 0. */
  private Picture grid(String gallery, String caption, Array greys, int across) {
    OptionalInt line = across > 0 ? OptionalInt.of(across) : OptionalInt.empty();
    Shape shape = greys.shape();
    ImageGrid grid = new ImageGrid(shape.extent(0), shape.extent(1), OptionalInt.of(width), line);
    return Picture.of(gallery, name, caption, grid.draw(greys));
  }
}
