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
import org.neboa.api.LearningCurve;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Tables;
import org.neboa.domain.internal.conditioning.Conditioning;

/**
 * The pictures and example rows that a report shows for one model.
 *
 * @param imageWidth given if the rows are images that are not square
 */
public record ModelIllustrations(
    String name,
    FittedModel model,
    Table train,
    Table heldOut,
    OptionalInt imageWidth,
    Neboa neboa) {
  private static final int LEAST_IMAGE_SIDE = 8;
  private static final int SHOWN_COLUMNS = 6;
  private static final int SHOWN_ROWS = 5;
  private static final MathContext SHOWN_DIGITS = new MathContext(5);

  /** A table of many columns has many charts, so only the best model's are drawn. */
  public Section draw(Optional<LearningCurve> curve, boolean isBest) {
    List<Picture> pictures = new ArrayList<>();
    List<TextTable> listings = new ArrayList<>();
    curve.filter(own -> own.training().size() > 1).ifPresent(own -> pictures.add(learning(own)));
    Schema schema = model.schema();
    int side = imageWidth.orElse((int) Math.sqrt(schema.width()));
    int[] shown = IntStream.range(0, Math.min(SHOWN_COLUMNS, schema.width())).toArray();
    if (schema.allAre(Column.Type.BINARY)
        && (imageWidth.isPresent()
            || (side >= LEAST_IMAGE_SIDE && side * side == schema.width()))) {
      pictures.addAll(new ImageIllustrations(name, model, side, neboa).of(heldOut));
    } else if (DensityChart.canDraw(schema)) {
      DensityChart chart = DensityChart.of(model, shown, train, neboa);
      pictures.add(Picture.of("Densities", name, "Over the training rows.", chart.draw(false)));
    } else if (isBest) {
      Table samples =
          model.sample(ColumnCharts.SAMPLES).alignedTo(model.schema()).selectColumns(shown);
      Table data = train.alignedTo(schema);
      String gallery = "Samples of " + name + " against the data";
      for (int i : shown) {
        String caption = "Column " + (i + 1) + " of " + schema.width() + ".";
        BufferedImage chart = ColumnCharts.draw(data, samples, i);
        pictures.add(Picture.of(gallery, schema.names().get(i), caption, chart));
      }
      listings.add(sampleTable(samples.head(SHOWN_ROWS)));
      fills().ifPresent(listings::add);
    }
    return new Section(name, List.of(), listings, pictures);
  }

  /** The rows with every cell blank from this column on. */
  static Table erasedFrom(int column, Table rows) {
    return Tables.map(rows, rows.schema(), (row, i) -> i < column ? rows.get(row, i) : Double.NaN);
  }

  /** Empty if the model cannot fill these blanks. */
  static Optional<Table> filled(FittedModel model, Table rows, FittedModel.Fill how, Neboa neboa) {
    return Optional.of(rows)
        .filter(Conditioning.of(model.model(), neboa.engine())::canFill)
        .map(own -> model.impute(own, how));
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
    chart
        .line("validation", curve.validation())
        .line("training", energyModel && validated ? List.of() : training);
    String caption = "Lower is better.";
    if (validated) {
      int kept = curve.validation().indexOf(Collections.min(curve.validation())) + 1;
      caption =
          "Kept epoch %s of %s.".formatted(kept, curve.validation().size())
              + (energyModel ? " For a large energy model the loss is not a likelihood." : "");
    }
    return Picture.of("Learning curves", name, caption, chart.draw());
  }

  private TextTable sampleTable(Table samples) {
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
  private Optional<TextTable> fills() {
    int last = heldOut.width() - 1;
    Table known =
        heldOut.selectRows(
            IntStream.range(0, heldOut.rows())
                .filter(row -> !Double.isNaN(heldOut.get(row, last)))
                .limit(SHOWN_ROWS)
                .toArray());
    if (known.rows() == 0 || !known.schema().columns().equals(train.schema().columns())) {
      return Optional.empty();
    }
    Optional<Table> guessed = filled(model, erasedFrom(last, known), FittedModel.Fill.BEST, neboa);
    List<List<String>> rows = new ArrayList<>();
    for (int row = 0; guessed.isPresent() && row < known.rows(); row++) {
      rows.add(List.of("Row " + (row + 1), cell(known, row, last), cell(guessed.get(), row, last)));
    }
    String caption =
        "The best guesses of %s for %s, erased from held-out rows."
            .formatted(name, known.schema().names().get(last));
    return guessed.map(any -> new TextTable(caption, List.of("Row", "Erased", "Filled"), rows));
  }

  private static String cell(Table rows, int row, int index) {
    Column column = rows.schema().columns().get(index);
    double value = rows.get(row, index);
    return column.spell(
        column.type() == Column.Type.REAL && column.notation().time().isEmpty()
            ? BigDecimal.valueOf(value).round(SHOWN_DIGITS).doubleValue()
            : value);
  }
}
