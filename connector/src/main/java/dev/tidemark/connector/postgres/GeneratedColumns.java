package dev.tidemark.connector.postgres;

import dev.tidemark.connector.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The expressions of generated columns. Printing one takes a lock on its table, so they are kept
 * for as long as the table's columns stay, and a table that is locked holds up no other.
 */
final class GeneratedColumns {
  private static final String QUERY = Sql.resource(Server.class, "generated-columns.sql");

  /**
   * @param hindrance why the expression must not be evaluated, with the remedy
   */
  record Expression(String sql, @Nullable String hindrance) {}

  private static final Expression LOCKED =
      new Expression(
          "NULL",
          "its expression cannot be read while another transaction locks the table. It is tried again shortly.");

  private record Known(long columnsVersion, Map<Integer, Expression> expressions) {}

  private final Connection connection;
  private final Map<Long, Known> known = new HashMap<>();

  GeneratedColumns(Connection connection) {
    this.connection = connection;
  }

  /** Call it within a transaction. */
  Expression of(Relation table, int column) throws SQLException {
    Known found = known.get(table.oid());
    if (found == null || found.columnsVersion() != table.columnsVersion()) {
      found = new Known(table.columnsVersion(), read(table));
      known.put(table.oid(), found);
    }
    return found.expressions().getOrDefault(column, LOCKED);
  }

  /** A hindrance can go with no change to the table, so the next look must ask again. */
  void forgetHindered() {
    known
        .values()
        .removeIf(table ->
            table.expressions().isEmpty()
                || table.expressions().values().stream()
                    .anyMatch(expression -> expression.hindrance() != null));
  }

  private Map<Integer, Expression> read(Relation table) throws SQLException {
    Sql.execute(connection, "SAVEPOINT expressions");
    try {
      return Sql.map(
          connection,
          QUERY,
          row -> row.getInt("adnum"),
          row -> expression(row.getString("expression"), row.getString("untrusted")),
          table.oid());
    } catch (SQLException e) {
      if (!"55P03".equals(e.getSQLState())) {
        throw e;
      }
      return Map.of();
    } finally {
      Sql.execute(connection, "ROLLBACK TO expressions; RELEASE expressions");
    }
  }

  private static Expression expression(@Nullable String sql, @Nullable String untrusted) {
    if (sql == null) {
      return LOCKED;
    }
    return new Expression(
        sql,
        untrusted == null
            ? null
            : "it may call "
                + untrusted
                + ", whose owner could then act with the connector's rights. Leave the column out, connect as that owner, or give the function to the connector's user.");
  }
}
