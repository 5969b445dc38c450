package dev.tidemark.connector.mysql;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.connector.capture.Names;
import dev.tidemark.connector.capture.SourceTable;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.Capture;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.connector.triggers.Installation;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The tables, the triggers that they have, and what a TRUNCATE, which fires none, leaves behind.
 */
final class TriggerCatalog {

  private record Existing(TableName table, String name, String created) {}

  final Catalog catalog;
  private final Server server;
  private final Triggers triggers;
  private final Map<TableName, List<Existing>> existing;
  private final Map<Long, List<Layout>> parents = new HashMap<>();
  private final Map<String, Long> storage = new HashMap<>();
  private final Map<Long, Layout> byVersion;
  private final String truncations;

  TriggerCatalog(Server server, Connection connection, Triggers triggers) throws SQLException {
    this.server = server;
    this.triggers = triggers;
    catalog = Catalog.read(server, connection);
    byVersion = catalog.tables().stream().collect(toMap(triggers::version, table -> table));
    catalog
        .tables()
        .forEach(parent ->
            reached(parent)
                .forEach(
                    child -> parents.computeIfAbsent(child, _ -> new ArrayList<>()).add(parent)));
    existing =
        Sql.list(
                connection,
                "SELECT EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE, TRIGGER_NAME, CREATED FROM information_schema.TRIGGERS WHERE "
                    + server.coversSql("EVENT_OBJECT_SCHEMA")
                    + " ORDER BY TRIGGER_NAME",
                row ->
                    new Existing(
                        Sql.tableName(row), row.getString(3), String.valueOf(row.getString(4))))
            .stream()
            .filter(trigger -> triggers.isOurs(trigger.name()))
            .collect(groupingBy(Existing::table));
    // InnoDB numbers a table or a partition anew when it is emptied or rebuilt, and its file too.
    // MySQL's list of tables would wait for every lock on the server.
    Sql.list(
            connection,
            server.isMariaDb()
                ? "SELECT NAME, TABLE_ID FROM information_schema.INNODB_SYS_TABLES"
                : "SELECT NAME, SPACE FROM information_schema.INNODB_TABLESPACES",
            row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(table ->
            storage.merge(Syntax.innoDbName(table.getKey()), Names.number(table), Long::sum));
    truncations =
        Sql.one(connection, "SHOW GLOBAL STATUS LIKE 'Com\\_truncate'", row -> row.getString(2));
  }

  private static Stream<Long> reached(Layout parent) {
    return parent.cascades().stream().flatMap(cascade -> cascade.reached().stream()).distinct();
  }

  @Nullable Layout byVersion(long version) {
    return byVersion.get(version);
  }

  List<SourceTable> describe() {
    ConnectorSettings settings = server.settings();
    return catalog.tables().stream()
        .filter(table -> settings.captures(table.name()))
        .map(table -> {
          boolean recorded =
              has(table, true)
                  && parentsOf(table).stream()
                      .allMatch(parent -> has(parent, true) || has(parent, false));
          Long number = storage.get(Syntax.innoDbName(table.name()));
          return table.describe(
              recorded
                  ? Long.toString(
                      Names.number(
                          of(table),
                          parentsOf(table).stream().map(this::of).toList(),
                          number != null ? number : truncations))
                  : null,
              settings.capture() == Capture.KEYS ? "Use capture=triggers." : null,
              unfit(table)
                  .orElse(
                      recorded || settings.alterSource()
                          ? null
                          : "The connector may not alter "
                              + Syntax.identifier(table.name())
                              + ", so it lacks triggers for its present columns. Have a DBA run what 'tidemark setup-sql' prints."));
        })
        .toList();
  }

  private Optional<String> unfit(Layout table) {
    String name = Syntax.identifier(table.name());
    return Optional.ofNullable(
        table.obstacle() != null
            ? table.obstacle()
            : !table.transactional()
                ? name
                    + " has no transactions, so its changes stay when their events are rolled back. Leave it out, or run: ALTER TABLE "
                    + name
                    + " ENGINE = InnoDB;"
                : triggers.recorded(table).isEmpty()
                    ? name
                        + " has no key to record. Give it a primary key, leave it out, or use capture=triggers."
                    : null);
  }

  List<Installation.Change> changes(LongPredicate wanted) {
    List<Installation.Change> changes = new ArrayList<>();
    for (Layout table : catalog.tables()) {
      boolean captured = wanted.test(table.id()) && unfit(table).isEmpty();
      Map<String, String> due =
          new LinkedHashMap<>(
              captured || reached(table).anyMatch(wanted::test)
                  ? triggers.of(table, captured)
                  : Map.of());
      List<String> statements = new ArrayList<>();
      for (Existing trigger : of(table)) {
        if (due.remove(trigger.name()) == null) {
          statements.add(
              "DROP TRIGGER "
                  + Syntax.identifier(new TableName(table.name().schema(), trigger.name())));
        }
      }
      statements.addAll(due.values());
      if (!statements.isEmpty()) {
        changes.add(new Installation.Change(table.name(), statements));
      }
    }
    return changes;
  }

  private boolean has(Layout table, boolean captured) {
    return of(table).stream()
        .map(Existing::name)
        .collect(toSet())
        .equals(triggers.of(table, captured).keySet());
  }

  private List<Layout> parentsOf(Layout table) {
    return parents.getOrDefault(table.id(), List.of());
  }

  private List<Existing> of(Layout table) {
    return existing.getOrDefault(table.name(), List.of());
  }
}
