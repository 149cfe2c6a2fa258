package org.neboa.internal.cli;

import java.util.Locale;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.neboa.Configuration;
import org.neboa.Neboa;
import org.neboa.api.Progress;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.Spec;

/** A command that opens the library, as the common options configure it. */
abstract class Subcommand implements Runnable {
  @ParentCommand private NeboaCommand parent;
  @Spec private CommandSpec spec;

  abstract void run(Neboa neboa);

  @Override
  public final void run() {
    ParseResult parsed = spec.commandLine().getParseResult();
    Logger.getLogger("").setLevel(parsed.hasMatchedOption("verbose") ? Level.INFO : Level.OFF);
    Configuration configuration = CommonOptions.configuration(parsed, terminal().environment());
    try (Neboa neboa = Neboa.open(configuration, libraryProgress())) {
      run(neboa);
    }
  }

  /** Where the library's notes and progress go. */
  Progress libraryProgress() {
    return progress();
  }

  final Terminal terminal() {
    return parent.terminal;
  }

  /** Formats a result onto standard output. */
  final void print(String format, Object... values) {
    terminal().print(String.format(Locale.ROOT, format, values));
  }

  /** Formats a note onto standard error. */
  final void note(String format, Object... values) {
    progress().note(String.format(Locale.ROOT, format, values));
  }

  final Progress progress() {
    return new TerminalProgress(terminal());
  }
}
