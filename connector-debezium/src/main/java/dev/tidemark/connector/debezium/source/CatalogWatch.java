package dev.tidemark.connector.debezium.source;

import dev.tidemark.connector.capture.Names;
import dev.tidemark.connector.capture.SourceTable;
import dev.tidemark.connector.debezium.table.Table;
import dev.tidemark.connector.debezium.table.Version;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The chosen tables as of the last look. They are read in full only when a version has changed. */
final class CatalogWatch {
  private final ConnectorSettings settings;
  private final Vendor vendor;
  private final Connection connection;
  private Map<TableName, Version> versions = Map.of();
  private volatile List<Table> tables = List.of();

  CatalogWatch(ConnectorSettings settings, Vendor vendor, Connection connection)
      throws SQLException {
    this.settings = settings;
    this.vendor = vendor;
    this.connection = connection;
    look();
  }

  /** Says whether anything has changed. */
  boolean look() throws SQLException {
    Map<TableName, Version> now = new HashMap<>(vendor.versions(connection));
    now.keySet()
        .removeIf(name -> name.table().equalsIgnoreCase(Vendor.MARKS) || !settings.captures(name));
    if (now.equals(versions)) {
      return false;
    }
    tables =
        vendor.tables(connection, now).stream()
            .sorted(Comparator.comparing(table -> table.name().toString()))
            .toList();
    versions = now;
    return true;
  }

  List<Table> tables() {
    return tables;
  }

  /** Any thread may ask. */
  @Nullable Table table(TableName name) {
    return tables.stream().filter(table -> table.name().equals(name)).findFirst().orElse(null);
  }

  List<SourceTable> describe(long horizon) {
    return tables.stream().map(table -> table.describe(horizon)).toList();
  }

  List<Table> streamed(long horizon) {
    return tables.stream().filter(table -> table.isStreamedAt(horizon)).toList();
  }

  /** Of the streamed tables and their definitions. */
  long digest(long horizon) {
    return Names.number(streamed(horizon).stream().map(Table::digest).toList());
  }
}
