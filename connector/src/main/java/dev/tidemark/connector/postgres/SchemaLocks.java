package dev.tidemark.connector.postgres;

import dev.tidemark.connector.capture.SourceProblem;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Waits for DDL that the log may have passed before the catalog shows it.
 *
 * <p>A commit is in the log a moment before it is visible, and one that changed no row is not sent.
 * All that shows of it then is its locks, which go only once it is visible. DDL that is still at
 * work looks the same, unless the server says that it waits for a standby, so the wait has a limit.
 */
final class SchemaLocks {
  private static final String HOLDERS = Sql.resource(Server.class, "schema-locks.sql");
  private static final Duration PATIENCE = Duration.ofMillis(500);
  private static final Duration STANDBY_PATIENCE = Duration.ofSeconds(10);
  private static final Duration PAUSE = Duration.ofMillis(5);

  private final Connection connection;

  /** No commit before this is waited for any more, so a backlog costs one wait and not many. */
  private Position settled = Position.START;

  SchemaLocks(Connection connection) {
    this.connection = connection;
  }

  void awaitCommitsBefore(Position reached) throws SQLException {
    if (!settled.isBefore(reached)) {
      return;
    }
    Position end = Server.logEnd(connection);
    Instant began = Instant.now();
    Map<String, Boolean> holders = holders();
    Set<String> waitedFor = Set.copyOf(holders.keySet());
    while (!holders.isEmpty()) {
      boolean committed = holders.containsValue(true);
      if (Instant.now().isAfter(began.plus(committed ? STANDBY_PATIENCE : PATIENCE))) {
        if (committed) {
          throw new SourceProblem(
              "A schema change is in the log but does not become visible. A synchronous standby may be down.");
        }
        break;
      }
      LockSupport.parkNanos(PAUSE.toNanos());
      holders = holders();
      holders.keySet().retainAll(waitedFor);
    }
    settled = end;
  }

  /** For each transaction, whether it is known to have committed. */
  private Map<String, Boolean> holders() throws SQLException {
    return Sql.map(connection, HOLDERS, row -> row.getString(1), row -> row.getBoolean(2));
  }
}
