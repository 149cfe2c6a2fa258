package org.neboa.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One request on a connection of its own, which a test can send in pieces and with any header. */
public final class Client implements AutoCloseable {
  /** An answer, whose body is always JSON. */
  public record Reply(int status, String headers, JsonNode json) {
    public JsonNode ok() {
      assertThat(status).as(json.toString()).isEqualTo(200);
      return json;
    }

    public String error() {
      return status + " " + json.path("error").asText();
    }
  }

  private final Socket socket;

  /** Sends a request's line, such as {@code POST /score}, and its headers. */
  Client(String address, String line, String... headers) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), URI.create(address).getPort());
    socket.setSoTimeout(60_000);
    boolean hasHost = Stream.of(headers).anyMatch(header -> header.startsWith("Host:"));
    send(
        line
            + " HTTP/1.1\r\nConnection: close\r\n"
            + (hasHost ? "" : "Host: localhost\r\n")
            + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining())
            + "\r\n");
  }

  /** In the body, a single quote stands for a double one. */
  public static Reply ask(String address, String line, String body, String... headers)
      throws IOException {
    String length = "Content-Length: " + body.getBytes(UTF_8).length;
    try (Client client =
        new Client(
            address,
            line,
            Stream.concat(Stream.of(length), Stream.of(headers)).toArray(String[]::new))) {
      return client.send(body.replace('\'', '"')).reply();
    }
  }

  /** A request that has its place in the service, which now waits for a body of two bytes. */
  static Client admitted(String address) throws IOException {
    Client client =
        new Client(address, "POST /sample", "Content-Length: 2", "Expect: 100-continue");
    assertThat(client.head()).startsWith("HTTP/1.1 100");
    return client;
  }

  Client send(String text) throws IOException {
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return this;
  }

  Reply reply() throws IOException {
    String head = head();
    return new Reply(
        Integer.parseInt(head.substring(9, 12)),
        head,
        new ObjectMapper().readTree(socket.getInputStream().readAllBytes()));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private String head() throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append((char) new DataInputStream(socket.getInputStream()).readUnsignedByte());
    }
    return head.toString();
  }
}
