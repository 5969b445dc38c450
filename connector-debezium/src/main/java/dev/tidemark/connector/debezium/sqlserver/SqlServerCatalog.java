package dev.tidemark.connector.debezium.sqlserver;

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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads tables and their newest capture instances, which are the ones that Debezium reads. */
final class SqlServerCatalog extends Catalog {
  private static final String LEAVE_OUT = " Leave it out with table.<pattern>.exclude.";

  /** Without a key, a row is known only by all its values, the old ones too. */
  @Override
  protected Table table(
      TableName name,
      Version version,
      List<TableColumn> columns,
      Constraints constraints,
      @Nullable Finding obstacle) {
    boolean keyed = !constraints.primaryKey().isEmpty();
    return new Table(
        name,
        SqlServer.quote(name),
        version,
        columns.stream()
            .map(column ->
                keyed || column.mapping().inOldRows()
                    ? column
                    : column.hinderedBy(
                        "updates leave out its old value, and the table has no primary key."
                            + LEAVE_OUT))
            .toList(),
        constraints,
        obstacle);
  }

  /** The clean-up job raises the first LSN before it deletes, so no cut passes what it removed. */
  @Override
  protected Version version(ResultSet row) throws SQLException {
    String first = row.getString("first_lsn");
    return new Version(
        row.getString("version"), first == null ? Long.MAX_VALUE : SqlServer.lsn(first).value());
  }

  @Override
  protected Optional<Finding> obstacle(ResultSet row) throws SQLException {
    TableName name = Sql.tableName(row);
    if (row.getBoolean("is_memory_optimized")) {
      return Optional.of(
          new Finding(name + " is memory-optimized. Leave it out with tables.exclude.", null));
    }
    if (row.getBoolean("has_policy")) {
      return Optional.of(
          new Finding(
              name
                  + " has a security policy, so a load would miss rows that the log has. Leave it out with tables.exclude.",
              null));
    }
    return row.getBoolean("is_tracked_by_cdc")
        ? Optional.empty()
        : Optional.of(
            new Finding(
                "The changes of " + name + " are not captured.", SqlServerPreflight.enable(name)));
  }

  @Override
  protected TableColumn column(ResultSet row) throws SQLException {
    String name = row.getString("column_name");
    SqlServerType type =
        new SqlServerType(
            row.getString("type_name"),
            row.getInt("max_length"),
            row.getInt("precision"),
            row.getInt("scale"),
            row.getString("collation_name"));
    Optional<Mapping> mapping = type.mapping();
    TableColumn column =
        new TableColumn(
            name,
            SqlServer.quote(name),
            type.declared(),
            mapping.orElse(Mapping.NONE),
            row.getBoolean("is_nullable"),
            null);
    if (mapping.isEmpty()) {
      return column.hinderedBy("the type " + type.declared() + " is not supported." + LEAVE_OUT);
    }
    if (row.getBoolean("is_computed")) {
      return column.hinderedBy("change tables hold null for computed columns." + LEAVE_OUT);
    }
    if (row.getBoolean("is_concealed")) {
      return column.hinderedBy("it is encrypted, or masked for this login." + LEAVE_OUT);
    }
    if (row.getBoolean("has_other_code_page")) {
      return column.hinderedBy(
          "its code page is not the database's, so change tables may garble it. Make it nvarchar, or leave it out.");
    }
    return row.getBoolean("is_captured")
        ? column
        : column.hinderedBy(
            "the table's newest capture instance lacks it. Run sys.sp_cdc_enable_table with a new @capture_instance, or leave the column out.");
  }
}
