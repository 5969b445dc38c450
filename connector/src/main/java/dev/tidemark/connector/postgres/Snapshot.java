package dev.tidemark.connector.postgres;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.connector.capture.Visibility;
import dev.tidemark.connector.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Stream;

/** A {@code pg_snapshot}: the transactions below {@code end} that were not running. */
record Snapshot(long end, Set<Long> running) implements Visibility {
  static Snapshot current(Connection connection) throws SQLException {
    return Sql.one(
        connection, "SELECT pg_catalog.pg_current_snapshot()", row -> parse(row.getString(1)));
  }

  static Snapshot parse(String text) {
    String[] parts = text.split(":", -1);
    return new Snapshot(
        Long.parseLong(parts[1]),
        Stream.of(parts[2].split(",", -1))
            .filter(id -> !id.isEmpty())
            .map(Long::valueOf)
            .collect(toSet()));
  }

  /**
   * The log has only the low half of a transaction's ID; this is the whole one nearest to {@code
   * near}.
   */
  static long widen(int transaction, long near) {
    return near + (transaction - (int) near);
  }

  @Override
  public boolean sees(long transaction) {
    return transaction < end && !running.contains(transaction);
  }
}
