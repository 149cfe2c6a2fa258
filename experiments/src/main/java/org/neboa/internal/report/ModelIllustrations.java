package org.neboa.internal.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.Annealed;
import org.neboa.api.BlanksException;
import org.neboa.api.Column;
import org.neboa.api.Imputer;
import org.neboa.api.LearningCurve;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.internal.charts.ColumnCharts;
import org.neboa.internal.charts.DensityCharts;
import org.neboa.internal.charts.LineChart;
import org.neboa.internal.charts.Marginal;

/**
 * What a report shows of one model besides its figure.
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
    } else if (schema.width() <= 2 && schema.columns().stream().noneMatch(Column::hasStates)) {
      pictures.add(
          Picture.of(
              "Densities",
              name,
              "Over the training rows.",
              new DensityCharts(Marginal.of(model, shown, neboa), train).draw(false)));
    } else if (isBest) {
      Table samples = model.sample(ColumnCharts.SAMPLES).selectColumns(shown);
      Table data = train.alignedTo(schema);
      for (int i : shown) {
        pictures.add(
            Picture.of(
                "Samples of " + name + " against the data",
                schema.names().get(i),
                "Column " + (i + 1) + " of " + schema.width() + ".",
                ColumnCharts.draw(data, samples, i)));
      }
      listings.add(listing(samples.head(SHOWN_ROWS)));
      fills().ifPresent(listings::add);
    }
    return new Section(name, List.of(), listings, pictures);
  }

  /** The rows with every cell blank from this column on. */
  static Table erasedFrom(int column, Table rows) {
    Table.Builder erased = new Table.Builder(rows.schema(), rows.rows());
    for (int r = 0; r < rows.rows(); r++) {
      double[] row = rows.row(r);
      Arrays.fill(row, column, row.length, Double.NaN);
      erased.add(row);
    }
    return erased.build();
  }

  /** Empty if the model cannot fill these blanks. */
  static Optional<Table> filled(FittedModel model, Table rows, FittedModel.Fill how, Neboa neboa) {
    if (!(model.model() instanceof Imputer imputer)) {
      return Optional.empty();
    }
    long seed = neboa.configuration().seed();
    try {
      return Optional.of(
          how == FittedModel.Fill.DRAW
              ? imputer.draw(rows, seed, neboa.engine())
              : imputer.guess(rows, seed, neboa.engine()));
    } catch (BlanksException unable) {
      return Optional.empty();
    }
  }

  private Picture learning(LearningCurve curve) {
    boolean validated = !curve.validation().isEmpty();
    LineChart chart = new LineChart(validated ? "epoch" : "iteration", "loss");
    // The first loss is mostly the starting weights', and would flatten the rest.
    int skipped = curve.training().size() > 4 ? 1 : 0;
    List<Double> training =
        IntStream.range(0, curve.training().size())
            .mapToObj(i -> i < skipped ? Double.NaN : curve.training().get(i))
            .toList();
    boolean contrast = model.model() instanceof Annealed;
    chart
        .line("validation", curve.validation())
        .line("training", contrast && validated ? List.of() : training);
    String caption =
        !validated
            ? "Lower is better."
            : "Kept epoch "
                + (curve.validation().indexOf(Collections.min(curve.validation())) + 1)
                + " of "
                + curve.validation().size()
                + (contrast ? ". For a large energy model the loss is no likelihood." : ".");
    return Picture.of("Learning curves", name, caption, chart.draw());
  }

  private TextTable listing(Table samples) {
    List<String> header =
        Stream.concat(Stream.of("Sample"), samples.schema().names().stream()).toList();
    return new TextTable(
        "Rows drawn from "
            + name
            + (samples.width() < train.width() ? ", in their first columns." : "."),
        header,
        IntStream.range(0, samples.rows())
            .mapToObj(
                row ->
                    Stream.concat(
                            Stream.of("Sample " + (row + 1)),
                            IntStream.range(0, samples.width())
                                .mapToObj(i -> cell(samples, row, i)))
                        .toList())
            .toList());
  }

  /** The last column, since every family that fills can fill that. */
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
    return filled(model, erasedFrom(last, known), FittedModel.Fill.BEST, neboa)
        .map(
            guessed ->
                new TextTable(
                    "The best guesses of "
                        + name
                        + " for "
                        + known.schema().names().get(last)
                        + ", erased from held-out rows.",
                    List.of("Row", "Erased", "Filled"),
                    IntStream.range(0, known.rows())
                        .mapToObj(
                            row ->
                                List.of(
                                    "Row " + (row + 1),
                                    cell(known, row, last),
                                    cell(guessed, row, last)))
                        .toList()));
  }

  private static String cell(Table rows, int row, int index) {
    Column column = rows.schema().columns().get(index);
    double value = rows.get(row, index);
    return column.spell(
        column.type() == Column.Type.REAL
            ? BigDecimal.valueOf(value).round(SHOWN_DIGITS).doubleValue()
            : value);
  }
}
