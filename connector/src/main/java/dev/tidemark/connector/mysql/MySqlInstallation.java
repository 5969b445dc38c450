package dev.tidemark.connector.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.connector.capture.ChunkReader;
import dev.tidemark.connector.capture.Computation;
import dev.tidemark.connector.capture.Names;
import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.jdbc.Filters;
import dev.tidemark.connector.jdbc.KeyReader;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.connector.triggers.EventTable;
import dev.tidemark.connector.triggers.Installation;
import dev.tidemark.schemas.cut.Position;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A pipeline's triggers and tables in MySQL or MariaDB. The tables are in the URL's database. */
final class MySqlInstallation implements Installation {
  private static final Logger LOG = LoggerFactory.getLogger(MySqlInstallation.class);
  private static final int LOCK_ATTEMPTS = 100;

  /**
   * A transaction that has only read the table would deadlock with a waiting DDL when it writes.
   */
  private static final String USERS =
      "SELECT 1 FROM performance_schema.metadata_locks WHERE OBJECT_SCHEMA = ? AND OBJECT_NAME = ?";

  private final ConnectorSettings settings;
  private final Server server;
  private final Triggers triggers;
  private final EventSnapshots snapshots;
  private volatile @Nullable TriggerCatalog watched;
  private volatile Runnable onMarker = () -> {};

  MySqlInstallation(ConnectorSettings settings) {
    this.settings = settings;
    server = new Server(settings);
    triggers = new Triggers(server, table("events"));
    snapshots =
        new EventSnapshots(
            server, () -> requireNonNull(watched).catalog, table("events"), () -> onMarker.run());
  }

  private String table(String which) {
    return Syntax.identifier(
        new TableName(settings.source().database(), settings.prefix() + "_" + which));
  }

  @Override
  public Connection connect() throws SQLException {
    if (settings.source().database().isEmpty()) {
      throw new SourceProblem(
          "Triggers need a database for their table of events.\nName it at the end of the source URL.");
    }
    return server.connect();
  }

  @Override
  public Connection connectForRows() throws SQLException {
    return connect();
  }

  @Override
  public List<String> problems(Connection connection) throws SQLException {
    List<String> problems = new ArrayList<>(Filters.problems(settings));
    Rights rights = new Rights(server, connection);
    if (settings.alterSource()) {
      if (!isInstalled(connection)) {
        // There is no such table, so only the right is tested.
        rights.demand(
            "DROP TABLE IF EXISTS " + table("probe"),
            "make tables and triggers",
            "SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, TRIGGER ON " + rights.scope());
      }
      if (!server.isMariaDb()) {
        rights.demand(
            "SELECT 1 FROM performance_schema.metadata_locks LIMIT 1",
            "see who uses a table",
            "SELECT ON performance_schema.*");
      }
      if (Sql.one(
              connection,
              "SELECT @@log_bin AND NOT @@log_bin_trust_function_creators",
              row -> row.getBoolean(1))
          && Sql.list(connection, "SHOW GRANTS", row -> row.getString(1)).stream()
              .noneMatch(grant -> grant.matches("GRANT .*\\b(ALL|SUPER)\\b.* ON \\*\\.\\* .*"))) {
        problems.add(
            "While the binlog is on, only a user with SUPER may create triggers.\nRun: SET GLOBAL log_bin_trust_function_creators = 1; or have a DBA run what 'tidemark setup-sql' prints.");
      }
    }
    if (Sql.one(connection, "SELECT @@read_only", row -> row.getString(1).matches("1|ON"))) {
      problems.add(
          "The source is read-only, and triggers do not fire for the rows that a replica gets.\nPoint the source URL at the primary.");
    }
    problems.addAll(rights.problems());
    return problems;
  }

  @Override
  public boolean isInstalled(Connection connection) throws SQLException {
    return Sql.one(
        connection,
        "SELECT COUNT(*) = 2 FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN (?, ?)",
        row -> row.getBoolean(1),
        settings.prefix() + "_events",
        settings.prefix() + "_batches");
  }

  /**
   * Triggers ignore a missing table of events, so the ledger of one that was dropped must go too.
   */
  @Override
  public List<String> installing(Connection connection) {
    return List.of(
        "DROP TABLE IF EXISTS " + batches(),
        "CREATE TABLE IF NOT EXISTS "
            + table("events")
            + " (id bigint PRIMARY KEY, target bigint NOT NULL, op char(1) NOT NULL, `change` longtext) ENGINE = InnoDB CHARSET = utf8mb4 COMMENT = 'Tidemark 1'",
        "CREATE TABLE "
            + batches()
            + " (reached bigint PRIMARY KEY, began bigint NOT NULL, extent longblob NOT NULL, released boolean NOT NULL) ENGINE = InnoDB COMMENT = 'Tidemark 1'");
  }

