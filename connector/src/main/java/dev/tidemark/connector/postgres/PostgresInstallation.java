package dev.tidemark.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tidemark.connector.capture.ChunkReader;
import dev.tidemark.connector.capture.Computation;
import dev.tidemark.connector.capture.Names;
import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.SourceTable;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.connector.triggers.EventTable;
import dev.tidemark.connector.triggers.Installation;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A pipeline's triggers, functions and tables in PostgreSQL. All but the triggers are in one
 * schema.
 */
final class PostgresInstallation implements Installation {
  private static final String OBJECTS = Sql.resource(Server.class, "trigger-objects.sql");

  private final ConnectorSettings settings;
  private final Server server;

  PostgresInstallation(ConnectorSettings settings) {
    this.settings = settings;
    this.server = new Server(settings);
  }

  static String table(ConnectorSettings settings, String which) {
    return Triggers.schema(settings) + "." + Syntax.identifier(settings.prefix() + "_" + which);
  }

  @Override
  public Connection connect() throws SQLException {
    return server.connect();
  }

  @Override
  public Connection connectForRows() throws SQLException {
    return server.connectForRows();
  }

  @Override
  public List<String> problems(Connection connection) throws SQLException {
    return Preflight.triggerProblems(settings, connection, isInstalled(connection));
  }

  @Override
  public boolean isInstalled(Connection connection) throws SQLException {
    return Sql.exists(
        connection,
        "SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE nspname = ? AND relname = ?",
        settings.prefix() + "_triggers",
        settings.prefix() + "_events");
  }

  @Override
  public List<String> installing(Connection connection) throws SQLException {
    return List.of(
        OBJECTS
            .replace("{schema}", Triggers.schema(settings))
            .replace("{events}", table(settings, "events"))
            .replace("{batches}", batches())
            .replace("{channel}", Syntax.literal(settings.prefix()))
            .replace("{user}", Server.user(connection))
            .strip());
  }

  @Override
  public List<String> uninstalling() {
    return List.of("DROP SCHEMA IF EXISTS " + Triggers.schema(settings) + " CASCADE");
  }

  @Override
  public List<Change> changes(Connection connection, LongPredicate wanted) throws SQLException {
    Sql.execute(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ");
    try {
      Triggers triggers = new Triggers(connection, settings);
      Catalog.describe(connection, settings, triggers, new GeneratedColumns(connection));
      return Relation.readAll(connection, server.name()).stream()
          .filter(relation -> relation.kind() == 'r')
          .map(relation ->
              new Change(
                  relation.name(),
                  triggers.mending(relation, wanted.test(relation.oid()) && relation.logged())))
          .filter(change -> !change.statements().isEmpty())
          .toList();
    } finally {
      Sql.execute(connection, "ROLLBACK");
    }
  }

  @Override
  public boolean apply(Connection connection, Change change) throws SQLException {
    return Alterations.briefly(
        connection, change.table(), OptionalLong.empty(), change.statements());
  }

  @Override
  public String script(Connection connection, List<String> statements) throws SQLException {
    String user = Server.user(connection);
    List<String> lines = new ArrayList<>(List.of("SET lock_timeout = '1s'"));
    lines.addAll(statements);
    for (SourceTable table : requireNonNull(watch(connection).changedTables())) {
      for (Segment segment : table.segments()) {
        lines.add(
            "GRANT USAGE ON SCHEMA " + Syntax.identifier(segment.name().schema()) + " TO " + user);
        lines.add("GRANT SELECT ON " + Syntax.identifier(segment.name()) + " TO " + user);
      }
    }
    return lines.stream()
        .distinct()
        .collect(joining(";\n", "-- Run as a superuser, in the source database.\n", ";\n"));
  }

  @Override
  public String batches() {
    return table(settings, "batches");
  }

  /**
   * A promoted standby may lack the newest batches, and a restored dump counts transactions anew.
   */
  @Override
  public String identity(Connection connection) throws SQLException {
    return Sql.one(
        connection,
        "SELECT concat_ws('/', system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8), ?::regclass::oid) FROM pg_control_system()",
        row -> row.getString(1),
        table(settings, "events"));
  }

  @Override
  public boolean claim(Connection connection) throws SQLException {
    Sql.execute(connection, "SET idle_session_timeout = '60s'");
    return Sql.one(
        connection,
        "SELECT pg_try_advisory_lock(?)",
        row -> row.getBoolean(1),
        Names.number(settings.prefix()));
  }

  /** The file never shrinks, so where it is large the events are counted. */
  @Override
  public long retainedBytes(Connection connection, long limit) throws SQLException {
    String events = table(settings, "events");
    long file =
        Sql.one(
            connection,
            "SELECT pg_total_relation_size(?::regclass)",
            row -> row.getLong(1),
            events);
    return file <= limit
        ? file
        : Sql.one(
            connection,
            "SELECT sum(pg_column_size(change) + 64) FROM " + events,
            row -> row.getLong(1));
  }

  @Override
  public Watch watch(Connection connection) {
    return new CatalogWatch(connection, settings, () -> new Triggers(connection, settings))
        ::changedTables;
  }

  @Override
  public Position mark(Connection connection) throws SQLException {
    return Pulses.mark(connection, server.name());
  }

  @Override
  public EventTable openEvents() throws SQLException {
    Connection connection = server.connectForRows();
    try {
      return new PostgresEvents(connection, settings);
    } catch (SQLException e) {
      Sql.drop(connection);
      throw e;
    }
  }

  @Override
  public ChunkReader openReader(Runnable onMarker) throws SQLException {
    return new BlockReader(server, onMarker);
  }

  @Override
  public List<@Nullable String[]> compute(
      Connection forRows, Computation computation, List<@Nullable String[]> rows)
      throws SQLException {
    return Expressions.compute(forRows, computation, rows);
  }
}
