package dev.tidemark.connector.debezium.sqlserver;

import com.microsoft.sqlserver.jdbc.ISQLServerConnection;
import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.Visibility;
import dev.tidemark.connector.debezium.source.Vendor;
import dev.tidemark.connector.jdbc.Access;
import dev.tidemark.connector.jdbc.Dialect;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads under snapshot isolation. SQL Server does not tell a snapshot's LSN, so a chunk's lies
 * somewhere between what was streamed before it and a mark after it.
 */
final class SqlServerDialect implements Dialect {
  /** Writers queue behind a request for the lock, so this is how long they may be held up. */
  private static final int LOCK_TIMEOUT_MILLIS = 250;

  /** Sees the commits before a position. */
  private record Before(Position end) implements Visibility {
    @Override
    public boolean sees(long transaction) {
      return new Position(transaction).isBefore(end);
    }
  }

  private final SqlServer server;
  private final Vendor.Surroundings source;

  SqlServerDialect(SqlServer server, Vendor.Surroundings source) {
    this.server = server;
    this.source = source;
  }

  @Override
  public Connection connect() throws SQLException {
    Connection connection = server.connect();
    try {
      connection.setTransactionIsolation(ISQLServerConnection.TRANSACTION_SNAPSHOT);
      Sql.execute(connection, "SET LOCK_TIMEOUT 2000; SET DEADLOCK_PRIORITY LOW");
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException e) {
      Sql.drop(connection);
      throw e;
    }
  }

  @Override
  public @Nullable Access access(Segment segment) {
    return source.access(segment);
  }

  @Override
  public long estimateRows(Connection connection, Segment segment) throws SQLException {
    return Sql.one(
        connection,
        "SELECT SUM(rows) FROM sys.partitions WHERE object_id = OBJECT_ID(?) AND index_id < 2",
        row -> row.getLong(1),
        SqlServer.quote(segment.name()));
  }

  @Override
  public Visibility begin(Connection connection, List<Segment> segments, Purpose purpose)
      throws SQLException {
    connection.rollback();
    // The snapshot is taken by the first read, which comes later.
    return purpose == Purpose.PIN
        ? pin(connection, segments)
        : new Before(new Position(source.reached().value() + 1));
  }

  /**
   * While the tables are locked nobody is writing to them, so a mark tells exactly what is seen.
   */
  private Visibility pin(Connection connection, List<Segment> segments) throws SQLException {
    try (Connection locking = server.connect()) {
      locking.setNetworkTimeout(Runnable::run, 10_000);
      Sql.execute(
          locking, "SET LOCK_TIMEOUT " + LOCK_TIMEOUT_MILLIS + "; SET DEADLOCK_PRIORITY LOW");
      locking.setAutoCommit(false);
      for (Segment segment : segments) {
        touch(locking, SqlServer.quote(segment.name()) + " WITH (TABLOCK, HOLDLOCK)");
      }
      touch(connection, server.marks());
      Position mark = server.look(locking).end();
      locking.rollback();
      return new Before(mark);
    }
  }

  private static void touch(Connection connection, String table) throws SQLException {
    Sql.list(connection, "SELECT TOP (1) 1 FROM " + table, row -> true);
  }

  @Override
  public Position marker(
      Connection connection, Segment segment, Visibility snapshot, Purpose purpose)
      throws SQLException {
    return purpose == Purpose.PIN ? ((Before) snapshot).end() : source.mark();
  }

  /** A snapshot holds a lock only while a statement runs. */
  @Override
  public void unlock(Connection connection) {}

  @Override
  public void end(Connection connection) throws SQLException {
    connection.rollback();
  }

  @Override
  public boolean isBlocking(Segment segment) throws SQLException {
    return source.exists(
        "SELECT 1 FROM sys.dm_exec_requests WHERE database_id = DB_ID() AND wait_type = 'LCK_M_SCH_M'");
  }
}
