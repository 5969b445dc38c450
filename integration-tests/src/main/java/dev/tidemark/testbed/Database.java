package dev.tidemark.testbed;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** One database of a {@link Postgres}. */
public record Database(int port, String name) implements SqlDatabase {
  /** The superuser who makes the tests' tables. It is not the one who owns the catalog. */
  public static final String ADMIN = "admin";

  /** No superuser, but with the rights of an owner over all that {@link #ADMIN} makes. */
  static final String OWNER = "app";

  /** Whom Tidemark connects as. {@code -Dsource.superuser=false} makes it the tables' owner. */
  public static final String CAPTURER =
      Boolean.parseBoolean(System.getProperty("source.superuser", "true")) ? ADMIN : OWNER;

  /** The statement that makes another role like {@link #CAPTURER}. */
  public static String createCapturer(String role) {
    return "CREATE ROLE "
        + role
        + " LOGIN REPLICATION "
        + (CAPTURER.equals(ADMIN) ? "SUPERUSER" : "IN ROLE " + ADMIN);
  }

  @Override
  public String url() {
    return "postgresql://" + CAPTURER + "@" + location();
  }

  public String jdbcUrl() {
    return "jdbc:postgresql://" + location() + "?user=" + ADMIN;
  }

  public String url(String user, String password) {
    return "postgresql://" + encode(user) + ":" + encode(password) + "@" + location();
  }

  @Override
  public Connection connect() throws SQLException {
    Connection connection = DriverManager.getConnection(jdbcUrl());
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET TimeZone = 'UTC'");
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }

  @Override
  public String position(String capture) {
    return value("SELECT pg_current_wal_insert_lsn()");
  }

  private String location() {
    return "127.0.0.1:" + port + "/" + encode(name);
  }

  private static String encode(String part) {
    return URLEncoder.encode(part, UTF_8).replace("+", "%20");
  }
}
