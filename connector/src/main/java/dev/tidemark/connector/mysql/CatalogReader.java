package dev.tidemark.connector.mysql;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tidemark.connector.capture.Names;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.table.Index;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads {@code information_schema}. That has no snapshot, so a look may hold half of a schema
 * change. MariaDB leaves out a table that stays locked. Whoever learns of the change looks again.
 */
final class CatalogReader {

  /** The column is null for an expression. */
  private record IndexPart(String index, boolean unique, String type, @Nullable String column) {}

  private record Table(TableName name, String type, String engine) {}

  private final Server server;
  private final Connection connection;
  private final Map<TableName, Integer> lastColumns = new HashMap<>();

  CatalogReader(Server server, Connection connection) {
    this.server = server;
    this.connection = connection;
  }

  Catalog read() throws SQLException {
    Map<TableName, List<Table>> tables =
        byTable(
            "TABLE_TYPE, ENGINE FROM information_schema.TABLES WHERE TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED') AND",
            "1, 2",
            row ->
                new Table(Sql.tableName(row), row.getString(3), String.valueOf(row.getString(4))));
    Map<TableName, List<Field>> fields =
        byTable(
            "COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, IS_NULLABLE, CHARACTER_SET_NAME, COLLATION_NAME, CHARACTER_OCTET_LENGTH, NUMERIC_PRECISION, NUMERIC_SCALE, ORDINAL_POSITION FROM information_schema.COLUMNS WHERE",
            "ORDINAL_POSITION",
            row -> {
              lastColumns.put(Sql.tableName(row), row.getInt(12));
              return field(row);
            });
    Map<TableName, List<IndexPart>> indexes =
        byTable(
            "INDEX_NAME, NON_UNIQUE, INDEX_TYPE, COLUMN_NAME FROM information_schema.STATISTICS WHERE",
            "INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX",
            row ->
                new IndexPart(
                    row.getString(3), row.getInt(4) == 0, row.getString(5), row.getString(6)));
    References references = References.read(server, connection);
    List<Layout> layouts = new ArrayList<>();
    for (List<Table> found : tables.values()) {
      Table table = found.get(0);
      layouts.add(
          layout(
              table,
              fields.getOrDefault(table.name(), List.of()),
              indexes.getOrDefault(table.name(), List.of()),
              references));
    }
    return new Catalog(
        layouts, Sql.one(connection, "SELECT @@lower_case_table_names", row -> row.getInt(1) != 0));
  }

  private Layout layout(
      Table table, List<Field> listed, List<IndexPart> parts, References references)
      throws SQLException {
    List<Field> fields = new ArrayList<>();
    String unlabelled = null;
    for (Field field : listed) {
      Optional<Field> exact = Labels.exact(connection, table.name(), field);
      fields.add(exact.orElse(field));
      unlabelled =
          exact.isPresent()
              ? unlabelled
              : "The catalog garbles the labels of the column '"
                  + field.name()
                  + "', so they must be read through a temporary table. Grant CREATE TEMPORARY TABLES.";
    }
    List<String> names = fields.stream().map(Field::name).toList();
    List<Index> indexes =
        parts.stream()
            .filter(part -> part.type().matches("BTREE|HASH"))
            .collect(groupingBy(IndexPart::index, LinkedHashMap::new, toList()))
            .values()
            .stream()
            .map(index ->
                new Index(
                    index.get(0).index(),
                    index.stream()
                        .map(part -> part.column() == null ? 0 : names.indexOf(part.column()) + 1)
                        .toList(),
                    index.get(0).unique()))
            .filter(index -> !index.columns().contains(0))
            .toList();
    Optional<Index> keyIndex =
        indexes.stream()
            .filter(index ->
                index.unique()
                    && index.columns().stream().noneMatch(id -> fields.get(id - 1).nullable()))
            .findFirst();
    List<Integer> key =
        keyIndex.map(Index::columns).orElse(List.of()).stream().map(id -> id - 1).toList();
    boolean transactional = table.engine().equals("InnoDB");
    return new Layout(
        Names.of(table.name()),
        table.name(),
        fields,
        key,
        keyIndex.filter(index -> index.name().equals("PRIMARY")).isPresent(),
        transactional,
        indexes,
        references.foreignKeys(table.name(), names),
        references.cascades(table.name(), names),
        Names.number(
            fields.stream()
                .map(field ->
                    List.of(
                        field.name(),
                        field.declared(),
                        field.charset(),
                        field.collation(),
                        field.labels()))
                .toList(),
            key,
            table.engine(),
            references.actionsOn(table.name())),
        unlabelled != null
            ? unlabelled
            : obstacle(table, fields, transactional || !key.isEmpty(), references));
  }

  private @Nullable String obstacle(
      Table table, List<Field> fields, boolean loadable, References references) {
    String name = Syntax.identifier(table.name());
    // The binlog's values go by place, so a column that the catalog hides would stand in for the
    // next.
    if (fields.size() != lastColumns.getOrDefault(table.name(), -1)) {
      return "Not all columns of "
          + name
          + " can be read. Grant SELECT on the whole table, and hide columns with Tidemark's settings; or wait for the statement that locks it.";
    }
    if (!table.type().equals("BASE TABLE")) {
      return name
          + " is system-versioned, and its history cannot be told from its rows. Leave it out.";
    }
    if (!table.engine().matches("InnoDB|MyISAM|Aria") || !loadable) {
      return name
          + " is of the engine "
          + table.engine()
          + ", which has no snapshot to load it from. Leave it out, or run: ALTER TABLE "
          + name
          + " ENGINE = InnoDB;";
    }
    if (references.hasUnseenCascade(table.name(), lastColumns.keySet())) {
      return "A foreign key cascades into "
          + name
          + " from a table that is in another database, or that the user cannot see. Grant SELECT and REFERENCES on both tables, name no database in the source URL, or leave the table out.";
    }
    return fields.stream()
        .filter(field ->
            field.family() == Field.Family.UNKNOWN
                || (field.labels().isEmpty()
                    && field.declared().matches(".*(COMPRESSED|mariadb-5\\.3).*")))
        .map(field ->
            "The column '"
                + field.name()
                + "' is of the type "
                + field.declared()
                + ", which Tidemark cannot read. Change its type, or leave the table out.")
        .findFirst()
        .orElse(null);
  }

  private static Field field(ResultSet row) throws SQLException {
    Field.Family family = Field.Family.of(row.getString(4));
    String declared = row.getString(5);
    return new Field(
        row.getString(3),
        family,
        declared,
        row.getString(6).equals("YES"),
        requireNonNullElse(row.getString(7), ""),
        requireNonNullElse(row.getString(8), ""),
        row.getLong(9),
        row.getInt(10),
        row.getInt(11),
        family == Field.Family.ENUM || family == Field.Family.SET
            ? Labels.parse(declared)
            : List.of());
  }

  private <T> Map<TableName, List<T>> byTable(String select, String order, Sql.RowMapper<T> mapper)
      throws SQLException {
    return Sql.groups(
        connection,
        "SELECT TABLE_SCHEMA, TABLE_NAME, "
            + select
            + " "
            + server.coversSql("TABLE_SCHEMA")
            + " ORDER BY "
            + order,
        Sql::tableName,
        mapper);
  }
}
