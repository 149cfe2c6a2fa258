package org.neboa.internal.serve;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.commons.io.function.IORunnable;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;
import org.jspecify.annotations.Nullable;
import org.neboa.api.Progress;

/** Gives notes to the calling thread's request, and cancels it if late or if its client left. */
public final class RequestProgress implements Progress {
  private static final int MOST_NOTES = 20;
  private static final long NANOS_BETWEEN_LOOKS = Duration.ofMillis(100).toNanos();

  /** {@code looked} is when the connection was last seen open. */
  private record Current(
      Response response, Duration limit, long start, AtomicLong looked, Set<String> notes) {}

  @SuppressWarnings("ThreadLocalUsage") // Each service has its own.
  private final ThreadLocal<@Nullable Current> current = new ThreadLocal<>();

  private final Consumer<String> log;

  /** Notes that belong to no request go to {@code log}. */
  public RequestProgress(Consumer<String> log) {
    this.log = log;
  }

  @Override
  public void note(String message) {
    Current request = current.get();
    if (request == null) {
      log.accept(message);
    } else if (request.notes.size() < MOST_NOTES) {
      request.notes.add(message);
    }
  }

  @Override
  public void checkCancelled() {
    Current request = current.get();
    if (request == null) {
      return;
    }
    long now = System.nanoTime();
    if (now - request.start > request.limit.toNanos()) {
      throw new CancellationException(
          "the answer took over %s s; ask for less at once, or raise the service's --timeout"
              .formatted(request.limit.toSeconds()));
    }
    if (now - request.looked.get() > NANOS_BETWEEN_LOOKS) {
      if (hasGone(request.response)) {
        throw new CancellationException("the client closed its connection before the answer");
      }
      request.looked.set(now);
    }
  }

  /** Does the work of a request whose body has been read, and returns its notes. */
  Set<String> during(Response response, Duration limit, IORunnable work) throws IOException {
    Set<String> notes = new LinkedHashSet<>();
    AtomicLong looked = new AtomicLong(response.getRequest().getBeginNanoTime());
    current.set(new Current(response, limit, System.nanoTime(), looked, notes));
    try {
      checkCancelled();
      work.run();
      return notes;
    } finally {
      current.remove();
    }
  }

  /** Jetty does not read a connection while it answers, and only a read shows that it has ended. */
  private static boolean hasGone(Response response) {
    Connection connection = response.getRequest().getConnectionMetaData().getConnection();
    try {
      int read = connection.getEndPoint().fill(BufferUtil.allocate(1));
      if (read > 0) {
        // That byte began a pipelined request, which the client must now send again.
        response.getHeaders().put(HttpHeader.CONNECTION, HttpHeaderValue.CLOSE);
      }
      return read < 0;
    } catch (IOException reset) {
      return true;
    }
  }
}
