package org.neboa.internal.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.neboa.FittedModel;
import org.neboa.Neboa;
import org.neboa.api.InputException;
import org.neboa.api.Progress;
import org.neboa.api.Table;
import org.neboa.api.internal.binding.Sequences;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.internal.serve.Access;
import org.neboa.internal.serve.Limits;
import org.neboa.internal.serve.RequestProgress;
import org.neboa.internal.serve.Service;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description =
        "Answer score, anomaly, predict, impute, sample, query and drift over HTTP, with JSON.",
    footer =
        "%nGET /openapi.json describes the routes. SIGTERM or Ctrl-C stops it, once the requests under way are answered. Example:%n  neboa serve m.neboa --port 8000%n  curl localhost:8000/score -d '[{\"age\": 41, \"job\": \"teacher\"}]'")
final class ServeCommand extends ModelCommand {

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "The port, or 0 for any free one (default: 8000).")
  private int port = 8000;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen (default: 127.0.0.1). Anything but loopback needs a token.")
  private String host = "127.0.0.1";

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description =
          "A file with the token that requests must bear (default: the variable NEBOA_TOKEN).")
  private Optional<Path> tokenFile = Optional.empty();

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The most rows in a request or a sample (default: 10000).")
  private int maxRows = 10_000;

  @Option(
      names = "--max-body",
      paramLabel = "MB",
      description = "The largest body of a request (default: 8).")
  private int maxBody = 8;

  @Option(
      names = "--queue",
      paramLabel = "N",
      description = "The most requests that wait for a worker; more get 503 (default: 64).")
  private int queue = 64;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "The most requests computed at once (default: one for each core).")
  private int workers = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      description =
          "The longest that a request may take to arrive, to wait, or to be computed (default: 30 each).")
  private int timeout = 30;

  private final RequestProgress notes = new RequestProgress(note -> progress().note(note));

  @Override
  Progress libraryProgress() {
    return notes;
  }

  @Override
  @SuppressWarnings("try") // The handlers act only by being installed.
  void run(FittedModel model, Neboa neboa) {
    Sequences.refuse(model.model(), "the service");
    Access access = new Access(host, token());
    within("--max-body", maxBody, 1, 1024);
    within("--max-rows", maxRows, 1, 10_000_000);
    within("--workers", workers, 1, 1024);
    within("--queue", queue, 0, 4000);
    within("--timeout", timeout, 1, 86_400);
    within("--port", port, 0, 65_535);
    Limits limits = new Limits(maxBody << 20, maxRows, workers, queue, Duration.ofSeconds(timeout));
    warmUp(model, neboa);
    Runnable stop = () -> terminal().stop().set(true);
    try (InterruptHandler interrupt = new InterruptHandler(stop);
        InterruptHandler terminate = new InterruptHandler("TERM", stop);
        Service service = new Service(model, access, port, limits, notes)) {
      print("Listening on %s\n", service.address());
      while (!terminal().stop().get()) {
        LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
      }
      note("Stopping, once the requests under way are answered.");
    }
  }

  /** Opens the backend and uploads the weights, so that the first request need not wait for it. */
  private static void warmUp(FittedModel model, Neboa neboa) {
    requireNonNull(neboa.engine());
    try {
      model.score(Table.of(model.schema(), new double[1][model.schema().width()]));
    } catch (InputException onlyForThisRow) {
      // A request that meets the same fault is told of it.
    }
  }

  private Optional<String> token() {
    String variable = Strings.emptyToNull(terminal().environment().get("NEBOA_TOKEN"));
    Optional<String> read = tokenFile.map(f -> FileErrors.reading(f, () -> Files.readString(f)));
    return read.or(() -> Optional.ofNullable(variable)).map(String::strip);
  }

  private static void within(String flag, int value, int least, int most) {
    if (value < least || value > most) {
      throw new InputException("%s must be from %s to %s".formatted(flag, least, most));
    }
  }
}
