package dev.tidemark.connector.debezium.oracle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.connector.debezium.table.Catalog;
import dev.tidemark.connector.debezium.table.Constraints;
import dev.tidemark.connector.debezium.table.Finding;
import dev.tidemark.connector.debezium.table.Mapping;
import dev.tidemark.connector.debezium.table.Table;
import dev.tidemark.connector.debezium.table.TableColumn;
import dev.tidemark.connector.debezium.table.Version;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads tables. LogMiner passes over a table that it cannot decode, or splits its changes, so a
 * column that is not supported is an obstacle even when it is left out.
 */
final class OracleCatalog extends Catalog {
  private static final int LONGEST_NAME_BYTES = 30;
  private static final String LEAVE_OUT = " Leave the table out with tables.exclude.";

  @Override
  protected Version version(ResultSet row) throws SQLException {
    return new Version(row.getString(3), row.getLong(4));
  }

  @Override
  protected Table table(
      TableName name,
      Version version,
      List<TableColumn> columns,
      Constraints constraints,
      @Nullable Finding obstacle) {
    Stream<String> ofNames =
        Stream.concat(
                Stream.of(name.schema(), name.table()), columns.stream().map(TableColumn::name))
            .filter(part -> part.getBytes(UTF_8).length > LONGEST_NAME_BYTES)
            .map(part -> "the name " + part + " is longer than the 30 bytes that LogMiner takes.");
    Finding lasting =
        Stream.concat(
                ofNames, columns.stream().map(TableColumn::hindrance).filter(Objects::nonNull))
            .findFirst()
            .map(reason -> new Finding("In " + name + ", " + reason + LEAVE_OUT, null))
            .orElse(obstacle);
    return new Table(name, Oracle.quote(name), version, columns, constraints, lasting);
  }

  @Override
  protected Optional<Finding> obstacle(ResultSet row) throws SQLException {
    TableName name = Sql.tableName(row);
    String alter = "ALTER TABLE " + Oracle.quote(name);
    if (row.getString("peculiarity") != null) {
      return Optional.of(
          new Finding(
              name
                  + " is "
                  + row.getString("peculiarity")
                  + ", which is not supported."
                  + LEAVE_OUT,
              null));
    }
    if (row.getBoolean("has_unused_columns")) {
      return Optional.of(
          new Finding(
              name + " has unused columns, which the log still holds.",
              alter + " DROP UNUSED COLUMNS;"));
    }
    if (!row.getBoolean("logs_all_columns")) {
      return Optional.of(
          new Finding(
              "The log does not hold whole rows of " + name + ".",
              alter + " ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS;"));
    }
    return row.getBoolean("may_skip_log")
        ? Optional.of(
            new Finding(
                "A direct load into " + name + " would not be in the log.", alter + " LOGGING;"))
        : Optional.empty();
  }

  @Override
  protected TableColumn column(ResultSet row) throws SQLException {
    String name = row.getString("column_name");
    OracleType type =
        new OracleType(
            row.getString("data_type"),
            row.getInt("data_length"),
            row.getString("text_length"),
            row.getObject("data_precision", Integer.class),
            row.getObject("data_scale", Integer.class));
    Optional<Mapping> mapping = type.mapping();
    TableColumn column =
        new TableColumn(
            name,
            Oracle.quote(name),
            type.declared(),
            mapping.orElse(Mapping.NONE),
            row.getString("nullable").equals("Y"),
            null);
    if (row.getString("peculiarity") != null) {
      return column.hinderedBy(
          "the column "
              + name
              + " is "
              + row.getString("peculiarity")
              + ", which is not supported.");
    }
    return mapping.isPresent()
        ? column
        : column.hinderedBy(
            "the column " + name + " is a " + type.declared() + ", which is not supported.");
  }
}
