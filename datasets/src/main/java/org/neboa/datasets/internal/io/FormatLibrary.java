package org.neboa.datasets.internal.io;

import org.neboa.api.InputException;

/** The formats whose libraries are optional, and what a program must add to use each. */
public enum FormatLibrary {
  PARQUET(
      "Parquet",
      "org.apache.parquet:parquet-column and io.airlift:aircompressor",
      "org.apache.parquet.column.ColumnReader io.airlift.compress.Decompressor"),
  READING_WORKBOOKS(
      "reading a workbook", "org.dhatim:fastexcel-reader", "org.dhatim.fastexcel.reader.Row"),
  WRITING_WORKBOOKS("writing a workbook", "org.dhatim:fastexcel", "org.dhatim.fastexcel.Workbook");

  private final String task;
  private final String artifacts;
  private final String classes;

  FormatLibrary(String task, String artifacts, String classes) {
    this.task = task;
    this.artifacts = artifacts;
    this.classes = classes;
  }

  /** To be called before any class that uses the library. */
  public void require() {
    try {
      for (String name : classes.split(" ", -1)) {
        Class.forName(name, false, FormatLibrary.class.getClassLoader());
      }
    } catch (ClassNotFoundException absent) {
      throw new InputException(task + " needs " + artifacts + " on the class path", absent);
    }
  }
}
