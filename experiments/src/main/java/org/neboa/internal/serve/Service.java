package org.neboa.internal.serve;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.time.Duration;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.neboa.FittedModel;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;

/** A running HTTP server for one model. Closing it lets the requests under way finish. */
public final class Service implements AutoCloseable {
  /** Beyond one for each place in the queue: these accept, refuse and give health. */
  private static final int SPARE_THREADS = 16;

  private final Server server;
  private final ServerConnector connector;
  private final String host;

  /** Starts to listen. The port 0 stands for any free one. */
  public Service(
      FittedModel model, Access access, int port, Limits limits, RequestProgress progress) {
    host = access.host;
    server = new Server(new QueuedThreadPool(limits.workers() + limits.queue() + SPARE_THREADS));
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
    connector.setHost(access.address.getHostAddress());
    connector.setPort(port);
    connector.setAcceptQueueSize(1024);
    connector.setIdleTimeout(limits.patience().toMillis());
    // A stop waits this long for a connection that is kept open, or for the rest of a body.
    connector.setShutdownIdleTimeout(Duration.ofSeconds(2).toMillis());
    server.addConnector(connector);
    server.addBean(new NetworkConnectionLimit(4096, server));
    server.setHandler(new GracefulHandler(new RequestHandler(model, access, limits, progress)));
    server.setErrorHandler(
        (request, response, callback) -> {
          int status = response.getStatus();
          String why = status == 503 ? "the service is stopping" : HttpStatus.getMessage(status);
          RequestHandler.refuse(response, status, why, callback);
          return true;
        });
    server.setStopTimeout(limits.patience().toMillis());
    try {
      server.start();
    } catch (IOException taken) {
      String reason = requireNonNullElse(taken.getCause(), taken).getMessage();
      String problem = "cannot listen on port %s of %s (%s); give another --port or --host";
      throw new InputException(problem.formatted(port, host, reason), taken);
    } catch (Exception failure) {
      throw new NeboaException("the service cannot start: " + failure, failure);
    }
  }

  /** Such as {@code http://127.0.0.1:8000}. */
  public String address() {
    return "http://%s:%s".formatted(HostPort.normalizeHost(host), connector.getLocalPort());
  }

  @Override
  public void close() {
    try {
      server.stop();
    } catch (Exception late) {
      long seconds = server.getStopTimeout() / 1000;
      throw new NeboaException(
          "some requests were not answered within " + seconds + " s of the stop", late);
    }
  }
}
