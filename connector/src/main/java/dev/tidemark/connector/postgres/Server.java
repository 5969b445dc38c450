package dev.tidemark.connector.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.connector.settings.SourceUrl;
import dev.tidemark.schemas.cut.Position;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.postgresql.Driver;

/** Opens connections that all print values the same way, and names what the pipeline makes. */
final class Server {

  /** A value's text must not depend on how the server, the role or this JVM is set up. */
  private static final String SESSION =
      """
      SET TimeZone = 'UTC'; SET IntervalStyle = postgres; SET extra_float_digits = 3;
      SET bytea_output = hex; SET standard_conforming_strings = on; SET row_security = off;
      SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0;
      SET idle_session_timeout = 0; SET default_transaction_read_only = off;
      SET default_transaction_isolation = 'read committed'; SET synchronous_commit = local;
      SET jit = off; SET max_parallel_workers_per_gather = 0
      """;

  private static final int OLDEST_VERSION = 14;

  private final SourceUrl url;
  private final String name;

  Server(ConnectorSettings settings) {
    this.url = settings.source();
    this.name = settings.prefix();
  }

  /** Of the publication, the event triggers' schema and the prefix of log messages. */
  String name() {
    return name;
  }

  /** Slots belong to the whole server, so the name holds the database's OID. */
  String slot(Connection connection) throws SQLException {
    long database =
        Sql.one(
            connection,
            "SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database()",
            row -> row.getLong(1));
    // A slot's name cannot hold '-'. The positions of those keep a-b and a_b apart.
    long hyphens =
        IntStream.range(0, name.length())
            .filter(i -> name.charAt(i) == '-')
            .mapToLong(i -> 1L << i)
            .sum();
    return name.replace('-', '_') + "_" + Long.toString(database + hyphens * 31, 36);
  }

  /** For the catalog and DDL, where no user's function or operator may stand in for ours. */
  Connection connect() throws SQLException {
    return open(
        Map.of("socketTimeout", "600"), "SET search_path = pg_catalog; SET lock_timeout = '2s'");
  }

  /** For users' rows and expressions, which mean what they would in the role's own session. */
  Connection connectForRows() throws SQLException {
    return open(
        Map.of("socketTimeout", "600"), "SET lock_timeout = '2s'; SET enable_seqscan = off");
  }

  /** The server asks for a reply at half its timeout, so a minute of silence is a dead link. */
  Connection connectForLog() throws SQLException {
    return open(
        Map.of(
            "replication",
            "database",
            "assumeMinServerVersion",
            "10",
            "preferQueryMode",
            "simple",
            "socketTimeout",
            "60"),
        "SET wal_sender_timeout = '30s'; SET lock_timeout = 0");
  }

  private Connection open(Map<String, String> purpose, String session) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "ApplicationName",
            name,
            "connectTimeout",
            "10",
            "loginTimeout",
            "15",
            "tcpKeepAlive",
            "true"));
    properties.putAll(url.properties());
    properties.putAll(purpose);
    properties.put("binaryTransfer", "false");
    // The detail of an error can quote a whole row.
    properties.put("logServerErrorDetail", "false");
    Connection connection;
    try {
      connection =
          requireNonNull(
              new Driver()
                  .connect(
                      "jdbc:postgresql://"
                          + url.hosts()
                          + "/"
                          + URLEncoder.encode(url.database(), UTF_8),
                      properties));
    } catch (SQLException e) {
      throw new SourceProblem(explain(e), e);
    }
    try {
      int version = version(connection);
      if (version < OLDEST_VERSION) {
        throw new SourceProblem(
            "The source is PostgreSQL "
                + version
                + ", whose log lacks what Tidemark needs. Upgrade to "
                + OLDEST_VERSION
                + " or later.");
      }
      Sql.execute(
          connection,
          SESSION + ";" + session + (version >= 17 ? "; SET transaction_timeout = 0" : ""));
      return connection;
    } catch (SQLException e) {
      Sql.drop(connection);
      throw e;
    }
  }

  /** Quoted for SQL. */
  static String user(Connection connection) throws SQLException {
    return Syntax.identifier(
        Sql.<String>one(connection, "SELECT current_user", row -> row.getString(1)));
  }

  /** Where the next record of the log will go. */
  static Position logEnd(Connection connection) throws SQLException {
    return Sql.one(
        connection, "SELECT pg_current_wal_insert_lsn()", row -> Position.parse(row.getString(1)));
  }

  static int version(Connection connection) throws SQLException {
    return connection.getMetaData().getDatabaseMajorVersion();
  }

  private String explain(SQLException failure) {
    String said = SourceProblem.describe(failure);
    return switch (requireNonNullElse(failure.getSQLState(), "")) {
      case "28P01" ->
          "The source at "
              + url
              + " refused the password.\nCheck the user and the password. In a URL, write a % in the password as %25.";
      case "28000", "08004" ->
          "The source at "
              + url
              + " refused the login: "
              + said
              + "\nCheck the user, the password and the server's pg_hba.conf.";
      case "3D000" ->
          "The server has no such database: "
              + url
              + ".\nCheck the name at the end of the source URL.";
      case "53300" ->
          "The source at "
              + url
              + " has no free connection: "
              + said
              + "\nRaise max_connections or max_wal_senders, or close some.";
      case "08001" ->
          "The source at "
              + url
              + " cannot be reached.\nCheck the host and port, and that PostgreSQL is running and accepts TCP connections.";
      default -> "The source at " + url + " refused the connection: " + said;
    };
  }
}