  @Override
  public List<String> uninstalling() {
    return List.of("DROP TABLE IF EXISTS " + batches() + ", " + table("events"));
  }

  @Override
  public List<Change> changes(Connection connection, LongPredicate wanted) throws SQLException {
    return new TriggerCatalog(server, connection, triggers).changes(wanted);
  }

  /**
   * MariaDB can refuse to wait for a lock. MySQL waits a second at least, so it asks only when
   * nobody holds one.
   */
  @Override
  public boolean apply(Connection connection, Change change) throws SQLException {
    Sql.execute(connection, "SET lock_wait_timeout = " + (server.isMariaDb() ? 0 : 1));
    try {
      for (String statement : change.statements()) {
        for (int attempt = 1; !tryRun(connection, change.table(), statement); attempt++) {
          if (attempt == LOCK_ATTEMPTS) {
            return false;
          }
          LockSupport.parkNanos(500_000);
        }
      }
      return true;
    } catch (SQLException e) {
      LOG.info("{} cannot be altered just now: {}", change.table(), SourceProblem.describe(e));
      return false;
    } finally {
      Sql.execute(connection, "SET lock_wait_timeout = 2");
    }
  }

  private boolean tryRun(Connection connection, TableName table, String statement)
      throws SQLException {
    if (!server.isMariaDb() && Sql.exists(connection, USERS, table.schema(), table.table())) {
      return false;
    }
    try {
      Sql.execute(connection, statement);
      return true;
    } catch (SQLException e) {
      if (server.isMariaDb() && SourceProblem.isPassing(e) && !connection.isClosed()) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public String script(Connection connection, List<String> statements) throws SQLException {
    Rights rights = new Rights(server, connection);
    return "-- Run as an administrator, with the mysql or mariadb client, and again after each change of columns.\n"
        + "SET NAMES utf8mb4, sql_mode = 'ALLOW_INVALID_DATES', lock_wait_timeout = 1;\nDELIMITER $$\n"
        + statements.stream().map(statement -> statement + "$$\n").collect(joining())
        + "DELIMITER ;\n"
        + String.join(
            "\n",
            rights.grant("PROCESS ON *.*"),
            rights.grant("SELECT, TRIGGER, CREATE TEMPORARY TABLES ON " + rights.scope()),
            rights.grant("DELETE ON " + table("events")),
            rights.grant("INSERT, UPDATE, DELETE ON " + batches()))
        + "\n";
  }

  @Override
  public String batches() {
    return table("batches");
  }

  @Override
  public String identity(Connection connection) throws SQLException {
    return server.identity(connection);
  }

  @Override
  public boolean claim(Connection connection) throws SQLException {
    Sql.execute(connection, "SET wait_timeout = 60");
    return Sql.one(
        connection,
        "SELECT GET_LOCK(?, 0)",
        row -> row.getBoolean(1),
        "tidemark_" + Names.number(batches()));
  }

  /** The server's figure is an estimate, so where it is large the events are counted. */
  @Override
  public long retainedBytes(Connection connection, long limit) throws SQLException {
    long file =
        Sql.first(
                connection,
                "SELECT DATA_LENGTH FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME = ?",
                row -> row.getLong(1),
                settings.prefix() + "_events")
            .orElse(0L);
    return file <= limit
        ? file
        : Sql.one(
            connection,
            "SELECT SUM(IFNULL(LENGTH(`change`), 0) + 48) FROM " + table("events"),
            row -> row.getLong(1));
  }

  @Override
  public Watch watch(Connection connection) {
    SchemaActivity activity = new SchemaActivity(connection);
    return () -> {
      if (!activity.mayHaveChanged()) {
        return null;
      }
      TriggerCatalog found = new TriggerCatalog(server, connection, triggers);
      watched = found;
      return found.describe();
    };
  }

  @Override
  public Position mark(Connection connection) throws SQLException {
    return MySqlEvents.position(connection);
  }

  @Override
  public EventTable openEvents() throws SQLException {
    return new MySqlEvents(
        connect(), table("events"), triggers, () -> requireNonNull(watched), snapshots);
  }

  @Override
  public ChunkReader openReader(Runnable marked) throws SQLException {
    onMarker = marked;
    return new KeyReader(snapshots);
  }

  @Override
  public List<@Nullable String[]> compute(
      Connection forRows, Computation computation, List<@Nullable String[]> rows)
      throws SQLException {
    return Chunks.compute(forRows, computation, rows);
  }
}
