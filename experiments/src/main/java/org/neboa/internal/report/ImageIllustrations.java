package org.neboa.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.LatentFeatures;
import org.neboa.api.Setting;
import org.neboa.api.Table;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.internal.charts.Pixels;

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
      int count = Math.min(FILTERS, filters.shape().extent(0));
      pictures.add(
          grid(
              "Filters",
              "The first "
                  + count
                  + " of "
                  + filters.shape().extent(0)
                  + ", each scaled by its largest weight.",
              Pixels.ofFilters(filters, count),
              OptionalInt.empty()));
    }
    fills(heldOut.spread(FILLS).alignedTo(model.schema())).ifPresent(pictures::add);
    return pictures;
  }

  private Picture samples() {
    String chains =
        model.model().snapshot().settings().asMap().getOrDefault("chains", Setting.AUTO);
    OptionalInt across =
        !chains.matches("[1-9]\\d{0,8}") || Integer.parseInt(chains) >= SAMPLES
            ? OptionalInt.empty()
            : OptionalInt.of(Integer.parseInt(chains));
    int count =
        across.isPresent()
            ? across.getAsInt() * Math.max(10, SAMPLES / across.getAsInt())
            : SAMPLES;
    // The backend's start is no part of the time.
    neboa.engine();
    long start = System.nanoTime();
    Table rows = model.sample(count);
    String time = TextTable.duration((System.nanoTime() - start) / 1e9);
    return grid(
        "Samples",
        count
            + " drawn in "
            + time
            + (across.isPresent() ? "; each column is one of " + chains + " Gibbs chains." : "."),
        rows.toArray(),
        across);
  }

  /** Nothing for a model that cannot condition on the upper half. */
  private Optional<Picture> fills(Table whole) {
    int known = whole.width() / width / 2 * width;
    Table before = ModelIllustrations.erasedFrom(known, whole);
    return ModelIllustrations.filled(model, before, FittedModel.Fill.DRAW, neboa)
        .map(
            after ->
                grid(
                    "Fills",
                    "Held-out images without their lower halves, each beside one draw of it.",
                    Pixels.beforeAndAfter(before, after),
                    OptionalInt.of(FILLS_ACROSS)));
  }

  private Picture grid(String gallery, String caption, Array greys, OptionalInt across) {
    return Picture.of(
        gallery,
        name,
        caption,
        new ImageGrid(
                greys.shape().extent(0), greys.shape().extent(1), OptionalInt.of(width), across)
            .draw(greys));
  }
}
