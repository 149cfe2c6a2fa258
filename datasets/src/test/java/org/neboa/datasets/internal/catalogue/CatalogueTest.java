package org.neboa.datasets.internal.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.awt.image.BufferedImage;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.datasets.internal.catalogue.Downloader.ProxySettings;
import org.neboa.datasets.internal.io.Sha256;

/** The download path, against a server on loopback. */
class CatalogueTest {
  private static final byte[] BODY = "abc".getBytes(UTF_8);

  /** The standard's own example: SHA-256 of "abc". */
  private static final String SHA256 =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

  @TempDir Path cache;
  private final AtomicInteger requests = new AtomicInteger();
  private final Map<String, String> environment = new HashMap<>();
  private HttpServer server;

  @BeforeEach
  void serve() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext("/good", exchange -> answer(exchange, 200, BODY.length));
    server.createContext("/cut", exchange -> answer(exchange, 200, 1000));
    server.createContext("/gone", exchange -> answer(exchange, 404, BODY.length));
    server.createContext(
        "/moved",
        exchange -> {
          exchange.getResponseHeaders().add("Location", "/good");
          answer(exchange, 301, BODY.length);
        });
    server.createContext("/all.png", exchange -> send(exchange, packedPicture()));
    server.createContext("/rows", exchange -> send(exchange, "1,0\n0,1\n".getBytes(UTF_8)));
    server.start();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @ParameterizedTest
  @CsvSource({"/good, 1", "/moved, 2"})
  void aGoodFileIsFetchedOnceAndKept(String path, int expectedRequests) {
    Catalogue catalogue = catalogue(download(path, SHA256), Optional.empty());
    assertThat(catalogue.fetch("toy", "train"))
        .hasBinaryContent(BODY)
        .isEqualTo(catalogue.fetch("toy", "train"));
    assertThat(requests).hasValue(expectedRequests);
  }

  @ParameterizedTest
  @CsvSource({
    "/good, 00, has the checksum " + SHA256,
    "/cut, " + SHA256 + ", the connection was cut after 3 of 1000",
    "/gone, " + SHA256 + ", answered 404"
  })
  void aBadDownloadLeavesNothingBehind(String path, String sha256, String message) {
    assertThatThrownBy(
            () -> catalogue(download(path, sha256), Optional.empty()).fetch("toy", "train"))
        .isInstanceOf(NeboaException.class)
        .hasMessageContainingAll("toy:train", message);
    assertThat(cache.resolve("toy")).isEmptyDirectory();
  }

