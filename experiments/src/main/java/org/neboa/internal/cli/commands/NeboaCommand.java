package org.neboa.internal.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.tensor.Shape;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.internal.cli.terminal.StoppedException;
import org.neboa.internal.cli.terminal.Terminal;
import org.neboa.internal.installed.Version;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command tree, and how its failures become messages and exit statuses. */
@Command(
    name = "neboa",
    description =
        "Fits a probability distribution to rows of data, then scores, samples and completes rows.",
    mixinStandardHelpOptions = true,
    versionProvider = NeboaCommand.Versions.class,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    commandListHeading = "",
    subcommands = {
      DemoCommand.class,
      FitCommand.class,
      CompareCommand.class,
      EvaluateCommand.class,
      ScoreCommand.class,
      SampleCommand.class,
      ImputeCommand.class,
      ClassifyCommand.class,
      InferCommand.class,
      ConvertCommand.class,
      PlotCommand.class,
      FeaturesCommand.class,
      FiltersCommand.class,
      EntropyCommand.class,
      RunCommand.class,
      VerifyCommand.class,
      InfoCommand.class,
      ModelsCommand.class,
      DatasetsCommand.class,
      BenchCommand.class,
      CompletionCommand.class,
      CommandLine.HelpCommand.class
    })
public final class NeboaCommand {
  private static final int FAILURE = 1;
  private static final int BAD_INPUT = 2;

  private static final int INTERRUPTED = 130;

  /** What a shell reports for a writer whose reader has gone. */
  private static final int CLOSED_PIPE = 141;

  /** The help's headings, by the first command under each. */
  private static final Map<String, String> HEADINGS =
      Map.of(
          "demo", "Fit a model",
          "evaluate", "Use a model",
          "infer", "Work with a Bayesian or Markov network",
          "plot", "Look inside a model",
          "run", "Run experiments and checks",
          "info", "Learn about a model or this installation");

  final Terminal terminal;

  private NeboaCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  public static int run(Terminal terminal, String... args) {
    try {
      return tree(terminal).execute(args.length == 0 ? new String[] {"--help"} : args);
    } catch (OutOfMemoryError exhausted) {
      return new NeboaCommand(terminal)
          .report(
              FAILURE,
              "out of memory; use fewer rows or a smaller model, or give Java more with JAVA_OPTS=-Xmx8g");
    }
  }

  public static CommandLine tree(Terminal terminal) {
    NeboaCommand root = new NeboaCommand(terminal);
    CommandLine tree = new CommandLine(root);
    EnumWords.register(tree);
    tree.getHelpSectionMap()
        .put(
            CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST,
            NeboaCommand::commandsByTask);
    return tree.setOut(new PrintWriter(terminal.out(), true, UTF_8))
        .setErr(new PrintWriter(terminal.err(), true, UTF_8))
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((fault, ignored) -> root.misused(fault))
        .setExecutionExceptionHandler((failure, command, parsed) -> root.failed(failure, parsed));
  }

  private static String commandsByTask(CommandLine.Help help) {
    return Pattern.compile("(?m)^  (\\S+)")
        .matcher(help.commandList())
        .replaceAll(
            line ->
                HEADINGS.containsKey(line.group(1))
                    ? "%n%s:%n$0".formatted(HEADINGS.get(line.group(1)))
                    : "$0");
  }

  private int misused(ParameterException fault) {
    String suggestion =
        fault instanceof UnmatchedArgumentException unmatched
            ? unmatched.getSuggestions().stream()
                .findFirst()
                .map(nearest -> "Did you mean '" + nearest + "'? ")
                .orElse("")
            : "";
    return report(
        BAD_INPUT,
        fault.getMessage()
            + "\n"
            + suggestion
            + "See '"
            + fault.getCommandLine().getCommandSpec().qualifiedName()
            + " --help'.");
  }

  private int failed(Exception failure, ParseResult parsed) {
    if (parsed.hasSubcommand() && parsed.subcommand().hasMatchedOption("--verbose")) {
      failure.printStackTrace(terminal.err());
    }
    if (failure instanceof StoppedException) {
      return report(INTERRUPTED, failure.getMessage());
    }
    if (failure instanceof InputException || failure instanceof InvalidPathException) {
      return report(BAD_INPUT, failure.getMessage());
    }
    if (failure instanceof Shape.TooLargeException
        || failure instanceof HeapBudget.TooSmallException) {
      return report(BAD_INPUT, failure.getMessage() + "; use smaller settings");
    }
    if (failure instanceof UncheckedIOException output) {
      String reason = FileErrors.reason(requireNonNull(output.getCause()));
      return reason.contains("Broken pipe")
          ? CLOSED_PIPE
          : report(FAILURE, "the output cannot be written: " + reason);
    }
    return report(
        FAILURE,
        failure instanceof NeboaException
            ? failure.getMessage()
            : failure + "\nAdd --verbose to see where.");
  }

  private int report(int status, @Nullable String message) {
    terminal.err().println("neboa: " + message);
    return status;
  }

  static final class Versions implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"neboa " + Version.NEBOA};
    }
  }
}
