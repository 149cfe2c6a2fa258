package org.neboa.datasets.internal.tables;

import java.io.BufferedOutputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.neboa.api.InputException;
import org.neboa.api.Table;
import org.neboa.datasets.internal.io.FormatLibrary;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.tables.json.JsonOutput;
import org.neboa.datasets.internal.tables.parquet.ParquetOutput;
import org.neboa.datasets.internal.tables.workbook.WorkbookOutput;
import org.neboa.datasets.internal.tables.write.CsvOutput;
import org.neboa.datasets.internal.tables.write.RowOutput;

/** Writes rows in the format that a file's name ends in. Any other name gets CSV. */
public final class TableWriter {
  private static final int BUFFER = 1 << 16;

  private TableWriter() {}

  /** The content of a file with this name. {@code rawText} is as {@link CsvOutput} takes it. */
  public static OutputFile.Content content(String name, boolean rawText, RowOutput.Content rows) {
    int dot = Math.max(0, name.lastIndexOf('.'));
    return switch (name.substring(dot).toLowerCase(Locale.ROOT)) {
      case ".gz" -> zipped(content(name.substring(0, dot), rawText, rows));
      case ".zip", ".bz2", ".xz", ".zst" ->
          throw new InputException(
              name + ": the only compression that can be written is gzip; end the name in .gz");
      case ".parquet", ".pq" -> {
        FormatLibrary.PARQUET.require();
        yield out -> ParquetOutput.write(out, rows);
      }
      case ".xlsx" -> {
        FormatLibrary.WRITING_WORKBOOKS.require();
        yield out -> WorkbookOutput.write(out, rows);
      }
      case ".jsonl", ".ndjson" -> out -> JsonOutput.write(out, false, rows);
      case ".json" -> out -> JsonOutput.write(out, true, rows);
      default -> out -> rows.writeTo(new CsvOutput(out, rawText));
    };
  }

  public static void write(Table rows, Path file) {
    OutputFile.Content content = content(file.toString(), false, out -> out.write(rows));
    OutputFile.at(file).write(content);
  }

  private static OutputFile.Content zipped(OutputFile.Content plain) {
    return out -> {
      // A write that fails must not end as a whole member does, so this is no try block.
      OutputStream gzip = new GZIPOutputStream(CloseShieldOutputStream.wrap(out), BUFFER);
      OutputStream zipped = new BufferedOutputStream(gzip, BUFFER);
      plain.writeTo(zipped);
      zipped.close();
    };
  }
}
