package org.neboa.datasets.internal.catalogue;

import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.neboa.api.InputException;

/**
 * The proxy that {@code https_proxy}, {@code http_proxy} and {@code no_proxy} choose, as in curl.
 */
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
        .anyMatch(
            entry -> entry.equals("*") || dotted.endsWith(entry.replaceFirst("^\\*?\\.?", ".")));
  }

  private String variable(String name) {
    String inCapitals = environment.getOrDefault(name.toUpperCase(Locale.ROOT), "");
    return environment.getOrDefault(name, inCapitals).strip();
  }
}
