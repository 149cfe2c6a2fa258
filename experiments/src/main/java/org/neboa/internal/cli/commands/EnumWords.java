package org.neboa.internal.cli.commands;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;
import picocli.CommandLine;

/** Reads an enum option, and on a mistake lists its values as users type them. */
record EnumWords<T>(Class<T> type) implements CommandLine.ITypeConverter<T> {
  /** Takes over every enum option and parameter of the tree's commands. */
  static void register(CommandLine tree) {
    tree.getSubcommands().values().stream()
        .flatMap(command -> command.getCommandSpec().args().stream())
        .flatMap(argument -> Stream.of(argument.auxiliaryTypes()))
        .filter(Class::isEnum)
        .forEach(type -> register(tree, type));
  }

  private static <T> void register(CommandLine tree, Class<T> type) {
    tree.registerConverter(type, new EnumWords<>(type));
  }

  @Override
  public T convert(String text) {
    try {
      return parse(text);
    } catch (InputException unknown) {
      throw new CommandLine.TypeConversionException(unknown.getMessage());
    }
  }

  T parse(String text) {
    List<T> values = List.of(type.getEnumConstants());
    List<String> words = values.stream().map(EnumWords::word).toList();
    int index = words.indexOf(word(text));
    if (index < 0) {
      throw new InputException(Messages.unknown("value", text, words));
    }
    return values.get(index);
  }

  private static String word(Object value) {
    return value.toString().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
