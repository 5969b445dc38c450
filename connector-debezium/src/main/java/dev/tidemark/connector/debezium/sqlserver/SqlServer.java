package dev.tidemark.connector.debezium.sqlserver;

import dev.tidemark.connector.capture.Computation;
import dev.tidemark.connector.debezium.log.Commit;
import dev.tidemark.connector.debezium.log.EngineSettings;
import dev.tidemark.connector.debezium.source.Logins;
import dev.tidemark.connector.debezium.source.Look;
import dev.tidemark.connector.debezium.source.Vendor;
import dev.tidemark.connector.debezium.table.Finding;
import dev.tidemark.connector.debezium.table.Table;
import dev.tidemark.connector.debezium.table.Version;
import dev.tidemark.connector.jdbc.Dialect;
import dev.tidemark.connector.jdbc.Filters;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.connector.settings.SourceUrl;
import dev.tidemark.schemas.cut.Position;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** SQL Server. A position is an LSN, and a transaction's ID that of its commit. */
public final class SqlServer implements Vendor {
  static final TableName MARKS_TABLE = new TableName("dbo", MARKS);
  private static final SqlServerCatalog CATALOG = new SqlServerCatalog();
  private static final int PORT = 1433;

  /** A lock timeout, a version that is gone, and DDL since the snapshot began. */
  private static final Set<Integer> PASSING_ERRORS = Set.of(1222, 3958, 3961);

  private final ConnectorSettings settings;
  private final SourceUrl source;

  public SqlServer(ConnectorSettings settings) {
    this.settings = settings;
    this.source = settings.source();
  }

  static String quote(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  static String quote(TableName name) {
    return quote(name.schema()) + "." + quote(name.table());
  }

  static String literal(String text) {
    return "N'" + text.replace("'", "''") + "'";
  }

  /** From hexadecimal digits, with or without colons. */
  static Position lsn(String text) {
    String digits = text.replace(":", "");
    return Position.ofSqlServer(
        Long.parseLong(digits, 0, 8, 16),
        Long.parseLong(digits, 8, 16, 16),
        Long.parseLong(digits, 16, 20, 16));
  }

  @Override
  public Connection connect() throws SQLException {
    return Logins.open(
        source,
        "com.microsoft.sqlserver.jdbc.SQLServerDriver",
        "jdbc:sqlserver://" + source.host() + ":" + source.port(PORT),
        Map.of(
            "databaseName",
            source.database(),
            "applicationName",
            settings.prefix(),
            "loginTimeout",
            "5"));
  }

  @Override
  public List<Finding> findings(Connection connection) throws SQLException {
    return SqlServerPreflight.findings(connection);
  }

  @Override
  public String identity(Connection connection) throws SQLException {
    return Sql.one(
        connection,
        "SELECT CONCAT(database_guid, '/', recovery_fork_guid) FROM sys.database_recovery_status WHERE database_id = DB_ID()",
        row -> row.getString(1));
  }

  /** Change tables hold whole transactions under their commit, so nothing before that is needed. */
  @Override
  public Look look(Connection connection) throws SQLException {
    long millis = System.currentTimeMillis();
    long end =
        Sql.one(
                    connection,
                    "SELECT log_end_lsn FROM sys.dm_db_log_stats(DB_ID())",
                    row -> lsn(row.getString(1)))
                .value()
            + 1;
    return new Look(new Position(end), end, end, millis);
  }

  /** A table that is cleaned up further than the marks leaves the log by its {@link Version}. */
  @Override
  public boolean keeps(Connection connection, Look look, Position position) throws SQLException {
    Version marks = versions(connection).get(MARKS_TABLE);
    return marks != null && marks.since() <= position.value();
  }

  @Override
  public String marks() {
    return quote(MARKS_TABLE);
  }

  @Override
  public Map<TableName, Version> versions(Connection connection) throws SQLException {
    return CATALOG.versions(connection);
  }

  @Override
  public List<Table> tables(Connection connection, Map<TableName, Version> chosen)
      throws SQLException {
    return CATALOG.tables(connection, chosen);
  }

  @Override
  public Map<String, String> engineSettings(
      Connection connection, List<TableName> tables, Look look, Position position) {
    return engineSettings(tables, position);
  }

  Map<String, String> engineSettings(List<TableName> tables, Position position) {
    Map<String, String> all =
        EngineSettings.of(
            settings,
            Stream.concat(Stream.of(MARKS_TABLE), tables.stream()).toList(),
            Map.of("commit_lsn", position.toString()));
    all.put("connector.class", "io.debezium.connector.sqlserver.SqlServerConnector");
    all.put("database.hostname", source.host());
    all.put("database.port", Integer.toString(source.port(PORT)));
    all.put("database.names", source.database());
    all.put("snapshot.isolation.mode", "read_committed");
    // Only this mode orders a transaction's changes as they were made.
    all.put("data.query.mode", "direct");
    // That mode would page by another order than it sorts by, and so skip rows.
    all.put("streaming.fetch.size", "0");
    return all;
  }

  @Override
  public Commit commit(Struct origin) {
    Position position = lsn(origin.getString("commit_lsn"));
    return new Commit(position, position.toString(), origin.getInt64("ts_ms"));
  }

  @Override
  public Dialect dialect(Surroundings surroundings) {
    return new SqlServerDialect(this, surroundings);
  }

  @Override
  public boolean isPassing(SQLException failure) {
    return PASSING_ERRORS.contains(failure.getErrorCode());
  }

  @Override
  public List<@Nullable String[]> compute(
      Connection connection, Computation computation, List<@Nullable String[]> rows)
      throws SQLException {
    return Filters.compute(connection, SqlServer::quote, "", computation, rows);
  }
}
