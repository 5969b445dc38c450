package dev.tidemark.connector.debezium.source;

import dev.tidemark.connector.capture.Computation;
import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.debezium.log.Commit;
import dev.tidemark.connector.debezium.table.Finding;
import dev.tidemark.connector.debezium.table.Table;
import dev.tidemark.connector.debezium.table.Version;
import dev.tidemark.connector.jdbc.Access;
import dev.tidemark.connector.jdbc.Dialect;
import dev.tidemark.schemas.cut.Position;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** What differs between the two databases. It holds no connection, and any thread may call it. */
public interface Vendor {
  /** Of the table that all pipelines write to, so that the log always moves on. */
  String MARKS = "tidemark_marks";

  Connection connect() throws SQLException;

  /** What is wrong with the server and the login. The other methods assume that nothing is. */
  List<Finding> findings(Connection connection) throws SQLException;

  /** Differs between any two logs whose positions cannot be compared. */
  String identity(Connection connection) throws SQLException;

  Look look(Connection connection) throws SQLException;

  /** Whether the log still has all that reading from the position needs. */
  boolean keeps(Connection connection, Look look, Position position) throws SQLException;

  /** The name in SQL of {@link #MARKS}. */
  String marks();

  /** Of all tables. It is asked before every cut. */
  Map<TableName, Version> versions(Connection connection) throws SQLException;

  List<Table> tables(Connection connection, Map<TableName, Version> chosen) throws SQLException;

  /** Debezium's, to give the commits after the position, of these tables and {@link #MARKS}. */
  Map<String, String> engineSettings(
      Connection connection, List<TableName> tables, Look look, Position position)
      throws SQLException;

  /** Reads the {@code source} of one of Debezium's records. */
  Commit commit(Struct source);

  Dialect dialect(Surroundings surroundings);

  /** Whether a chunk that failed so, though not for its connection, may well succeed later. */
  boolean isPassing(SQLException failure);

  /** As {@link Source#compute}. */
  List<@Nullable String[]> compute(
      Connection connection, Computation computation, List<@Nullable String[]> rows)
      throws SQLException;

  /** What a dialect needs of the connected source. Any thread may call it. */
  interface Surroundings {
    /** As {@link Dialect#access}. */
    @Nullable Access access(Segment segment);

    /** Covers every whole transaction that has been streamed. */
    Position reached();

    /** As {@link Source#mark}. */
    Position mark() throws SQLException;

    /** Whether a query has a row, asked on a connection that no reader uses. */
    boolean exists(String query) throws SQLException;
  }
}
