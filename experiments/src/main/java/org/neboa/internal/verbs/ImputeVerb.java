package org.neboa.internal.verbs;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.neboa.api.Autoregressive;
import org.neboa.api.Imputer;
import org.neboa.api.InputException;
import org.neboa.api.Sequential;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Binding;
import org.neboa.api.internal.binding.Tables;
import org.neboa.api.tensor.Engine;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.conditioning.Conditioning;
import org.neboa.domain.internal.conditioning.FitUncertainty;
import org.neboa.domain.internal.conditioning.KeyedDraws;
import org.neboa.domain.internal.evaluation.RowScorer;

/**
 * Fills blanks, and leaves the known cells untouched. The result has the model's columns, with any
 * labels that it lacks after its own.
 *
 * @param draws whether a row's blanks are drawn together, or each gets its own best guess
 * @param columns the only ones whose fills are kept; with none, all are
 */
public record ImputeVerb(boolean draws, long seed, List<String> columns) {
  private static final int MOST_IMPUTATIONS = 1000;

  /** Refuses a number of imputations that is out of range. */
  public static void requireDraws(int count) {
    if (count < 1 || count > MOST_IMPUTATIONS) {
      throw new InputException(
          "the number of draws must be from 1 to " + MOST_IMPUTATIONS + ", not " + count);
    }
  }

  /** For multiple imputation: independent fills, which allow for the uncertainty of the fit. */
  public List<Table> multiple(ModelContext model, Table given, long rowsBefore, int count) {
    requireDraws(count);
    Optional<FitUncertainty> uncertainty = uncertainty(model, model.bind(given).known());
    Randomness randomness = Randomness.of(seed).branch("draws");
    List<Table> fills = new ArrayList<>();
    for (int draw = 0; draw < count; draw++) {
      ImputeVerb own = new ImputeVerb(true, randomness.branch(draw).asLong(), columns);
      fills.add(own.fill(model, given, rowsBefore, uncertainty));
    }
    return List.copyOf(fills);
  }

  private static Optional<FitUncertainty> uncertainty(ModelContext model, Table known) {
    Imputer imputer = model.as(Imputer.class, "cannot fill blanks");
    // A model that was given, and not fitted, has no error.
    if (model.provenance().isEmpty()
        || imputer instanceof Sequential
        || !known.hasBlanks()
        || !Conditioning.of(imputer, model.engine().get()).canFill(known)) {
      return Optional.empty();
    }
    int trainingRows = model.provenance().orElseThrow().trainingRows();
    // An old model knows no shares of blanks.
    IntToDoubleFunction filled =
        i ->
            Double.isNaN(model.baseline().blankShare(i))
                ? (double) known.known(i).count() / known.rows()
                : 1 - model.baseline().blankShare(i);
    IntToDoubleFunction cells = i -> trainingRows * filled.applyAsDouble(i);
    return Optional.of(model.run(on -> new FitUncertainty(imputer, known, cells, on.engine())));
  }

  /** One part of a longer table, filled as it would be after {@code rowsBefore} other rows. */
  public Table fill(ModelContext model, Table given, long rowsBefore) {
    return fill(model, given, rowsBefore, Optional.empty());
  }

  private Table fill(
      ModelContext model, Table given, long rowsBefore, Optional<FitUncertainty> uncertainty) {
    Imputer imputer = model.as(Imputer.class, "cannot fill blanks");
    Set<Integer> wanted = columns.stream().map(model.schema()::indexOf).collect(Collectors.toSet());
    Binding rows = model.bind(given);
    Table filled = model.run(scorer -> fill(imputer, scorer, rows, rowsBefore, uncertainty));
    Table.Cells cells = (row, i) -> (wanted.contains(i) ? filled : rows.all()).get(row, i);
    return wanted.isEmpty() ? filled : Tables.map(filled, filled.schema(), cells);
  }

  private Table fill(
      Imputer imputer,
      RowScorer scorer,
      Binding rows,
      long rowsBefore,
      Optional<FitUncertainty> uncertainty) {
    scorer.noteUnseen(rows, "each is kept, and tells nothing of the blanks");
    if (imputer instanceof Autoregressive inOrder && hasGaps(rows.all(), inOrder.order())) {
      String note =
          "Blanks that come before a known cell in the order of %s are filled by importance resampling, so those fills are approximate.";
      scorer.progress().note(note.formatted(imputer.snapshot().family()));
    }
    Engine engine = scorer.engine();
    BiFunction<Table, Long, Table> ofBlock =
        (block, own) ->
            draws ? imputer.draw(block, own, engine) : imputer.guess(block, own, engine);
    boolean isOneBlock =
        imputer instanceof Sequential
            || (!draws && imputer instanceof KeyedDraws.GuessesEachRowAlone);
    UnaryOperator<Table> fill =
        known -> {
          LongFunction<Table> plain =
              own ->
                  isOneBlock
                      ? ofBlock.apply(known, own)
                      : KeyedDraws.fill(known, own, rowsBefore, draws, ofBlock, engine.backend());
          return uncertainty.isPresent()
              ? uncertainty.get().fill(known, seed, rowsBefore, plain)
              : plain.apply(seed);
        };
    return FileLook.filled(rows, scorer, fill);
  }

  private static boolean hasGaps(Table rows, int[] order) {
    for (int row = 0; row < rows.rows(); row++) {
      for (int i = 1; i < order.length; i++) {
        if (Double.isNaN(rows.get(row, order[i - 1])) && !Double.isNaN(rows.get(row, order[i]))) {
          return true;
        }
      }
    }
    return false;
  }
}
