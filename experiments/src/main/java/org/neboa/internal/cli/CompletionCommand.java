package org.neboa.internal.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Print the script that completes neboa's commands and options in Bash or Zsh.",
    footer = "%nExample:%n  source <(neboa completion)")
final class CompletionCommand implements Runnable {
  @ParentCommand private NeboaCommand parent;
  @Spec private CommandSpec spec;

  @Override
  public void run() {
    parent.terminal.print(AutoComplete.bash("neboa", spec.root().commandLine()));
  }
}
