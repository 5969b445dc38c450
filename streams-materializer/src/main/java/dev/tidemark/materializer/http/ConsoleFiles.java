package dev.tidemark.materializer.http;

import dev.tidemark.materializer.refusal.Refusal;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The console's page, styles and scripts. They hold no data, so they need no token. */
final class ConsoleFiles {
  private static final Pattern NAME = Pattern.compile("[a-z]+\\.(html|css|js|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  /**
   * The browser then runs no markup that a script makes of a string, and lets no other site frame
   * the buttons.
   */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'";

  private ConsoleFiles() {}

  static void send(HttpServerResponse response, String name) {
    Matcher parts = NAME.matcher(name);
    try (InputStream in =
        parts.matches() ? ConsoleFiles.class.getResourceAsStream("console/" + name) : null) {
      if (in == null) {
        throw new Refusal(
            Refusal.Code.UNKNOWN_PATH, "The console has no such file.", "Open it at /.");
      }
      response
          .putHeader(HttpHeaders.CONTENT_TYPE, TYPES.get(parts.group(1)) + "; charset=utf-8")
          .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
          .putHeader("Content-Security-Policy", POLICY)
          .putHeader("X-Content-Type-Options", "nosniff")
          .end(Buffer.buffer(in.readAllBytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
