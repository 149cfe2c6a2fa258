package org.neboa.internal.serve;

import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpHeaderValue;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.BufferUtil;

/**
 * A request under way. It collects notes, and is cancelled once its time is up or its client has
 * gone.
 */
final class Computation {
  private static final int MOST_NOTES = 20;
  private static final long NANOS_BETWEEN_LOOKS = Duration.ofMillis(100).toNanos();

  private final Set<String> notes = new LinkedHashSet<>();
  private final Response response;
  private final Duration limit;
  private final long start = System.nanoTime();
  private long looked;

  /** The request's body must have been read. */
  Computation(Response response, Duration limit) {
    this.response = response;
    this.limit = limit;
    this.looked = response.getRequest().getBeginNanoTime();
  }

  void note(String message) {
    if (notes.size() < MOST_NOTES) {
      notes.add(message);
    }
  }

  Set<String> notes() {
    return notes;
  }

  void checkCancelled() {
    long now = System.nanoTime();
    if (now - start > limit.toNanos()) {
      throw new CancellationException(
          "the answer took over %s s; ask for less at once, or raise the service's --timeout"
              .formatted(limit.toSeconds()));
    }
    if (now - looked > NANOS_BETWEEN_LOOKS) {
      if (hasGone(response.getRequest())) {
        throw new CancellationException("the client closed its connection before the answer");
      }
      looked = now;
    }
  }

  /** Jetty does not read a connection while it answers, and only a read shows that it has ended. */
  private boolean hasGone(Request request) {
    try {
      int read =
          request
              .getConnectionMetaData()
              .getConnection()
              .getEndPoint()
              .fill(BufferUtil.allocate(1));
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
