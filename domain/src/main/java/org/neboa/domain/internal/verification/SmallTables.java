package org.neboa.domain.internal.verification;

import java.util.Arrays;
import java.util.List;
import org.neboa.api.Column;
import org.neboa.api.Family;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.Settings;
import org.neboa.api.Table;
import org.neboa.api.tensor.Named;
import org.neboa.api.tensor.Randomness;
import org.neboa.domain.internal.math.Vectors;
import org.neboa.domain.internal.privacy.PrivateFamily;
import org.neboa.domain.internal.rows.Refuse;
import org.neboa.domain.internal.rows.RowGroups;

/** Small tables with dependent columns, for families to be verified on. */
public final class SmallTables {
  private static final int ROWS = 200;

  /** More than one block of 16 positions, and not a multiple of any vector's width. */
  private static final int BITS = 19;

  private static final int NARROW_BITS = 8;
  private static final Column AMOUNT = Column.real("amount");
  private static final Column COUNT = Column.integer("count");
  private static final Column KIND = Column.categorical("kind", List.of("a", "b", "c"));

  private SmallTables() {}

  /** The tables that a family reads as they are, by name. */
  public static Named<Table> readableBy(Family family, Settings settings, long seed) {
    Refuse.when(
        family instanceof PrivateFamily,
        family.name() + " draws new noise in each fit, and uses no backend");
    Schema mixed = Schema.of(AMOUNT, COUNT, KIND, Column.binary("flag"));
    Named<Table> readable = readable(family, settings, tables(BITS, 3, mixed, seed));
    String none = " reads none of the built-in tables; give it one with --data";
    Refuse.when(readable.names().isEmpty(), family.name() + none);
    return readable;
  }

  /** The same with few enough columns to sum over every row. There may be none. */
  public static Named<Table> narrow(Family family, Settings settings, long seed) {
    return readable(family, settings, tables(NARROW_BITS, 2, Schema.of(AMOUNT, COUNT, KIND), seed));
  }

  private static Named<Table> tables(int bits, int reals, Schema mixed, long seed) {
    Randomness random = Randomness.of(seed).branch("verify");
    return Named.of("bits", Schema.binary(bits))
        .with("reals", Schema.real(reals))
        .with("mixed", mixed)
        .map(schema -> RowGroups.generated(schema, ROWS, r -> row(schema, random.branch(r))));
  }

  private static Named<Table> readable(Family family, Settings settings, Named<Table> all) {
    Named<Table> readable = all.only(name -> readsAsItIs(family, settings, all.get(name)));
    if (readable.names().isEmpty() && family.takesSequences()) {
      Named<Table> keyed = all.map(SmallTables::inSequences);
      readable = keyed.only(name -> readsAsItIs(family, settings, keyed.get(name)));
    }
    return readable.has("mixed") ? readable.only(name -> !name.equals("reals")) : readable;
  }

  private static Table inSequences(Table rows) {
    return rows.withColumn(
            0, Column.integer("key"), Vectors.of(ROWS, r -> Math.floor(Math.sqrt(8.0 * r))))
        .inSequences("key");
  }

  private static boolean readsAsItIs(Family family, Settings settings, Table rows) {
    try {
      return family.reads(rows, settings).schema().equals(rows.schema());
    } catch (InputException unfit) {
      return false;
    }
  }

  /** A chain of correlated normals, each rounded as its column needs. */
  private static double[] row(Schema schema, Randomness randomness) {
    double[] row = randomness.normals(schema.width());
    Arrays.parallelPrefix(row, (before, noise) -> 0.8 * before + 0.6 * noise);
    for (int i = 0; i < row.length; i++) {
      row[i] =
          switch (schema.columns().get(i).type()) {
            case REAL -> row[i];
            case INTEGER -> Math.rint(3 * row[i]);
            case CATEGORICAL -> 1 + Math.signum(Math.rint(row[i]));
            case BINARY -> row[i] > 0 ? 1 : 0;
          };
    }
    return row;
  }
}
