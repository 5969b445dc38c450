package dev.tidemark.materializer.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.materializer.query.Resolver;
import dev.tidemark.materializer.refusal.Refusal;
import dev.tidemark.materializer.settings.HttpSettings;
import dev.tidemark.materializer.settings.Tokens;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who may make a call, and which tables they see. */
final class Door {
  private static final String LOOPBACK = "(?i:localhost|127\\.\\d+\\.\\d+\\.\\d+|\\[::1])(:\\d+)?";
  private static final Pattern HOST = Pattern.compile(LOOPBACK);
  private static final Pattern ORIGIN = Pattern.compile("https?://" + LOOPBACK);

  /** What a call needs. */
  enum Right {
    NONE,
    READ,
    MONITOR,
    OPERATE,
    PEER
  }

  /**
   * @param readable finds the tables that the caller may read
   * @param listed finds those whose state the caller may see
   */
  record Caller(Resolver readable, Resolver listed, boolean mayOperate) {}

  private final HttpSettings settings;
  private final Resolver all;
  private final Caller nobody;
  private final Map<Tokens.Grant, Caller> callers = new ConcurrentHashMap<>();

  Door(HttpSettings settings, Resolver all) {
    this.settings = settings;
    this.all = all;
    this.nobody = caller(new Tokens.Grant(List.of(), false, false));
  }

  Caller admit(HttpServerRequest request, Right right) {
    Tokens tokens = settings.tokens();
    if (tokens.isEmpty()) {
      requireNoOtherSite(request);
    }
    String secret = secret(request.getHeader(HttpHeaders.AUTHORIZATION));
    if (right == Right.NONE || (right == Right.PEER && tokens.admitsPeer(secret))) {
      return nobody;
    }
    Tokens.Grant grant = right == Right.PEER ? null : tokens.grant(secret);
    if (grant == null) {
      request.response().putHeader("WWW-Authenticate", "Bearer");
      throw new Refusal(
          Refusal.Code.UNAUTHORIZED,
          secret == null ? "The call needs a token." : "The token is not known.",
          "Send Authorization: Bearer and a token's secret.");
    }
    if ((right == Right.MONITOR && !grant.monitor())
        || (right == Right.OPERATE && !grant.operate())) {
      String word = right.name().toLowerCase(Locale.ROOT);
      throw new Refusal(
          Refusal.Code.FORBIDDEN,
          "The token may not " + word + ".",
          "Use one with token.NAME." + word + "=true.");
    }
    return callers.computeIfAbsent(grant, this::caller);
  }

  private Caller caller(Tokens.Grant grant) {
    Resolver readable = all.granting(grant::mayRead);
    return new Caller(readable, grant.monitor() ? all : readable, grant.operate());
  }

  /** A registry's clients know only a user and a password, so the secret may be the password. */
  private static @Nullable String secret(@Nullable String authorization) {
    String[] parts = authorization == null ? new String[0] : authorization.strip().split(" +", 2);
    if (parts.length == 2 && parts[0].equalsIgnoreCase("Basic")) {
      try {
        String pair = new String(Base64.getDecoder().decode(parts[1]), UTF_8);
        return pair.substring(pair.indexOf(':') + 1);
      } catch (IllegalArgumentException e) {
        return "";
      }
    }
    return parts.length == 2 && parts[0].equalsIgnoreCase("Bearer") ? parts[1] : null;
  }

  /**
   * A web page can reach loopback through the browser, under its own host name or origin. It cannot
   * know a token.
   */
  private void requireNoOtherSite(HttpServerRequest request) {
    String host = request.getHeader("Host");
    String origin = request.getHeader("Origin");
    boolean fits =
        settings.loopback()
            ? (host == null || HOST.matcher(host).matches())
                && (origin == null || ORIGIN.matcher(origin).matches())
            : origin == null || origin.endsWith("://" + host);
    if (!fits) {
      throw new Refusal(
          Refusal.Code.FORBIDDEN,
          "Without tokens, only requests to this instance's own address, from no other site, are answered.",
          "Use " + settings.url() + ", or set up tokens.");
    }
  }
}
