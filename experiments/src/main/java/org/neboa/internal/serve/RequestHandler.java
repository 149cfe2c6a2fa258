package org.neboa.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.neboa.FittedModel;
import org.neboa.api.InputException;
import org.neboa.api.Schema;
import org.neboa.api.internal.Messages;
import org.neboa.datasets.internal.tables.json.JsonObjects;
import org.neboa.datasets.internal.tables.json.JsonOutput;
import org.neboa.internal.report.Figures;

/** Takes each request through its checks and the queue to its answer, all on one thread. */
final class RequestHandler extends Handler.Abstract {
  private static final String HEALTH = "/health";
  private static final String DESCRIPTION = "/openapi.json";
  private static final byte[] HEALTHY = "{\"status\":\"ok\"}\n".getBytes(UTF_8);

  private final Schema schema;
  private final Routes routes;
  private final Access access;
  private final Limits limits;
  private final RequestProgress progress;
  private final byte[] description;

  /** Held from a request's first byte of body to its answer's last, which bounds the memory. */
  private final Semaphore places;

  private final Semaphore workers;

  RequestHandler(FittedModel model, Access access, Limits limits, RequestProgress progress) {
    this.schema = model.schema();
    this.routes = new Routes(model, limits, progress);
    this.access = access;
    this.limits = limits;
    this.progress = progress;
    this.description = OpenApi.describe(schema, limits, access.needsToken());
    this.places = new Semaphore(limits.workers() + limits.queue());
    this.workers = new Semaphore(limits.workers(), true);
  }

  @Override
  public boolean handle(Request request, Response response, Callback callback) {
    // A connection is quiet while its answer is computed, and that is no reason to drop it.
    request.addIdleTimeoutListener(quiet -> false);
    try {
      String path = Request.getPathInContext(request);
      if (!path.equals(HEALTH)) {
        access.check(request.getHeaders(), Request.getServerName(request));
      }
      if (path.equals(HEALTH) || path.equals(DESCRIPTION)) {
        requireMethod(request, response, List.of("GET", "HEAD"));
        send(response, 200, path.equals(HEALTH) ? HEALTHY : description, callback);
      } else {
        admit(path, request, response, callback);
      }
    } catch (InputException fault) {
      int status = fault instanceof Refusal refusal ? refusal.status : 400;
      refuse(response, status, String.valueOf(fault.getMessage()), callback);
    } catch (CancellationException cancelled) {
      refuse(response, 504, String.valueOf(cancelled.getMessage()), callback);
    } catch (OutOfMemoryError exhausted) {
      progress.note(
          "A request ran out of memory; give Java more with JAVA_OPTS, or lower --max-rows.");
      refuse(response, 503, "the service is out of memory; try again, with fewer rows", callback);
    } catch (IOException | InterruptedException | RuntimeException failure) {
      progress.note("A request failed: " + failure);
      refuse(response, 500, "the service failed; its standard error says why", callback);
    }
    return true;
  }

  static void refuse(Response response, int status, String message, Callback callback) {
    if (status == 401) {
      response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Bearer");
    } else if (status == 503) {
      response.getHeaders().put(HttpHeader.RETRY_AFTER, "1");
    }
    String json = new Figures().with("error", message).json(false);
    send(response, status, json.getBytes(UTF_8), callback);
  }

  private void admit(String path, Request request, Response response, Callback callback)
      throws IOException, InterruptedException {
    if (!Routes.KEYS.containsKey(path)) {
      Set<String> known = Sets.union(Routes.KEYS.keySet(), ImmutableSet.of(HEALTH, DESCRIPTION));
      throw new Refusal(404, Messages.unknown("route", path, known));
    }
    requireMethod(request, response, List.of("POST"));
    requireBytes(request.getLength());
    if (request.getHeaders().contains(HttpHeader.CONTENT_ENCODING)) {
      throw new Refusal(415, "send the body uncompressed");
    }
    if (!places.tryAcquire()) {
      throw new Refusal(503, "the queue is full; try again");
    }
    boolean sent = false;
    try {
      byte[] answer = answer(path, query(request), body(request), response);
      sent = true;
      send(response, 200, answer, Callback.from(places::release, callback));
    } finally {
      if (!sent) {
        places.release();
      }
    }
  }

  private byte[] answer(
      String path, Map<String, List<String>> query, byte[] body, Response response)
      throws IOException, InterruptedException {
    if (!workers.tryAcquire(limits.patience().toMillis(), TimeUnit.MILLISECONDS)) {
      throw new Refusal(
          503, "no worker came free in " + limits.patience().toSeconds() + " s; try again");
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonGenerator json = JsonObjects.FACTORY.createGenerator(bytes)) {
      List<String> keys = Routes.KEYS.getOrDefault(path, List.of());
      Arguments asked = new Arguments(keys, query, body, schema, limits);
      JsonOutput out = new JsonOutput(json);
      json.writeStartObject();
      Set<String> said =
          progress.during(response, limits.patience(), () -> routes.answer(path, asked, out));
      if (!said.isEmpty()) {
        json.writeFieldName("notes");
        json.writeArray(said.toArray(String[]::new), 0, said.size());
      }
      json.writeEndObject();
      json.writeRaw('\n');
    } finally {
      workers.release();
    }
    return bytes.toByteArray();
  }

  private byte[] body(Request request) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    long start = System.nanoTime();
    InputStream in = Content.Source.asInputStream(request);
    byte[] chunk = new byte[4096];
    try {
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        body.write(chunk, 0, count);
        requireBytes(body.size());
        if (System.nanoTime() - start > limits.patience().toNanos()) {
          throw new IOException("too slow");
        }
      }
      return body.toByteArray();
    } catch (IOException stalled) {
      throw new Refusal(408, "the body was cut off, or came too slowly");
    }
  }

  private void requireBytes(long count) {
    if (count > limits.bodyBytes()) {
      throw new Refusal(
          413, "a body may have at most " + limits.bodyBytes() + " bytes; divide the rows");
    }
  }

  private static Map<String, List<String>> query(Request request) {
    try {
      return Request.extractQueryParameters(request).toMultiMap();
    } catch (RuntimeException malformed) {
      throw new InputException("the address's query is not URL-encoded UTF-8", malformed);
    }
  }

  private static void requireMethod(Request request, Response response, List<String> allowed) {
    if (!allowed.contains(request.getMethod())) {
      response.getHeaders().put(HttpHeader.ALLOW, String.join(", ", allowed));
      throw new Refusal(405, "this route takes " + allowed.get(0));
    }
  }

  private static void send(Response response, int status, byte[] json, Callback callback) {
    response.setStatus(status);
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
    response.getHeaders().put("X-Content-Type-Options", "nosniff");
    response.write(true, ByteBuffer.wrap(json), callback);
  }
}
