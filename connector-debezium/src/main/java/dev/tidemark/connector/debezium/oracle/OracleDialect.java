package dev.tidemark.connector.debezium.oracle;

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
 * Reads as of the SCN that the log has reached. So every snapshot is exact, takes no lock, and has
 * no marker to wait for.
 */
final class OracleDialect implements Dialect {
  /** Sees the commits up to a position. */
  private record AsOf(Position position) implements Visibility {
    @Override
    public boolean sees(long transaction) {
      return !position.isBefore(new Position(transaction));
    }
  }

  private final Oracle oracle;
  private final Vendor.Surroundings source;

  OracleDialect(Oracle oracle, Vendor.Surroundings source) {
    this.oracle = oracle;
    this.source = source;
  }

  @Override
  public Connection connect() throws SQLException {
    return oracle.connect();
  }

  @Override
  public @Nullable Access access(Segment segment) {
    return source.access(segment);
  }

  @Override
  public long estimateRows(Connection connection, Segment segment) throws SQLException {
    return Sql.first(
            connection,
            "SELECT num_rows FROM all_tables WHERE owner = TO_CHAR(?) AND table_name = TO_CHAR(?)",
            row -> row.getLong(1),
            segment.name().schema(),
            segment.name().table())
        .orElse(0L);
  }

  @Override
  public Visibility begin(Connection connection, List<Segment> segments, Purpose purpose)
      throws SQLException {
    Position reached = source.reached();
    Sql.update(
        connection,
        "BEGIN DBMS_FLASHBACK.ENABLE_AT_SYSTEM_CHANGE_NUMBER(?); END;",
        reached.part(0));
    return new AsOf(reached);
  }

  @Override
  public Position marker(
      Connection connection, Segment segment, Visibility snapshot, Purpose purpose) {
    return ((AsOf) snapshot).position();
  }

  @Override
  public void unlock(Connection connection) {}

  @Override
  public void end(Connection connection) throws SQLException {
    Sql.execute(connection, "BEGIN DBMS_FLASHBACK.DISABLE; END;");
  }

  @Override
  public boolean isBlocking(Segment segment) {
    return false;
  }
}