  @Test
  void aDataFolderIsUsedInPlaceOfTheNetwork(@TempDir Path data) throws IOException {
    Catalogue catalogue = catalogue(download("/good", SHA256), Optional.of(data));
    assertThatThrownBy(() -> catalogue.fetch("toy", "train"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("NEBOA_DATA");
    Path file =
        Files.createFile(Files.createDirectory(data.resolve("toy")).resolve("train.csv.gz"));
    assertThat(catalogue.fetch("toy", "train")).isEqualTo(file);
    assertThat(requests).hasValue(0);
  }

  @Test
  void whatCannotBeHadSaysWhy() {
    Catalogue catalogue =
        catalogue(toy(new Dataset.Split("train", 1, null, null, true)), Optional.empty());
    assertThatThrownBy(() -> catalogue.fetch("toy", "train")).hasMessageContaining("local-only");
    assertThatThrownBy(() -> catalogue.fetch("toy", "trian"))
        .hasMessageContaining("did you mean 'train'?");
    assertThatThrownBy(() -> catalogue.fetch("tyo", "train"))
        .hasMessageContaining("did you mean 'toy'?");
  }

  @Test
  void theStandardCatalogueIsWellFormed() {
    List<Dataset> datasets =
        Catalogue.standard(Optional.empty(), cache, Progress.SILENT).datasets();
    assertThat(datasets).extracting(Dataset::name).contains("mnist").doesNotHaveDuplicates();
    assertThat(datasets)
        .allSatisfy(
            dataset ->
                assertThat(dataset.splits())
                    .extracting(Dataset.Split::name)
                    .containsExactly("train", "valid", "test"));
    List<String> unchecked = new ArrayList<>();
    for (Dataset dataset : datasets) {
      for (Dataset.Split split : dataset.splits()) {
        String checksum = split.sha256() == null ? split.sortedSha256() : split.sha256();
        if (checksum != null) {
          assertThat(checksum).matches("[0-9a-f]{64}");
        } else if (!split.localOnly()) {
          unchecked.add(dataset.name() + ":" + split.name());
          assertThat(dataset.urls())
              .as("pinned to a commit")
              .allMatch(url -> url.matches("https:.*/[0-9a-f]{40}/.*"));
        }
        if (!split.localOnly()) {
          assertThat(dataset.urls()).isNotEmpty().allMatch(url -> url.startsWith("http"));
        }
      }
    }
    assertThat(unchecked).containsExactly("rcv1:train", "rcv1:test");
  }

  @Test
  void mirrorsAreTriedUntilOneHasTheRightChecksum() {
    Dataset toy =
        toy(
            new Dataset.Split("train", 1, SHA256, null, false),
            "/gone",
            "/cut",
            "/rows",
            "/good",
            "/moved");
    assertThat(catalogue(toy, Optional.empty()).fetch("toy", "train")).hasBinaryContent(BODY);
    assertThat(requests).hasValue(4);
  }

  @Test
  void aSplitIsUnpackedFromAPictureOfAllTheSplits() {
    String rows = "0 0 1 1 0 1 0 0 0 1 0 1\n0 1 1 0 0 1 1 1 1 0 0 0\n";
    List<Dataset.Split> splits =
        List.of(
            new Dataset.Split("train", 1, SHA256, null, false),
            new Dataset.Split("test", 2, Sha256.of(rows.getBytes(UTF_8)), null, false));
    Catalogue catalogue =
        catalogue(
            new Dataset("toy", 12, "", "{split}", List.of(url("/all.png")), splits),
            Optional.empty());
    assertThat(catalogue.fetch("toy", "test")).content().isEqualTo(rows);
    assertThatThrownBy(() -> catalogue.fetch("toy", "train")).hasMessageContaining("checksum");
  }

  @Test
  void rowsInAnUnknownOrderAreCountedAndCheckedSorted() {
    assertThatThrownBy(() -> fetchRows(3, null)).hasMessageContaining("row count 2 in place of 3");
    assertThatThrownBy(() -> fetchRows(2, SHA256)).hasMessageContaining("checksum");
    assertThat(fetchRows(2, Sha256.of("0,1\n1,0\n".getBytes(UTF_8)))).hasContent("1,0\n0,1");
  }

  private Path fetchRows(int rows, String sorted) {
    return catalogue(
            toy(new Dataset.Split("train", rows, null, sorted, false), "/rows"), Optional.empty())
        .fetch("toy", "train");
  }

  @ParameterizedTest
  @CsvSource({
    "https, https_proxy, CONNECT ADDRESS ",
    "https, HTTPS_PROXY, CONNECT ADDRESS ",
    "http, http_proxy, GET http://ADDRESS/good "
  })
  void aProxyInTheEnvironmentIsAsked(String scheme, String variable, String request)
      throws Exception {
    String address = "127.0.0.1:" + server.getAddress().getPort();
    try (ServerSocket proxy = new ServerSocket(0, 1, server.getAddress().getAddress())) {
      FutureTask<String> asked = new FutureTask<>(() -> refuseOneRequest(proxy));
      new Thread(asked).start();
      environment.put(variable, "http://127.0.0.1:" + proxy.getLocalPort() + "/");
      environment.put("no_proxy", "27.0.0.1, localhost");
      Dataset toy =
          new Dataset(
              "toy",
              1,
              "",
              "{split}",
              List.of(scheme + "://" + address + "/good"),
              download("", SHA256).splits());
      assertThatThrownBy(() -> catalogue(toy, Optional.empty()).fetch("toy", "train"))
          .hasMessageContaining("403");
      assertThat(asked.get(1, TimeUnit.MINUTES)).startsWith(request.replace("ADDRESS", address));
      assertThat(requests).hasValue(0);
    }
  }

  /** The server plays the proxy too, since it answers a whole address as it does a path. */
  @Test
  void aProxyGetsItsPassword() {
    server.createContext(
        "/locked",
        exchange -> {
          String login = exchange.getRequestHeaders().getFirst("Proxy-Authorization");
          exchange.getResponseHeaders().add("Proxy-Authenticate", "Basic realm=\"test\"");
          answer(exchange, "Basic bWU6cEBzcw==".equals(login) ? 200 : 407, BODY.length);
        });
    environment.put("http_proxy", "me:p%40ss@127.0.0.1:" + server.getAddress().getPort());
    assertThat(catalogue(download("/locked", SHA256), Optional.empty()).fetch("toy", "train"))
        .hasBinaryContent(BODY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "localhost, 127.0.0.1", ".0.0.1"})
  void noProxyExemptsAHost(String exempt) {
    Catalogue catalogue = catalogue(download("/good", SHA256), Optional.empty());
    environment.put("http_proxy", "socks5://me:secret@127.0.0.1");
    assertThatThrownBy(() -> catalogue.fetch("toy", "train"))
        .hasMessage("http_proxy must have the form http://HOST:PORT");
    environment.put("NO_PROXY", exempt);
    assertThat(catalogue.fetch("toy", "train")).hasBinaryContent(BODY);
  }

  private static String refuseOneRequest(ServerSocket proxy) throws IOException {
    try (Socket client = proxy.accept()) {
      List<String> request =
          new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
              .lines()
              .takeWhile(line -> !line.isEmpty())
              .toList();
      client
          .getOutputStream()
          .write("HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n".getBytes(UTF_8));
      return request.get(0);
    }
  }

  private static byte[] packedPicture() throws IOException {
    BufferedImage picture = new BufferedImage(1, 2, BufferedImage.TYPE_INT_ARGB);
    picture.setRGB(0, 0, 0xff012345);
    picture.setRGB(0, 1, 0xff6789ab);
    ByteArrayOutputStream png = new ByteArrayOutputStream();
    ImageIO.write(picture, "png", png);
    return png.toByteArray();
  }

  private String url(String path) {
    return "http://127.0.0.1:" + server.getAddress().getPort() + path;
  }

  private Dataset download(String path, String sha256) {
    return toy(new Dataset.Split("train", 1, sha256, null, false), path);
  }

  private Dataset toy(Dataset.Split split, String... paths) {
    return new Dataset(
        "toy",
        1,
        "",
        "toy/{split}.csv.gz",
        Stream.of(paths).map(this::url).toList(),
        List.of(split));
  }

  private Catalogue catalogue(Dataset toy, Optional<Path> data) {
    return new Catalogue(
        List.of(toy), data, cache, new Downloader(new ProxySettings(environment), Progress.SILENT));
  }

  private void send(HttpExchange exchange, byte[] content) throws IOException {
    requests.incrementAndGet();
    exchange.sendResponseHeaders(200, content.length);
    try (OutputStream body = exchange.getResponseBody()) {
      body.write(content);
    }
  }

  /** Promising more than is sent makes the server drop the connection. */
  private void answer(HttpExchange exchange, int status, int promised) throws IOException {
    requests.incrementAndGet();
    exchange.sendResponseHeaders(status, promised);
    try (OutputStream body = exchange.getResponseBody()) {
      body.write(BODY);
      body.flush();
    }
  }
}
