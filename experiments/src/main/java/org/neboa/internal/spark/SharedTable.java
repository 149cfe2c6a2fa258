package org.neboa.internal.spark;

import java.io.Serializable;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Schema;
import org.neboa.api.Table;
import org.neboa.datasets.internal.models.Packing;

/** A table or a schema for a broadcast. Each process that receives it unpacks it once. */
final class SharedTable implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] bytes;
  private transient @Nullable Table table;

  private SharedTable(byte[] bytes) {
    this.bytes = bytes;
  }

  static Broadcast<SharedTable> of(Table rows, SparkContext spark) {
    return JavaSparkContext.fromSparkContext(spark).broadcast(new SharedTable(Packing.pack(rows)));
  }

  static Broadcast<SharedTable> of(Schema schema, SparkContext spark) {
    return of(Table.blank(schema, 0), spark);
  }

  synchronized Table table() {
    if (table == null) {
      table = Packing.table(bytes);
    }
    return table;
  }

  Schema schema() {
    return table().schema();
  }
}
