package org.neboa.internal.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.IntFunction;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;
import org.neboa.datasets.internal.tables.write.RowOutput;

/** Does one job at a time beside the caller, so that files are read and written while it works. */
final class Helper implements AutoCloseable {
  private final boolean hasThread;
  private @Nullable FutureTask<?> job;

  /** Without a thread, a job is done when the caller waits for it. */
  Helper(boolean hasThread) {
    this.hasThread = hasThread;
  }

  /** Begins a job, once the last is done. */
  void start(IORunnable next) throws IOException {
    finish();
    job =
        new FutureTask<>(
            () -> {
              next.run();
              return true;
            });
    if (hasThread) {
      new Thread(job).start();
    }
  }

  /** Waits for the job, and throws what it threw. */
  void finish() throws IOException {
    FutureTask<?> last = job;
    job = null;
    try {
      if (last != null) {
        last.run();
        last.get();
      }
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException failure) {
      Throwable cause = requireNonNull(failure.getCause());
      Throwables.throwIfUnchecked(cause);
      throw (IOException) cause;
    }
  }

  /** The same output, with each block written as a job. The first block sets the layout. */
  RowOutput writingTo(RowOutput output) {
    if (!hasThread) {
      return output;
    }
    return new RowOutput() {
      @Override
      public void write(List<String> header, int rows, IntFunction<List<?>> row)
          throws IOException {
        start(() -> output.write(header, rows, row));
      }

      @Override
      public void imitate(char separator, boolean withHeader) {
        if (job == null) {
          output.imitate(separator, withHeader);
        }
      }

      @Override
      public void keep(Map<String, String> dtypes) {
        if (job == null) {
          output.keep(dtypes);
        }
      }
    };
  }

  /** A job that no thread has begun is dropped. */
  @Override
  public void close() throws IOException {
    if (hasThread) {
      finish();
    }
  }
}
