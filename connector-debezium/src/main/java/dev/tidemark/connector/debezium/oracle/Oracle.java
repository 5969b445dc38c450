package dev.tidemark.connector.debezium.oracle;

import static java.util.Objects.requireNonNullElse;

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
import java.sql.SQLRecoverableException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** Oracle. A position is an SCN, and a transaction's ID its XID. */
public final class Oracle implements Vendor {
  static final String MARKS_TABLE = MARKS.toUpperCase(Locale.ROOT);
  private static final OracleCatalog CATALOG = new OracleCatalog();
  private static final int PORT = 1521;
  private static final String OLDEST_LOG = Sql.resource(Oracle.class, "oldest-log.sql");
  private static final String OPEN_TRANSACTIONS =
      Sql.resource(Oracle.class, "open-transactions.sql");

  /** DDL near the SCN, undo that is gone, an SCN not yet reached, and storage that was replaced. */
  private static final Set<Integer> PASSING_ERRORS = Set.of(1466, 1555, 8180, 8181, 8103);

  /**
   * The names that the session goes by.
   *
   * @param container null if the database has no pluggable ones
   */
  record Session(String user, String database, @Nullable String container) {}

  private final ConnectorSettings settings;
  private final SourceUrl source;

  public Oracle(ConnectorSettings settings) {
    this.settings = settings;
    this.source = settings.source();
  }

  static String quote(String name) {
    return "\"" + name + "\"";
  }

  static String quote(TableName name) {
    return quote(name.schema()) + "." + quote(name.table());
  }

  static Session session(Connection connection) throws SQLException {
    return Sql.one(
        connection,
        "SELECT USER, SYS_CONTEXT('USERENV', 'CDB_NAME'), SYS_CONTEXT('USERENV', 'CON_NAME') FROM DUAL",
        row ->
            row.getString(2) == null
                ? new Session(row.getString(1), row.getString(3), null)
                : new Session(row.getString(1), row.getString(2), row.getString(3)));
  }

  private String url() {
    return "jdbc:oracle:thin:@//"
        + source.host()
        + ":"
        + source.port(PORT)
        + "/"
        + source.database();
  }

  /** The driver takes these from the JVM's locale, under which ORDER BY and &gt; can disagree. */
  @Override
  public Connection connect() throws SQLException {
    Connection connection =
        Logins.open(
            source,
            "oracle.jdbc.OracleDriver",
            url(),
            Map.of(
                "oracle.jdbc.defaultNChar",
                "true",
                "oracle.net.CONNECT_TIMEOUT",
                "5000",
                "defaultRowPrefetch",
                "200"));
    try {
      Sql.execute(
          connection,
          "ALTER SESSION SET NLS_SORT = BINARY NLS_COMP = BINARY NLS_NUMERIC_CHARACTERS = '.,' NLS_CALENDAR = GREGORIAN TIME_ZONE = '+00:00'");
      return connection;
    } catch (SQLException e) {
      Sql.drop(connection);
      throw e;
    }
  }

  @Override
  public List<Finding> findings(Connection connection) throws SQLException {
    return OraclePreflight.findings(connection);
  }

  @Override
  public String identity(Connection connection) throws SQLException {
    return Sql.one(
        connection,
        "SELECT d.dbid || '/' || d.resetlogs_change# || '/' || SYS_CONTEXT('USERENV', 'CON_NAME') || '/' || "
            + "(SELECT MAX(incarnation_scn) FROM v$pdb_incarnation WHERE status = 'CURRENT' AND con_id = SYS_CONTEXT('USERENV', 'CON_ID')) FROM v$database d",
        row -> row.getString(1));
  }

  /**
   * A transaction that commits after the end was either listed as open, or began after the first
   * SCN.
   */
  @Override
  public Look look(Connection connection) throws SQLException {
    long millis = System.currentTimeMillis();
    long first = scn(connection);
    long[] open =
        Sql.one(connection, OPEN_TRANSACTIONS, row -> new long[] {row.getLong(1), row.getLong(2)});
    return new Look(
        Position.ofNumber(scn(connection) + 1),
        open[0] == 0 ? first : Math.min(first, open[0]),
        open[1],
        millis);
  }

  private static long scn(Connection connection) throws SQLException {
    return Sql.one(connection, "SELECT current_scn FROM v$database", row -> row.getLong(1));
  }

  @Override
  public boolean keeps(Connection connection, Look look, Position position) throws SQLException {
    return Sql.one(connection, OLDEST_LOG, row -> row.getLong(1)) <= look.floor();
  }

  @Override
  public String marks() {
    return MARKS_TABLE;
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
      Connection connection, List<TableName> tables, Look look, Position position)
      throws SQLException {
    return engineSettings(session(connection), tables, look);
  }

  /** Debezium mines from after its offset. The commits that this repeats are dropped on arrival. */
  Map<String, String> engineSettings(Session session, List<TableName> tables, Look look) {
    Map<String, String> all =
        EngineSettings.of(
            settings,
            Stream.concat(Stream.of(new TableName(session.user(), MARKS_TABLE)), tables.stream())
                .toList(),
            Map.of("scn", Long.toString(look.floor() - 1)));
    all.put("connector.class", "io.debezium.connector.oracle.OracleConnector");
    all.put("database.url", url());
    all.put("database.dbname", session.database());
    if (session.container() != null) {
      all.put("database.pdb.name", session.container());
    }
    all.put("log.mining.strategy", "online_catalog");
    // Debezium would create a table to flush the log with. Marks do that.
    all.put("log.mining.read.only", "true");
    return all;
  }

  @Override
  public Commit commit(Struct origin) {
    return new Commit(
        Position.ofNumber(Long.parseLong(origin.getString("commit_scn"))),
        origin.getString("txId"),
        requireNonNullElse(origin.getInt64("commit_ts_ms"), origin.getInt64("ts_ms")));
  }

  @Override
  public Dialect dialect(Surroundings surroundings) {
    return new OracleDialect(this, surroundings);
  }

  @Override
  public boolean isPassing(SQLException failure) {
    return failure instanceof SQLRecoverableException
        || PASSING_ERRORS.contains(failure.getErrorCode());
  }

  @Override
  public List<@Nullable String[]> compute(
      Connection connection, Computation computation, List<@Nullable String[]> rows)
      throws SQLException {
    return Filters.compute(connection, Oracle::quote, " FROM DUAL", computation, rows);
  }
}
