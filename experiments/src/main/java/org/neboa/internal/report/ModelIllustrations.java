package org.neboa.internal.report;

import java.awt.image.BufferedImage;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Annealed;
import org.neboa.api.Column;
import org.neboa.api.LatentFeatures;
import org.neboa.api.LearningCurve;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.tensor.Array;
import org.neboa.datasets.internal.tables.write.ImageGrid;
import org.neboa.domain.internal.conditioning.Conditioning;

/** A report's pictures and example rows of one model. Only oblong images need their width. */
public record ModelIllustrations(
    String name, FittedModel model, Table train, Table test, OptionalInt imageWidth, Neboa neboa) {
  private static final int LEAST_IMAGE_SIDE = 8;
  private static final int SHOWN_COLUMNS = 6;
  private static final int SHOWN_ROWS = 5;
  private static final int IMAGES = 100;
  private static final int FILLS = 18;
  private static final int FILLS_ACROSS = 6;

  /** A table of many columns has many charts, so only the best model's are drawn. */
  public Section draw(boolean isBest) {
    List<Picture> pictures = new ArrayList<>();
    List<TextTable> listings = new ArrayList<>();
    Optional<LearningCurve> curve = model.learningCurve().filter(own -> own.training().size() > 1);
    curve.ifPresent(own -> pictures.add(learning(own)));
    Schema schema = model.schema();
    boolean isSquare = side() >= LEAST_IMAGE_SIDE && side() * side() == schema.width();
    int[] shown = IntStream.range(0, Math.min(SHOWN_COLUMNS, schema.width())).toArray();
    if (schema.inputs().length > 0 || schema.isSequential()) {
      return new Section(name, List.of(), listings, pictures);
    }
    boolean areBits = schema.allAre(Column.Type.BINARY);
    // Numbers are taken for grey levels only if the data says that its rows are images.
    if (imageWidth.isPresent() ? Pixels.canDraw(schema) : areBits && isSquare) {
      pictures.add(sampledImages());
      if (model.model() instanceof LatentFeatures latent) {
        pictures.add(filters(latent.filters(neboa.engine())));
      }
      filledImages().ifPresent(pictures::add);
    } else if (DensityChart.canDraw(schema)) {
      List<DensityChart> only = List.of(DensityChart.of(model, shown, train, neboa));
      BufferedImage chart = DensityChart.overlay(only, false);
      pictures.add(Picture.of("Densities", name, "Over the training rows.", chart));
    } else if (isBest) {
      Table samples = model.sample(ColumnCharts.SAMPLES).alignedTo(schema).selectColumns(shown);
      Table data = train.alignedTo(schema);
      String gallery = "Samples of " + name + " against the data";
      for (int i : shown) {
        String caption = "Column " + (i + 1) + " of " + schema.width() + ".";
        BufferedImage chart = ColumnCharts.column(data, samples, i);
        pictures.add(Picture.of(gallery, schema.names().get(i), caption, chart));
      }
      listings.add(sampledRows(samples.head(SHOWN_ROWS)));
      filledRows().ifPresent(listings::add);
    }
    return new Section(name, List.of(), listings, pictures);
  }

  private Picture learning(LearningCurve curve) {
    boolean validated = !curve.validation().isEmpty();
    LineChart chart = new LineChart(validated ? "epoch" : "iteration", "loss");
    // The first loss is mostly the starting weights', and would flatten the rest.
    List<Double> training = new ArrayList<>(curve.training());
    if (training.size() > 4) {
      training.set(0, Double.NaN);
    }
    boolean energyModel = model.model() instanceof Annealed;
    chart.line("validation", curve.validation());
    chart.line("training", energyModel && validated ? List.of() : training);
    String caption = "Lower is better.";
    if (validated) {
      int kept = curve.validation().indexOf(Collections.min(curve.validation())) + 1;
      caption = "Kept epoch %s of %s.".formatted(kept, curve.validation().size());
      caption += energyModel ? " For a large energy model the loss is not a likelihood." : "";
    }
    return Picture.of("Learning curves", name, caption, chart.draw());
  }

  private Picture sampledImages() {
    String setting = model.model().snapshot().settings().asMap().getOrDefault("chains", "");
    // With fewer Gibbs chains than samples, each chain gets a column of the grid.
    int chains = setting.matches("\\d{1,2}") ? Integer.parseInt(setting) : 0;
    int count = chains > 0 ? chains * Math.max(10, IMAGES / chains) : IMAGES;
    // Opens the backend first, so that its start-up is not timed.
    neboa.engine();
    long start = System.nanoTime();
    Table rows = model.sample(count).alignedTo(model.schema());
    String time = TextTable.duration((System.nanoTime() - start) / 1e9);
    String ending = chains > 0 ? "; each column is one of " + chains + " Gibbs chains." : ".";
    return grid("Samples", count + " drawn in " + time + ending, Pixels.ofRows(rows), chains);
  }

  private Picture filters(Array filters) {
    int units = filters.shape().extent(0);
    int count = Math.min(IMAGES, units);
    String caption = "The first %s of %s, each scaled by its largest weight.";
    return grid("Filters", caption.formatted(count, units), Pixels.ofFilters(filters, count), 0);
  }

  private Optional<Picture> filledImages() {
    Table whole = test.spread(FILLS).alignedTo(model.schema());
    Table before = erasedFrom(whole.width() / side() / 2 * side(), whole);
    String caption = "Held-out images without their lower halves, each beside one draw of it.";
    return filled(before, FittedModel.Fill.DRAW)
        .map(after -> grid("Fills", caption, Pixels.beforeAndAfter(before, after), FILLS_ACROSS));
  }

  /** With {@code across} images in each line, or as a square if that is 0. */
  private Picture grid(String gallery, String caption, Array greys, int across) {
    OptionalInt line = across > 0 ? OptionalInt.of(across) : OptionalInt.empty();
    int images = greys.shape().extent(0);
    ImageGrid grid = new ImageGrid(images, greys.shape().extent(1), OptionalInt.of(side()), line);
    return Picture.of(gallery, name, caption, grid.draw(greys));
  }

  private int side() {
    return imageWidth.orElse((int) Math.sqrt(model.schema().width()));
  }

  private TextTable sampledRows(Table samples) {
    List<String> header = new ArrayList<>(samples.schema().names());
    header.add(0, "Sample");
    List<List<String>> rows = new ArrayList<>();
    for (int row = 0; row < samples.rows(); row++) {
      rows.add(new ArrayList<>(List.of("Sample " + (row + 1))));
      for (int i = 0; i < samples.width(); i++) {
        rows.get(row).add(cell(samples, row, i));
      }
    }
    String ending = samples.width() < train.width() ? ", in their first columns." : ".";
    return new TextTable("Rows drawn from " + name + ending, header, rows);
  }

  /** Erases and fills the last column, which even a family with a fixed order can do. */
  private Optional<TextTable> filledRows() {
    int last = test.width() - 1;
    IntStream withLast =
        IntStream.range(0, test.rows()).filter(r -> !Double.isNaN(test.get(r, last)));
    Table known = test.selectRows(withLast.limit(SHOWN_ROWS).toArray());
    if (known.rows() == 0 || !known.schema().columns().equals(train.schema().columns())) {
      return Optional.empty();
    }
    Optional<Table> guessed = filled(erasedFrom(last, known), FittedModel.Fill.BEST);
    List<List<String>> rows = new ArrayList<>();
    for (int row = 0; guessed.isPresent() && row < known.rows(); row++) {
      rows.add(List.of("Row " + (row + 1), cell(known, row, last), cell(guessed.get(), row, last)));
    }
    String caption =
        "The best guesses of %s for %s, erased from held-out rows."
            .formatted(name, known.schema().names().get(last));
    return guessed.map(any -> new TextTable(caption, List.of("Row", "Erased", "Filled"), rows));
  }

  private static Table erasedFrom(int column, Table rows) {
    return Tables.map(rows, rows.schema(), (row, i) -> i < column ? rows.get(row, i) : Double.NaN);
  }

  /** Empty if the model cannot fill these blanks. */
  private Optional<Table> filled(Table rows, FittedModel.Fill how) {
    boolean canFill = Conditioning.of(model.model(), neboa.engine()).canFill(rows);
    return canFill ? Optional.of(model.impute(rows, how)) : Optional.empty();
  }

  private static String cell(Table rows, int row, int index) {
    Column column = rows.schema().columns().get(index);
    double value = rows.get(row, index);
    boolean isReal = column.type() == Column.Type.REAL && column.notation().time().isEmpty();
    return column.spell(
        isReal ? BigDecimal.valueOf(value).round(new MathContext(5)).doubleValue() : value);
  }
}
