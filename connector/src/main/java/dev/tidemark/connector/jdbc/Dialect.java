package dev.tidemark.connector.jdbc;

import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.Visibility;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link KeyReader} needs of a database. Any thread may call it. */
public interface Dialect {
  Connection connect() throws SQLException;

  /** As of the last look at the catalog. Null if that did not have the segment. */
  @Nullable Access access(Segment segment);

  /** A guess, for showing progress. */
  long estimateRows(Connection connection, Segment segment) throws SQLException;

  /**
   * Begins a transaction that reads at one snapshot. What the result sees, the snapshot sees too.
   *
   * @param purpose how much more the result promises
   */
  Visibility begin(Connection connection, List<Segment> segments, Purpose purpose)
      throws SQLException;

  /** What a snapshot is for. */
  enum Purpose {
    /** The result may see less than the snapshot, but no less than that of an earlier survey. */
    CHUNK,
    /** The result sees at least all that had been streamed before the call. */
    SURVEY,
    /** As for a survey, and the result sees exactly what the snapshot does. */
    PIN
  }

  /**
   * Call it after a read, within its transaction. The log must pass the result before the rows
   * count. The transaction goes on if it is pinned, but gives up its locks where it can.
   */
  Position marker(Connection connection, Segment segment, Visibility snapshot, Purpose purpose)
      throws SQLException;

  /** Gives up the locks of a pinned transaction that has no result open, if it holds any. */
  void unlock(Connection connection) throws SQLException;

  void end(Connection connection) throws SQLException;

  /** Whether a statement waits for a lock that an open result may hold. */
  boolean isBlocking(Segment segment) throws SQLException;

  /** What follows {@code ORDER BY} to give just the one row after so many. */
  default String rowAfter(long skipped) {
    return "OFFSET " + skipped + " ROWS FETCH NEXT 1 ROWS ONLY";
  }
}
