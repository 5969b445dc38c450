package dev.tidemark.connector.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.tidemark.schemas.table.TableName;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Small statements. */
public final class Sql {
  private static final Logger LOG = LoggerFactory.getLogger(Sql.class);

  /** Reads the row that the result stands at. */
  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** Opens a connection. */
  public interface Connector {
    Connection connect() throws SQLException;
  }

  private Sql() {}

  public static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  /** Returns the number of rows that it changed. */
  public static int update(Connection connection, String sql, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      return bind(statement, parameters).executeUpdate();
    }
  }

  public static <T> List<T> list(
      Connection connection, String sql, RowMapper<T> mapper, @Nullable Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql);
        ResultSet result = bind(statement, parameters).executeQuery()) {
      List<T> rows = new ArrayList<>();
      while (result.next()) {
        rows.add(mapper.map(result));
      }
      return rows;
    }
  }

  public static <T> Optional<T> first(
      Connection connection, String sql, RowMapper<T> mapper, @Nullable Object... parameters)
      throws SQLException {
    return list(connection, sql, mapper, parameters).stream().findFirst();
  }

  public static <T> T one(
      Connection connection, String sql, RowMapper<T> mapper, @Nullable Object... parameters)
      throws SQLException {
    return first(connection, sql, mapper, parameters).orElseThrow();
  }

  public static boolean exists(Connection connection, String sql, @Nullable Object... parameters)
      throws SQLException {
    return !list(connection, sql, _ -> true, parameters).isEmpty();
  }

  /** Of rows with the same key, the last counts. */
  public static <K, V> Map<K, V> map(
      Connection connection,
      String sql,
      RowMapper<K> key,
      RowMapper<V> value,
      @Nullable Object... parameters)
      throws SQLException {
    Map<K, V> found = new HashMap<>();
    groups(connection, sql, key, value, parameters)
        .forEach((which, values) -> found.put(which, values.getLast()));
    return found;
  }

  /** Both the groups and the values of each are in the order of the rows. */
  public static <K, V> Map<K, List<V>> groups(
      Connection connection,
      String sql,
      RowMapper<K> key,
      RowMapper<V> value,
      @Nullable Object... parameters)
      throws SQLException {
    return list(connection, sql, row -> Map.entry(key.map(row), value.map(row)), parameters)
        .stream()
        .collect(
            groupingBy(
                Map.Entry::getKey, LinkedHashMap::new, mapping(Map.Entry::getValue, toList())));
  }

  public static PreparedStatement bind(PreparedStatement statement, @Nullable Object... parameters)
      throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  /** Of a catalog's row that begins with a schema and a table. */
  public static TableName tableName(ResultSet row) throws SQLException {
    return new TableName(row.getString(1), row.getString(2));
  }

  /** All of the row's values. */
  public static @Nullable String[] texts(ResultSet row) throws SQLException {
    @Nullable String[] values = new String[row.getMetaData().getColumnCount()];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.getString(i + 1);
    }
    return values;
  }

  /** A statement that is long enough to deserve a file of its own, beside the class. */
  public static String resource(Class<?> owner, String name) {
    try (InputStream in = owner.getResourceAsStream(name)) {
      return new String(requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes at once, even while another thread is blocked on the connection. */
  public static void drop(@Nullable Connection connection) {
    try {
      if (connection != null) {
        connection.abort(Runnable::run);
      }
    } catch (SQLException e) {
      LOG.debug("A connection did not close cleanly", e);
    }
  }
}
