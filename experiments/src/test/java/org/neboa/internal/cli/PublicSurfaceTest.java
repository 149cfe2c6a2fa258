package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.reflect.ClassPath;
import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.neboa.Neboa;
import org.neboa.api.Setting;
import org.neboa.internal.installed.Families;
import picocli.CommandLine;

/**
 * What programs may rely on. After a release, lines may be added to the listing, but none may
 * change.
 */
class PublicSurfaceTest {
  private static final Path LISTING = Path.of("src/test/resources/public-surface.txt");

  @Test
  void theListingIsTheCode() throws IOException {
    List<String> lines = Stream.of(types(), commands(), settings()).flatMap(part -> part).toList();
    Path found =
        Files.write(
            Files.createDirectories(Path.of("target")).resolve(LISTING.getFileName()), lines);

    assertThat(found)
        .as("if the change is meant, copy %s to %s", found, LISTING)
        .hasSameTextualContentAs(LISTING, UTF_8);
  }

  @Test
  void everyCommandsHelpHasAnExample() {
    Run.tree()
        .getSubcommands()
        .forEach(
            (name, command) ->
                assertThat(
                        name.equals("help")
                            || command.getUsageMessage().contains("  neboa " + name)
                            || command.getUsageMessage().contains("(neboa " + name))
                    .as(name)
                    .isTrue());
  }

  private static Stream<String> types() throws IOException {
    return ClassPath.from(Neboa.class.getClassLoader()).getAllClasses().stream()
        .filter(
            type ->
                type.getName()
                    .matches(
                        "org\\.neboa\\.((api|api\\.tensor|api\\.network|domain|domain\\.nn)\\.)?[\\w$]+"))
        .<Class<?>>map(ClassPath.ClassInfo::load)
        .filter(PublicSurfaceTest::isVisible)
        .sorted(Comparator.comparing(Class::getName))
        .flatMap(
            type ->
                Stream.concat(
                    Stream.of(
                        type.toGenericString().replaceAll("static |sealed ", "") + parents(type)),
                    members(type)));
  }

  private static String parents(Class<?> type) {
    return Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
        .filter(parent -> !parent.getPackageName().equals("java.lang") || parent.isInterface())
        .map(parent -> " < " + parent.getSimpleName())
        .collect(Collectors.joining());
  }

  private static Stream<String> members(Class<?> type) {
    Stream<String> fields =
        Stream.of(type.getDeclaredFields())
            .filter(PublicSurfaceTest::isVisible)
            .map(field -> field.toGenericString());
    Stream<String> calls =
        Stream.<Executable>concat(
                Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
            .filter(
                call ->
                    isVisible(call)
                        && !List.of("equals", "hashCode", "toString", "values", "valueOf")
                            .contains(call.getName()))
            .map(Executable::toGenericString);
    return Stream.concat(fields, calls)
        .map(
            member ->
                "  "
                    + member
                        .replace(type.getName() + ".", "")
                        .replaceAll("\\b[a-z]+\\.|public |final |synchronized ", ""))
        .sorted();
  }

  private static boolean isVisible(Class<?> type) {
    return Modifier.isPublic(type.getModifiers())
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()))
        && !type.getSimpleName().endsWith("Test");
  }

  private static boolean isVisible(Member member) {
    return !member.isSynthetic()
        && (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0;
  }

  private static Stream<String> commands() {
    return Run.tree().getSubcommands().values().stream()
        .map(CommandLine::getCommandSpec)
        .flatMap(
            command ->
                Stream.concat(
                    Stream.of("neboa " + command.name()),
                    command.args().stream()
                        .map(
                            argument ->
                                "  "
                                    + (argument instanceof CommandLine.Model.OptionSpec option
                                        ? String.join(" ", option.names())
                                        : argument.paramLabel())
                                    + " "
                                    + argument.arity()
                                    + (argument.required() ? " required" : ""))
                        .sorted()));
  }

  private static Stream<String> settings() {
    return Families.installed().all().stream()
        .flatMap(
            family ->
                Stream.concat(
                    Stream.of("family " + family.name()),
                    family.settings().stream().flatMap(PublicSurfaceTest::described)));
  }

  /**
   * A choice that was added after a release gets a line of its own, so that the released line
   * stays.
   */
  private static Stream<String> described(Setting<?> setting) {
    return Stream.of(setting.expected().split(", (?=cosine)"))
        .map(values -> "  " + setting.name() + ": " + values);
  }
}
