package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static picocli.CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST;

import com.google.common.collect.ImmutableListMultimap;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.internal.HeapBudget;
import org.neboa.api.tensor.Shape;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.internal.config.Choices;
import org.neboa.internal.config.Version;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command tree, and how its failures become messages and exit statuses. */
@Command(
    name = "neboa",
    description =
        "Fits a probability distribution to rows of data, then scores, samples and completes rows.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    commandListHeading = "")
final class NeboaCommand {
  private static final String USE = "Use a model";
  private static final String LOOK = "Look inside a model";
  private static final String LEARN = "Learn about a model or this installation";

  /** The commands under the help's headings. */
  private static final ImmutableListMultimap<String, Class<?>> BY_TASK =
      ImmutableListMultimap.<String, Class<?>>builder()
          .putAll("Fit a model", DemoCommand.class, FitCommand.class, CompareCommand.class)
          .putAll(USE, EvaluateCommand.class, RowByRowCommand.Score.class, SampleCommand.class)
          .putAll(USE, ImputeCommand.class, RowByRowCommand.Predict.class, QueryCommand.class)
          .putAll(USE, DriftCommand.class, RowByRowCommand.Classify.class, ServeCommand.class)
          .putAll("Judge synthetic rows", QualityCommand.class)
          .putAll(
              "Work with a Bayesian or Markov network", InferCommand.class, ConvertCommand.class)
          .putAll(LOOK, PlotCommand.class, RowByRowCommand.Features.class, FiltersCommand.class)
          .putAll(LOOK, EntropyCommand.class)
          .putAll("Run experiments and checks", RunCommand.class, VerifyCommand.class)
          .putAll(LEARN, InfoCommand.class, ModelsCommand.class, DatasetsCommand.class)
          .putAll(LEARN, BenchCommand.class, Completion.class, CommandLine.HelpCommand.class)
          .build();

  static final List<Class<?>> COMMANDS = List.copyOf(BY_TASK.values());

  private static final int FAILURE = 1;
  private static final int BAD_INPUT = 2;
  static final int CHECK_FAILED = 3;
  static final int INTERRUPTED = 130;
  private static final int CLOSED_PIPE = 141; // As a shell reports SIGPIPE.

  final Terminal terminal;

  private NeboaCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  static int run(Terminal terminal, String... args) {
    try {
      String[] words = args.length == 0 ? new String[] {"--help"} : args;
      return tree(terminal, neededFor(words[0])).execute(words);
    } catch (OutOfMemoryError exhausted) {
      String advice = "use fewer rows or a smaller model, or give Java more with JAVA_OPTS=-Xmx8g";
      terminal.err().println("neboa: out of memory; " + advice);
      return FAILURE;
    }
  }

  /** Reading every command's options takes longer than scoring a few rows does. */
  private static List<Class<?>> neededFor(String firstWord) {
    for (Class<?> type : COMMANDS) {
      // The others, help and completion, speak of every command.
      boolean standsAlone = Subcommand.class.isAssignableFrom(type);
      if (standsAlone && type.getAnnotation(Command.class).name().equals(firstWord)) {
        return List.of(type);
      }
    }
    return COMMANDS;
  }

  static CommandLine tree(Terminal terminal, List<Class<?>> commands) {
    NeboaCommand root = new NeboaCommand(terminal);
    CommandLine tree = new CommandLine(root);
    tree.getCommandSpec().version("neboa " + Version.NEBOA);
    for (Class<?> type : commands) {
      CommandLine command = new CommandLine(type);
      if (Subcommand.class.isAssignableFrom(type)) {
        command.getCommandSpec().addArgGroup(CommonOptions.group());
      }
      tree.addSubcommand(command);
    }
    tree.getSubcommands().values().stream()
        .flatMap(command -> command.getCommandSpec().args().stream())
        .map(argument -> argument.auxiliaryTypes()[0])
        .filter(Class::isEnum)
        .forEach(type -> readAsWords(tree, type));
    tree.getHelpSectionMap().put(SECTION_KEY_COMMAND_LIST, NeboaCommand::commandsByTask);
    return tree.setOut(new PrintWriter(terminal.out(), true, UTF_8))
        .setErr(new PrintWriter(terminal.err(), true, UTF_8))
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((fault, ignored) -> root.misused(fault))
        .setExecutionExceptionHandler((failure, command, parsed) -> root.failed(failure, parsed));
  }

  /** On a mistake, picocli's own converter would list the constants' Java names. */
  private static <T> void readAsWords(CommandLine tree, Class<T> type) {
    tree.registerConverter(
        type, text -> Choices.pick("value", text, List.of(type.getEnumConstants())));
  }

  private static String commandsByTask(CommandLine.Help help) {
    String list = help.commandList();
    for (String task : BY_TASK.keySet()) {
      String first = BY_TASK.get(task).get(0).getAnnotation(Command.class).name();
      list = list.replaceFirst("(?m)^  " + first + " ", "\n" + task + ":\n$0");
    }
    return list;
  }

  private int misused(ParameterException fault) {
    if (fault.getCause() instanceof InputException unknown
        && fault.getArgSpec() instanceof OptionSpec option) {
      return report(BAD_INPUT, option.longestName() + ": " + unknown.getMessage());
    }
    List<String> near =
        fault instanceof UnmatchedArgumentException word ? word.getSuggestions() : List.of();
    String suggestion = near.isEmpty() ? "" : "Did you mean '" + near.get(0) + "'? ";
    String command = fault.getCommandLine().getCommandSpec().qualifiedName();
    return report(
        BAD_INPUT, "%s\n%sSee '%s --help'.".formatted(fault.getMessage(), suggestion, command));
  }

  private int failed(Exception failure, ParseResult parsed) {
    if (failure instanceof Exit exit && exit.status == CHECK_FAILED) {
      return CHECK_FAILED;
    }
    if (parsed.hasSubcommand() && parsed.subcommand().hasMatchedOption("--verbose")) {
      failure.printStackTrace(terminal.err());
    }
    if (failure instanceof Exit exit) {
      return report(exit.status, failure.getMessage());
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
      boolean isClosed = reason.contains("Broken pipe");
      return isClosed ? CLOSED_PIPE : report(FAILURE, "the output cannot be written: " + reason);
    }
    String unforeseen = failure + "\nAdd --verbose to see where.";
    return report(FAILURE, failure instanceof NeboaException ? failure.getMessage() : unforeseen);
  }

  private int report(int status, @Nullable String message) {
    terminal.err().println("neboa: " + message);
    return status;
  }

  /** Ends a command that has saved or printed its work, with a status of its own. */
  static final class Exit extends RuntimeException {
    private static final long serialVersionUID = 1;
    private final int status;

    Exit(int status, @Nullable String message) {
      super(message);
      this.status = status;
    }
  }

  @Command(
      name = "completion",
      description = "Print the script that completes neboa's commands and options in Bash or Zsh.",
      footer = "%nExample:%n  source <(neboa completion)")
  static final class Completion implements Runnable {
    @ParentCommand private NeboaCommand parent;
    @Spec private CommandSpec spec;

    @Override
    public void run() {
      parent.terminal.print(AutoComplete.bash("neboa", spec.root().commandLine()));
    }
  }
}
