package org.neboa.internal.cli;

import picocli.CommandLine.Option;

/** The option {@code --given} of commands that work on a model's rows. */
final class ConditionOptions {
  @Option(
      names = "--given",
      paramLabel = "CONDITION",
      description =
          "Only rows that meet this: COLUMN=VALUE, the same with !=, <, <=, > or >=, or COLUMN [not] in A,B. May be repeated.")
  String[] conditions = {};
}
