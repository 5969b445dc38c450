package dev.tidemark.materializer.settings;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/**
 * Where the instance listens, and for whom.
 *
 * @param advertisedHost how its peers reach it
 */
public record HttpSettings(
    String host,
    boolean loopback,
    String advertisedHost,
    int port,
    Duration idleTimeout,
    @Nullable Tls tls,
    Tokens tokens) {
  public static final String PORT = "http.port";

  private static final String HOST = "http.host";
  private static final String ADVERTISED_HOST = "http.advertised.host";
  private static final String IDLE_TIMEOUT = "http.idle.timeout.ms";
  private static final String OPEN = "http.open";
  private static final String CERTIFICATE = "http.tls.certificate";
  private static final String KEY = "http.tls.key";
  private static final String AUTHORITY = "http.tls.authority";

  /** PEM files. With no authority, peers are checked against Java's own. */
  public record Tls(Path certificate, Path key, @Nullable Path authority) {}

  static ConfigDef define(ConfigDef definition) {
    return definition
        .define(
            PORT,
            ConfigDef.Type.INT,
            8080,
            ConfigDef.Range.between(1, 65_535),
            Importance.HIGH,
            "The HTTP port, for clients and for other instances.")
        .define(
            HOST,
            ConfigDef.Type.STRING,
            "127.0.0.1",
            new ConfigDef.NonEmptyString(),
            Importance.HIGH,
            "The address to listen on. Any but loopback needs a `token.*` or `http.open`.")
        .define(
            ADVERTISED_HOST,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "The name by which other instances reach this one. By default `http.host`, or for 0.0.0.0 the machine's address.")
        .define(
            IDLE_TIMEOUT,
            ConfigDef.Type.INT,
            75_000,
            ConfigDef.Range.atLeast(1000),
            Importance.LOW,
            "How long a connection may wait for its client to send a request, finish one, or read on. Keep it above a load balancer's own idle timeout.")
        .define(
            OPEN,
            ConfigDef.Type.BOOLEAN,
            false,
            Importance.LOW,
            "Lets anyone who reaches `http.host` read and operate with no token.")
        .define(
            Tokens.PEER_SECRET,
            ConfigDef.Type.PASSWORD,
            null,
            Importance.MEDIUM,
            "What instances show each other. With tokens, several instances need it.")
        .define(
            CERTIFICATE,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "A PEM file with the certificate chain, which turns on TLS.")
        .define(
            KEY,
            ConfigDef.Type.STRING,
            null,
            Importance.MEDIUM,
            "A PEM file with its private key, not encrypted.")
        .define(
            AUTHORITY,
            ConfigDef.Type.STRING,
            null,
            Importance.LOW,
            "A PEM file with the authority that signed the other instances' certificates, if Java does not know it.");
  }

  static HttpSettings parse(AbstractConfig config) {
    String host = config.getString(HOST);
    Password secret = config.getPassword(Tokens.PEER_SECRET);
    Tokens tokens = new Tokens(config.originalsStrings(), secret == null ? null : secret.value());
    try {
      InetAddress address = InetAddress.getByName(host);
      if (!address.isLoopbackAddress() && tokens.isEmpty() && !config.getBoolean(OPEN)) {
        throw new ConfigException(
            HOST
                + " is "
                + host
                + ", where others could read every table. Set token.NAME.secret and token.NAME.read, or "
                + OPEN
                + "=true.");
      }
      String advertised = config.getString(ADVERTISED_HOST);
      return new HttpSettings(
          host,
          address.isLoopbackAddress(),
          advertised != null
              ? advertised
              : address.isAnyLocalAddress() ? InetAddress.getLocalHost().getHostAddress() : host,
          config.getInt(PORT),
          Duration.ofMillis(config.getInt(IDLE_TIMEOUT)),
          tls(config),
          tokens);
    } catch (UnknownHostException e) {
      throw new ConfigException(
          "There is no address for "
              + e.getMessage()
              + ". Check "
              + HOST
              + ", or set "
              + ADVERTISED_HOST
              + ".");
    }
  }

  private static @Nullable Tls tls(AbstractConfig config) {
    if (Stream.of(CERTIFICATE, KEY, AUTHORITY)
        .allMatch(setting -> config.getString(setting) == null)) {
      return null;
    }
    return new Tls(
        file(config, CERTIFICATE),
        file(config, KEY),
        config.getString(AUTHORITY) == null ? null : file(config, AUTHORITY));
  }

  private static Path file(AbstractConfig config, String setting) {
    String name = config.getString(setting);
    if (name == null || name.contains("\n") || !Files.isReadable(Path.of(name))) {
      throw new ConfigException(
          "TLS needs " + setting + " to name a PEM file that this user may read.");
    }
    return Path.of(name).toAbsolutePath();
  }

  /** The {@code host:port} that names this instance among its peers. */
  public String address() {
    return advertisedHost + ":" + port;
  }

  /** The address as it stands in a URL, where an IPv6 host has brackets. */
  public String urlAddress() {
    return advertisedHost.contains(":") ? "[" + advertisedHost + "]:" + port : address();
  }

  public String url() {
    return (tls == null ? "http://" : "https://") + urlAddress();
  }
}
