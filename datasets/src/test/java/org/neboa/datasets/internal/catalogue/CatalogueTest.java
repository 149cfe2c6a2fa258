package org.neboa.datasets.internal.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;

/** The download path, against a server on loopback. */
class CatalogueTest {
  private static final byte[] BODY = "abc".getBytes(UTF_8);

  /** The standard's own example: SHA-256 of "abc". */
  private static final String SHA256 =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

  @TempDir Path cache;
  private final AtomicInteger requests = new AtomicInteger();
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
    Catalogue catalogue = catalogue(null, Optional.empty());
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
    assertThat(
            datasets.stream()
                .flatMap(dataset -> dataset.splits().stream())
                .map(Dataset.Split::download)
                .filter(Objects::nonNull))
        .allMatch(
            download ->
                download.sha256().matches("[0-9a-f]{64}") && download.url().startsWith("http"));
  }

  private Dataset.Download download(String path, String sha256) {
    return new Dataset.Download("http://127.0.0.1:" + server.getAddress().getPort() + path, sha256);
  }

  private Catalogue catalogue(Dataset.Download download, Optional<Path> data) {
    Dataset toy =
        new Dataset(
            "toy", 1, "", List.of(new Dataset.Split("train", 1, "toy/train.csv.gz", download)));
    return new Catalogue(List.of(toy), data, cache, Progress.SILENT);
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
