package dev.tidemark.connector.debezium.table;

import dev.tidemark.connector.debezium.table.Constraints.IndexPart;
import dev.tidemark.connector.debezium.table.Constraints.ReferencePart;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables with the queries that lie beside the subclass. Each row begins with a schema and a
 * table. Those of indexes and foreign keys go on with the components of their part of {@link
 * Constraints}.
 */
public abstract class Catalog {
  private final String versionsQuery = Sql.resource(getClass(), "versions.sql");
  private final String tablesQuery = Sql.resource(getClass(), "tables.sql");
  private final String columnsQuery = Sql.resource(getClass(), "columns.sql");
  private final String indexesQuery = Sql.resource(getClass(), "indexes.sql");
  private final String referencesQuery = Sql.resource(getClass(), "foreign-keys.sql");

  protected abstract Version version(ResultSet row) throws SQLException;

  protected abstract Optional<Finding> obstacle(ResultSet row) throws SQLException;

  protected abstract TableColumn column(ResultSet row) throws SQLException;

  /** Adds the obstacles and hindrances that show only in the table as a whole. */
  protected abstract Table table(
      TableName name,
      Version version,
      List<TableColumn> columns,
      Constraints constraints,
      @Nullable Finding obstacle);

  public final Map<TableName, Version> versions(Connection connection) throws SQLException {
    return Sql.map(connection, versionsQuery, Sql::tableName, this::version);
  }

  /** Leaves out a table that has gone since its version was read. */
  public final List<Table> tables(Connection connection, Map<TableName, Version> chosen)
      throws SQLException {
    Set<TableName> names = chosen.keySet();
    var obstacles = byTable(connection, names, tablesQuery, this::obstacle);
    var columns = byTable(connection, names, columnsQuery, this::column);
    var indexes = byTable(connection, names, indexesQuery, Catalog::indexPart);
    var references = byTable(connection, names, referencesQuery, Catalog::referencePart);
    List<Table> tables = new ArrayList<>();
    chosen.forEach((name, version) -> {
      Constraints constraints = new Constraints(indexes.apply(name), references.apply(name));
      for (Optional<Finding> obstacle : obstacles.apply(name)) {
        tables.add(table(name, version, columns.apply(name), constraints, obstacle.orElse(null)));
      }
    });
    return tables;
  }

  private static IndexPart indexPart(ResultSet row) throws SQLException {
    return new IndexPart(row.getString(3), row.getString(4), row.getString(5));
  }

  private static ReferencePart referencePart(ResultSet row) throws SQLException {
    TableName target = new TableName(row.getString(5), row.getString(6));
    return new ReferencePart(row.getString(3), row.getString(4), target, row.getString(7));
  }

  private static <T> Function<TableName, List<T>> byTable(
      Connection connection, Set<TableName> chosen, String query, Sql.RowMapper<T> mapper)
      throws SQLException {
    Map<TableName, List<T>> rows = new HashMap<>();
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(1000);
      try (ResultSet row = statement.executeQuery(query)) {
        while (row.next()) {
          TableName table = Sql.tableName(row);
          if (chosen.contains(table)) {
            rows.computeIfAbsent(table, _ -> new ArrayList<>()).add(mapper.map(row));
          }
        }
      }
    }
    return table -> rows.getOrDefault(table, List.of());
  }
}
