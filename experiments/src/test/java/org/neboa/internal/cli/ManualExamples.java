package org.neboa.internal.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/**
 * Runs a page's blocks in a folder. Those fenced as {@code java} and {@code sh} are run, and those
 * fenced as {@code yaml} are saved; {@code bash} marks commands that are only parsed. A {@code
 * text} block directly after one that runs must have the {@link OutputShape shape} of what its last
 * command prints: its results or, if it has none, its notes.
 */
final class ManualExamples {
  private static final Pattern BLOCK =
      Pattern.compile("```(java|sh|bash|yaml)\n(.*?)```(?:\n\n```text\n(.*?)```)?", Pattern.DOTALL);
  private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");
  private static final Pattern FILE =
      Pattern.compile("[\\w./-]+\\.(csv|jsonl|parquet|xlsx|neboa|png|bif|dot|html|yaml)|results");
  private static final List<String> IMPORTS =
      List.of(
          "java.nio.file",
          "java.util",
          "com.google.inject",
          "org.neboa",
          "org.neboa.api",
          "org.neboa.api.network",
          "org.neboa.api.tensor",
          "org.neboa.domain");

  private final Path folder;

  /** What each command and snippet printed, so that one that several pages share runs once. */
  private final Map<String, String> printed = new HashMap<>();

  private Run.Started service;
  private String address;

  ManualExamples(Path folder) {
    this.folder = folder;
  }

  void run(String page) throws Exception {
    try {
      for (MatchResult block : BLOCK.matcher(page).results().toList()) {
        run(block.group(1), block.group(2).replace("docs/samples/", ""), block.group(3));
      }
    } finally {
      if (service != null) {
        assertThat(service.terminated()).isZero();
        service = null;
      }
    }
  }

  private void run(String language, String code, String shown) throws Exception {
    List<String> lines = code.lines().filter(line -> !line.isBlank()).toList();
    // The demo is too long to run here.
    if (language.equals("bash") || code.contains("neboa demo")) {
      lines.forEach(this::parse);
    } else if (language.equals("yaml")) {
      Files.writeString(folder.resolve(lines.get(0).replace("# ", "")), code);
    } else {
      String output = language.equals("java") ? runJava(code) : runShell(lines);
      if (shown != null) {
        OutputShape.check(shown, output.replace(folder + "/", ""));
      }
    }
  }

  private void parse(String line) {
    List<String> words = words(line.replaceFirst(".* \\| |^[A-Z_]+=\\S+ ", ""));
    if (words.get(0).equals("neboa")) {
      String[] arguments = words.stream().skip(1).toArray(String[]::new);
      assertThatCode(() -> Run.tree().parseArgs(arguments)).as(line).doesNotThrowAnyException();
    }
  }

  private String runShell(List<String> lines) throws Exception {
    String output = "";
    for (String line : lines) {
      List<String> words = words(line);
      output =
          switch (words.get(0)) {
            case "neboa" -> words.get(1).equals("serve") ? serve(words.get(2)) : runNeboa(words);
            case "curl" -> post(words.get(1).replace("localhost:8000", address), words.get(3));
            case "cat" -> Files.readString(Path.of(words.get(1)));
            case "mvn" -> "";
            default -> throw new AssertionError("This test cannot run: " + line);
          };
    }
    return output;
  }

  private List<String> words(String line) {
    return WORD.matcher(line.replaceFirst("^\\./", "").replaceFirst(" +[#<>] .*", ""))
        .results()
        .map(word -> word.group(1) == null ? word.group() : word.group(1))
        .map(word -> FILE.matcher(word).matches() ? folder.resolve(word).toString() : word)
        .toList();
  }

  private String runNeboa(List<String> words) {
    return printed.computeIfAbsent(
        String.join(" ", words),
        line -> {
          Object[] arguments = words.stream().skip(1).toArray();
          Run run = Run.of(Map.of("NEBOA_DATA", folder.toString()), "", arguments);
          return run.succeeded().isEmpty() ? run.err() : run.out();
        });
  }

  private String serve(String model) throws IOException {
    service = Run.started(folder, "serve " + model + " --port 0", InputStream.nullInputStream());
    String greeting = service.out().readLine();
    address = greeting.replace("Listening on ", "");
    return greeting;
  }

  private static String post(String url, String body) throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url)).POST(BodyPublishers.ofString(body)).build();
    return HttpClient.newHttpClient().send(request, BodyHandlers.ofString()).body();
  }

  private String runJava(String statements) throws IOException, ReflectiveOperationException {
    if (!printed.containsKey(statements)) {
      printed.put(statements, runExample(compile(statements)));
    }
    return printed.get(statements);
  }

  private Path compile(String statements) throws IOException {
    Path source = Files.createTempDirectory(folder, "example").resolve("Example.java");
    Files.writeString(
        source,
        IMPORTS.stream().map(name -> "import " + name + ".*;").collect(Collectors.joining())
            + "public class Example { public static void run(String here) {"
            + statements.replace("Path.of(", "Path.of(here, ")
            + "}}");
    ByteArrayOutputStream errors = new ByteArrayOutputStream();
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, errors, "-proc:none", source.toString()))
        .as(errors.toString(UTF_8))
        .isZero();
    return source.getParent();
  }

  private String runExample(Path classes) throws IOException, ReflectiveOperationException {
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    try (URLClassLoader loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      loader.loadClass("Example").getMethod("run", String.class).invoke(null, folder.toString());
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
    }
    return (out.size() == 0 ? err : out).toString(UTF_8);
  }
}
