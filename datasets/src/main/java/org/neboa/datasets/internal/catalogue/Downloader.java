package org.neboa.datasets.internal.catalogue;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.datasets.internal.io.FileErrors;
import org.neboa.datasets.internal.io.OutputFile;
import org.neboa.datasets.internal.io.Sha256;

/** Fetches a split from the first of its addresses that serves the right rows. */
record Downloader(ProxySettings proxies, Progress progress) {
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int MAX_REDIRECTS = 5;
  private static final int MAX_BYTES = 128 << 20;

  void download(Dataset dataset, Dataset.Split split, OutputFile file) {
    String label = dataset.name() + ":" + split.name();
    List<String> failures = new ArrayList<>();
    for (String template : dataset.urls()) {
      URI address = URI.create(split.fillIn(template));
      progress.note("Downloading " + label + " from " + address);
      try {
        byte[] body = body(connect(address), label);
        byte[] text = template.endsWith(".png") ? unpack(body, dataset, split) : body;
        verify(text, split);
        file.write(out -> out.write(text));
        return;
      } catch (UnknownHostException failure) {
        failures.add(address.getHost() + ": the host " + failure.getMessage() + " was not found");
      } catch (IOException failure) {
        failures.add(address.getHost() + ": " + FileErrors.reason(failure));
      }
    }
    throw new NeboaException(
        "the download of %s failed (%s). Try again, or set NEBOA_DATA to a folder that has it"
            .formatted(label, String.join("; ", failures)));
  }

  /** The JDK follows no redirect from http to https, so they are all followed here. */
  private HttpURLConnection connect(URI first) throws IOException {
    URI address = first;
    for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      HttpURLConnection connection = proxies.open(address);
      connection.setInstanceFollowRedirects(false);
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      int status = connection.getResponseCode();
      if (status == HttpURLConnection.HTTP_OK) {
        return connection;
      }
      String location = connection.getHeaderField("Location");
      connection.disconnect();
      if (status / 100 != 3 || location == null) {
        throw new IOException("the server answered " + status);
      }
      address = address.resolve(location);
    }
    throw new IOException("it was redirected too many times");
  }

  private byte[] body(HttpURLConnection connection, String label) throws IOException {
    long expected = connection.getContentLengthLong();
    ByteArrayOutputStream body =
        new ByteArrayOutputStream((int) Math.max(0, Math.min(expected, MAX_BYTES)));
    try (InputStream in = connection.getInputStream();
        Progress.Task task = progress.begin(label, expected)) {
      byte[] chunk = new byte[1 << 16];
      for (int n = in.read(chunk); n >= 0 && body.size() < MAX_BYTES; n = in.read(chunk)) {
        body.write(chunk, 0, n);
        task.advance(n);
      }
    } catch (IOException failure) {
      // Some JDKs report a cut connection as an error and others as the end. The length shows both.
      if (expected < 0) {
        throw failure;
      }
    }
    if (body.size() < expected) {
      throw new IOException(
          "the connection was cut after " + body.size() + " of " + expected + " bytes");
    }
    return body.toByteArray();
  }

  /**
   * MNIST's mirrors hold all its splits in one PNG, eight cells to each red, green and blue byte.
   * This writes a split's text again, so that the original file's checksum applies.
   */
  private static byte[] unpack(byte[] png, Dataset dataset, Dataset.Split split)
      throws IOException {
    BufferedImage image = ImageIO.read(new ByteArrayInputStream(png));
    int width = dataset.columns();
    List<Dataset.Split> earlier = dataset.splits().subList(0, dataset.splits().indexOf(split));
    int first = width * earlier.stream().mapToInt(Dataset.Split::rows).sum();
    int cells = width * split.rows();
    if (image == null || 24L * image.getWidth() * image.getHeight() < first + cells) {
      throw new IOException("it is not the expected picture");
    }
    int[] pixels =
        image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());
    byte[] text = new byte[2 * cells];
    for (int cell = 0; cell < cells; cell++) {
      int bit = first + cell;
      text[2 * cell] = (byte) ('0' + ((pixels[bit / 24] >> (23 - bit % 24)) & 1));
      text[2 * cell + 1] = (byte) ((cell + 1) % width == 0 ? '\n' : ' ');
    }
    return text;
  }

  private static void verify(byte[] text, Dataset.Split split) throws IOException {
    if (split.sha256() != null) {
      require("checksum", Sha256.of(text), split.sha256());
      return;
    }
    List<String> lines = new String(text, UTF_8).lines().sorted().toList();
    require("row count", lines.size(), split.rows());
    if (split.sortedSha256() != null) {
      byte[] sorted = (String.join("\n", lines) + "\n").getBytes(UTF_8);
      require("checksum", Sha256.of(sorted), split.sortedSha256());
    }
  }

  private static void require(String what, Object found, Object expected) throws IOException {
    if (!found.equals(expected)) {
      throw new IOException("it has the " + what + " " + found + " in place of " + expected);
    }
  }

  /** The proxy that https_proxy, http_proxy and no_proxy choose, as in curl. */
  record ProxySettings(Map<String, String> environment) {
    /** Without any of these variables, Java's own proxy properties apply. */
    HttpURLConnection open(URI address) throws IOException {
      String scheme = String.valueOf(address.getScheme());
      if (!scheme.matches("https?") || address.getHost() == null) {
        throw new IOException("it was redirected to " + address);
      }
      String setting = variable(scheme + "_proxy");
      if (setting.isEmpty() || isExempt(address.getHost())) {
        return (HttpURLConnection) address.toURL().openConnection();
      }
      URI proxy = parse(setting);
      if (proxy == null) {
        throw new InputException(scheme + "_proxy must have the form http://HOST:PORT");
      }
      int port = proxy.getPort() < 0 ? 80 : proxy.getPort();
      InetSocketAddress place = InetSocketAddress.createUnresolved(proxy.getHost(), port);
      HttpURLConnection connection =
          (HttpURLConnection) address.toURL().openConnection(new Proxy(Proxy.Type.HTTP, place));
      if (proxy.getUserInfo() != null) {
        String[] login = proxy.getUserInfo().split(":", 2);
        connection.setAuthenticator(
            new Authenticator() {
              @Override
              protected @Nullable PasswordAuthentication getPasswordAuthentication() {
                return getRequestorType() == RequestorType.PROXY && login.length == 2
                    ? new PasswordAuthentication(login[0], login[1].toCharArray())
                    : null;
              }
            });
      }
      return connection;
    }

    /** The parser's exception is dropped, since it would show a password. */
    private static @Nullable URI parse(String setting) {
      try {
        URI proxy = new URI(setting.contains("://") ? setting : "http://" + setting);
        boolean isHttp = "http".equalsIgnoreCase(proxy.getScheme());
        return isHttp && proxy.getHost() != null && proxy.getPort() <= 0xffff ? proxy : null;
      } catch (URISyntaxException malformed) {
        return null;
      }
    }

    private boolean isExempt(String host) {
      String dotted = "." + host.toLowerCase(Locale.ROOT);
      return Stream.of(variable("no_proxy").toLowerCase(Locale.ROOT).split("[, ]+"))
          .anyMatch(own -> own.equals("*") || dotted.endsWith(own.replaceFirst("^\\*?\\.?", ".")));
    }

    private String variable(String name) {
      String inCapitals = environment.getOrDefault(name.toUpperCase(Locale.ROOT), "");
      return environment.getOrDefault(name, inCapitals).strip();
    }
  }
}
