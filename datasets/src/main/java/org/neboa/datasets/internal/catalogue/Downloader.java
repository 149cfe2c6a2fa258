package org.neboa.datasets.internal.catalogue;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.MessageDigest;
import org.neboa.api.NeboaException;
import org.neboa.api.Progress;
import org.neboa.datasets.internal.FileFaults;
import org.neboa.datasets.internal.OutputFile;
import org.neboa.datasets.internal.Sha256;

/** Fetches a file, which takes its name only once it is whole and its checksum is right. */
final class Downloader {
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int MOST_REDIRECTS = 5;

  private Downloader() {}

  static void download(Dataset.Download source, String label, Path file, Progress progress) {
    OutputFile.at(file)
        .write(
            out -> {
              progress.note("Downloading " + label + " from " + source.url());
              String sha256;
              try {
                sha256 = copy(connect(URI.create(source.url())), out, label, progress);
              } catch (IOException failure) {
                String reason =
                    failure instanceof UnknownHostException
                        ? "the host was not found"
                        : FileFaults.reason(failure);
                throw new NeboaException(
                    "the download of "
                        + label
                        + " failed: "
                        + reason
                        + ". Try again, or set NEBOA_DATA to a folder that has it",
                    failure);
              }
              if (!sha256.equals(source.sha256())) {
                throw new NeboaException(
                    "the download of %s has the checksum %s in place of %s, so it was discarded"
                        .formatted(label, sha256, source.sha256()));
              }
            });
  }

  /** The JDK follows no redirect from http to https, so they are all followed here. */
  private static HttpURLConnection connect(URI first) throws IOException {
    URI address = first;
    for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      if (!(address.toURL().openConnection() instanceof HttpURLConnection connection)) {
        throw new IOException("it was redirected to " + address);
      }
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

  private static String copy(
      HttpURLConnection connection, OutputStream out, String label, Progress progress)
      throws IOException {
    long expected = connection.getContentLengthLong();
    long received = 0;
    MessageDigest digest = Sha256.digest();
    try (InputStream in = connection.getInputStream();
        Progress.Task task = progress.begin(label, expected)) {
      byte[] chunk = new byte[1 << 16];
      for (int count = read(in, chunk, expected); count >= 0; count = read(in, chunk, expected)) {
        out.write(chunk, 0, count);
        digest.update(chunk, 0, count);
        received += count;
        task.advance(count);
      }
    }
    if (received < expected) {
      throw new IOException(
          "the connection was cut after " + received + " of " + expected + " bytes");
    }
    return Sha256.finish(digest);
  }

  /** A cut is the stream's end to some JDKs and an error to others; a known length exposes both. */
  private static int read(InputStream in, byte[] chunk, long expected) throws IOException {
    try {
      return in.read(chunk);
    } catch (IOException cut) {
      if (expected < 0) {
        throw cut;
      }
      return -1;
    }
  }
}
