package dev.tidemark.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.tidemark.connector.capture.ChunkReader;
import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.TextRow;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.registry.Registry.Outcome;
import dev.tidemark.schemas.cut.Position;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.postgresql.PGConnection;

/**
 * Reads a table by ranges of row addresses, which needs no index and compares no keys. A row gets a
 * new address only through an update, which the log reports, or a rewrite, which changes the file.
 */
final class BlockReader implements ChunkReader {
  /** Above the rows that the largest block size can hold. A range counts in these slots. */
  private static final long SLOTS_PER_BLOCK = 2048;

  private final Connection connection;
  private final String prefix;
  private final Runnable onMarker;

  BlockReader(Server server, Runnable onMarker) throws SQLException {
    this.onMarker = onMarker;
    this.connection = server.connectForRows();
    this.prefix = server.name();
  }

  @Override
  public long firstSpan() {
    return 16 * SLOTS_PER_BLOCK;
  }

  /**
   * A transaction keeps its locks until snapshots see it, also after its commit has been streamed.
   */
  @Override
  public Set<String> writers(List<Segment> segments) throws SQLException {
    return Set.copyOf(
        Sql.list(
            connection,
            """
            SELECT virtualtransaction FROM pg_catalog.pg_locks
            WHERE relation = ANY (?::pg_catalog.oid[]) AND granted
              AND mode IN ('RowExclusiveLock', 'AccessExclusiveLock')
              AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = pg_catalog.current_database())
            """,
            row -> row.getString(1),
            oids(segments)));
  }

  @Override
  public Survey survey(List<Segment> segments, boolean pinned) throws SQLException {
    String pin = null;
    if (pinned) {
      Sql.execute(
          connection,
          "BEGIN ISOLATION LEVEL REPEATABLE READ; SET LOCAL idle_in_transaction_session_timeout = '2min'");
      pin = Sql.one(connection, "SELECT pg_catalog.pg_export_snapshot()", row -> row.getString(1));
    }
    Snapshot snapshot = Snapshot.current(connection);
    // Should a rewrite come between the two calls, the file is the old one, and no read accepts it.
    List<Extent> extents =
        Sql.list(
            connection,
            """
            SELECT pg_catalog.pg_relation_filenode(oid),
                   pg_catalog.pg_relation_size(oid) / pg_catalog.current_setting('block_size')::int
            FROM pg_catalog.unnest(?::pg_catalog.oid[]) WITH ORDINALITY s (oid, n) ORDER BY n
            """,
            row -> new Extent(row.getLong(1), row.getLong(2) * SLOTS_PER_BLOCK, false),
            oids(segments));
    return new Survey(snapshot, extents, pin);
  }

  /** CREATE INDEX CONCURRENTLY, on any table, waits for all older snapshots. */
  @Override
  public boolean isInTheWay() throws SQLException {
    return Sql.exists(
        connection,
        "SELECT FROM pg_catalog.pg_locks WHERE NOT granted AND pg_catalog.pg_backend_pid() = ANY (pg_catalog.pg_blocking_pids(pid))");
  }

  @Override
  public Outcome read(Query query, Predicate<TextRow> sink) throws SQLException {
    try {
      return copy(query, sink);
    } catch (SQLException e) {
      throw RowErrors.withoutValues(e);
    }
  }

  private Outcome copy(Query query, Predicate<TextRow> sink) throws SQLException {
    String pin = query.pin();
    Sql.execute(
        connection,
        "BEGIN ISOLATION LEVEL REPEATABLE READ"
            + (pin == null ? "" : "; SET TRANSACTION SNAPSHOT " + Syntax.literal(pin)));
    Snapshot snapshot = Snapshot.current(connection);
    CopyMessages lines =
        new CopyMessages(
            connection,
            connection.unwrap(PGConnection.class).getCopyAPI().copyOut(statement(query)));
    int[] bounds = new int[2 * query.columns().size()];
    for (byte[] line = lines.next(); line != null; line = lines.next()) {
      if (lines.wasCutShort() || !sink.test(CopyText.parse(line, bounds))) {
        close();
        return new Outcome.Stopped(lines.wasCutShort());
      }
    }
    // The lock that COPY took is held to the commit, so what is checked here holds up to the
    // marker.
    Outcome outcome =
        Sql.one(
            connection,
            """
            SELECT oid, pg_catalog.pg_relation_filenode(oid), pg_catalog.pg_logical_emit_message(true, ?, '')
            FROM (SELECT pg_catalog.to_regclass(?)::pg_catalog.oid) t (oid)
            """,
            row ->
                row.getLong(1) == query.segment().id() && row.getLong(2) == query.storage()
                    ? new Outcome.Read(snapshot, Position.parse(row.getString(3)), null)
                    : new Outcome.Moved(),
            prefix,
            Syntax.identifier(query.segment().name()));
    Sql.execute(connection, "COMMIT");
    onMarker.run();
    return outcome;
  }

  private static String statement(Query query) {
    return "COPY (SELECT "
        + query.columns().stream()
            .map(column -> Syntax.identifier(column.name()))
            .collect(joining(", "))
        + " FROM ONLY "
        + Syntax.identifier(query.segment().name())
        + " t WHERE ctid >= "
        + address(query.range().from())
        + " AND ctid < "
        + address(query.range().to())
        + (query.filter() == null ? "" : " AND (" + query.filter() + "\n) IS TRUE")
        + ") TO STDOUT";
  }

  private static String address(long slot) {
    return "'(" + slot / SLOTS_PER_BLOCK + "," + slot % SLOTS_PER_BLOCK + ")'";
  }

  private static Object oids(List<Segment> segments) {
    return segments.stream().map(Segment::id).toArray(Long[]::new);
  }

  @Override
  public void close() {
    Sql.drop(connection);
  }
}
