package dev.tidemark.connector.mysql;

import dev.tidemark.connector.capture.Computation;
import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.jdbc.Access;
import dev.tidemark.connector.jdbc.Dialect;
import dev.tidemark.connector.jdbc.Filters;
import dev.tidemark.connector.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What reading by key needs of MySQL, apart from knowing what a snapshot sees. */
public abstract class Chunks implements Dialect {
  protected final Server server;
  private final Supplier<Catalog> catalog;

  protected Chunks(Server server, Supplier<Catalog> catalog) {
    this.server = server;
    this.catalog = catalog;
  }

  /** Begins a transaction at a new snapshot, and ends any that is open. */
  protected static void takeSnapshot(Connection connection) throws SQLException {
    Sql.execute(connection, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
    Sql.execute(connection, "SAVEPOINT unlocked");
  }

  @Override
  public final Connection connect() throws SQLException {
    return server.connect();
  }

  @Override
  public final @Nullable Access access(Segment segment) {
    Layout layout = catalog.get().find(segment.id());
    return layout == null || layout.digest() != segment.storage() ? null : layout.access();
  }

  @Override
  public final long estimateRows(Connection connection, Segment segment) throws SQLException {
    return Sql.first(
            connection,
            "SELECT TABLE_ROWS FROM information_schema.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?",
            row -> row.getLong(1),
            segment.name().schema(),
            segment.name().table())
        .orElse(0L);
  }

  /** Going back to a savepoint gives up the metadata locks taken since, and keeps the snapshot. */
  @Override
  public final void unlock(Connection connection) throws SQLException {
    Sql.execute(connection, "ROLLBACK TO unlocked");
  }

  @Override
  public final void end(Connection connection) throws SQLException {
    Sql.execute(connection, "COMMIT");
  }

  @Override
  public final boolean isBlocking(Segment segment) throws SQLException {
    try (Connection connection = connect()) {
      return Sql.exists(
          connection,
          "SELECT 1 FROM information_schema.PROCESSLIST WHERE STATE = 'Waiting for table flush' OR STATE = 'Waiting for table metadata lock' AND LOCATE(?, REPLACE(INFO, '``', '`'))",
          segment.name().table());
    }
  }

  @Override
  public final String rowAfter(long skipped) {
    return "LIMIT 1 OFFSET " + skipped;
  }

  /** As {@link Source#compute}. */
  public static List<@Nullable String[]> compute(
      Connection connection, Computation computation, List<@Nullable String[]> rows)
      throws SQLException {
    return Filters.compute(connection, Syntax::identifier, "", computation, rows);
  }
}
