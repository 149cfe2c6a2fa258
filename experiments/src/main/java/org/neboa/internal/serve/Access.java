package org.neboa.internal.serve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.neboa.api.InputException;
import org.neboa.api.internal.Messages;

/** Where the service listens, and who may ask it: this machine's programs, or a token's bearer. */
public final class Access {
  private static final Pattern TOKEN = Pattern.compile("[\\x21-\\x7e]{16,}");
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[[0:]+1]");
  private static final String BEARER = "Bearer ";

  final String host;
  final InetAddress address;
  private final Optional<byte[]> token;

  public Access(String host, Optional<String> token) {
    if (token.filter(TOKEN.asMatchPredicate().negate()).isPresent()) {
      throw new InputException(
          "a token needs 16 or more ASCII characters, with no spaces; 'openssl rand -hex 24' makes one");
    }
    try {
      address = InetAddress.getByName(host);
    } catch (UnknownHostException unknown) {
      throw new InputException(
          "--host: " + Messages.quoted(host) + " is not an address or a known name", unknown);
    }
    if (!address.isLoopbackAddress() && token.isEmpty()) {
      String problem = "other machines can reach " + host + ", so it needs a token";
      throw new InputException(problem + "; set NEBOA_TOKEN, or give --token-file");
    }
    this.host = host;
    this.token = token.map(own -> own.getBytes(UTF_8));
  }

  boolean needsToken() {
    return token.isPresent();
  }

  /** Refuses a request, given its headers and the host that it names. */
  void check(HttpFields headers, String named) {
    if (token.isPresent()) {
      String given = requireNonNullElse(headers.get(HttpHeader.AUTHORIZATION), "");
      boolean isBearer = given.regionMatches(true, 0, BEARER, 0, BEARER.length());
      String guess = isBearer ? given.substring(BEARER.length()).strip() : "";
      // The time that this takes depends only on the length of its first argument.
      if (!MessageDigest.isEqual(guess.getBytes(UTF_8), token.get())) {
        throw new Refusal(
            401, "give the service's token in the header 'Authorization: Bearer TOKEN'");
      }
    } else if (headers.contains(HttpHeader.ORIGIN)
        || !(LOOPBACK.matcher(named).matches() || named.equalsIgnoreCase(host))) {
      // Any web page can make its visitor's browser call loopback, even under the page's own name.
      String refused = "requests from a web page, or to a name other than localhost,";
      throw new Refusal(403, refused + " need a service that has a token");
    }
  }
}
