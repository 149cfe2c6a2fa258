package org.neboa.internal.cli;

import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReference;
import me.tongfei.progressbar.ConsoleProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.neboa.api.Progress;

/** Progress on standard error: a bar on a screen, and an occasional line in a log. */
record TerminalProgress(Terminal terminal, AtomicReference<String> lastNote) implements Progress {

  TerminalProgress(Terminal terminal) {
    this(terminal, new AtomicReference<>(""));
  }

  /** Work that goes a block at a time would say the same for each. */
  @Override
  public void note(String message) {
    if (!message.equals(lastNote.getAndSet(message))) {
      terminal.err().println(message);
    }
  }

  @Override
  public boolean wantsToStop() {
    return terminal.stop().get();
  }

  @Override
  public Task begin(String title, long steps) {
    return terminal.interactive() ? bar(title, steps) : lines(steps);
  }

  private Task bar(String title, long steps) {
    int columns = Integer.getInteger("neboa.columns", 80);
    ProgressBar bar =
        new ProgressBarBuilder()
            .setTaskName(title)
            .setInitialMax(steps)
            .setStyle(ProgressBarStyle.ASCII)
            .setUpdateIntervalMillis(250)
            .setRenderer(TerminalProgress::render)
            .setConsumer(new ConsoleProgressBarConsumer(terminal.rawErr(), columns - 1))
            .build();
    return new Task() {
      @Override
      public void advance(long count) {
        bar.stepBy(count);
      }

      @Override
      public void milestone(String status) {
        bar.setExtraMessage(status);
      }

      @Override
      public void close() {
        bar.close();
      }
    };
  }

  /** The library's own layout has no room for an epoch's figures in 80 columns. */
  private static String render(me.tongfei.progressbar.ProgressState state, int width) {
    double done = state.getNormalizedProgress();
    int filled = (int) (done * 10);
    String bar = "#".repeat(filled) + " ".repeat(10 - filled);
    String left = timeLeft(state.getElapsedAfterStart(), done);
    String line =
        "%s [%s] %s  %s".formatted(state.getTaskName(), bar, left, state.getExtraMessage());
    return (Escapes.inCell(line) + " ".repeat(width)).substring(0, width);
  }

  private Task lines(long steps) {
    return new Task() {
      private final long start = System.nanoTime();
      private Duration nextLine = Duration.ZERO;
      private long done;

      @Override
      public void advance(long count) {
        done += count;
      }

      @Override
      public void milestone(String status) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        if (elapsed.compareTo(nextLine) >= 0) {
          note(status + "; " + timeLeft(elapsed, (double) done / steps));
          nextLine = elapsed.plusSeconds(2);
        }
      }
    };
  }

  static String timeLeft(Duration elapsed, double shareDone) {
    if (!(shareDone > 0)) {
      return "-:-- left";
    }
    long seconds = Math.round(elapsed.toMillis() / 1000.0 * (1 - shareDone) / shareDone);
    return String.format(Locale.ROOT, "%d:%02d left", seconds / 60, seconds % 60);
  }
}
