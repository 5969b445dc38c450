package dev.tidemark.connector.mysql;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.tidemark.connector.capture.Names;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.schemas.table.ForeignKey;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The foreign keys, and how far a change can cascade through them. */
final class References {
  private record Key(
      TableName child,
      String name,
      TableName parent,
      List<String> columns,
      List<String> targets,
      String onDelete,
      String onUpdate) {}

  /** Rows of a table go, or some of their columns change. */
  private record Effect(TableName table, @Nullable List<String> columns) {}

  private final Map<TableName, List<Key>> byChild;
  private final Map<TableName, List<Key>> byParent;

  /** For each table, how many keys can change its rows, whatever the user's rights. */
  private final Map<String, Long> acting;

  private References(Collection<Key> keys, Map<String, Long> acting) {
    this.acting = acting;
    byChild = keys.stream().collect(groupingBy(Key::child));
    byParent = keys.stream().collect(groupingBy(Key::parent));
  }

  static References read(Server server, Connection connection) throws SQLException {
    Map<List<Object>, Key> keys = new LinkedHashMap<>();
    Sql.list(
            connection,
            "SELECT CONSTRAINT_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, UNIQUE_CONSTRAINT_SCHEMA, REFERENCED_TABLE_NAME, DELETE_RULE, UPDATE_RULE FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE "
                + server.coversSql("CONSTRAINT_SCHEMA")
                + " ORDER BY 1, 2, 3",
            row ->
                new Key(
                    Sql.tableName(row),
                    row.getString(3),
                    new TableName(row.getString(4), row.getString(5)),
                    new ArrayList<>(),
                    new ArrayList<>(),
                    row.getString(6),
                    row.getString(7)))
        .forEach(key -> keys.put(List.of(key.child(), key.name()), key));
    for (String[] part :
        Sql.list(
            connection,
            "SELECT TABLE_SCHEMA, TABLE_NAME, CONSTRAINT_NAME, COLUMN_NAME, REFERENCED_COLUMN_NAME FROM information_schema.KEY_COLUMN_USAGE WHERE REFERENCED_COLUMN_NAME IS NOT NULL AND "
                + server.coversSql("TABLE_SCHEMA")
                + " ORDER BY ORDINAL_POSITION",
            row ->
                new String[] {
                  row.getString(1),
                  row.getString(2),
                  row.getString(3),
                  row.getString(4),
                  row.getString(5)
                })) {
      Key key = keys.get(List.of(new TableName(part[0], part[1]), part[2]));
      if (key != null) {
        key.columns().add(part[3]);
        key.targets().add(part[4]);
      }
    }
    // MariaDB hides a table's foreign keys from a user who may only read it.
    return new References(
        keys.values(),
        !server.isMariaDb()
            ? Map.of()
            : Sql.list(
                    connection,
                    "SELECT FOR_NAME FROM information_schema.INNODB_SYS_FOREIGN WHERE TYPE & 15",
                    row -> Syntax.innoDbName(row.getString(1)))
                .stream()
                .collect(groupingBy(name -> name, counting())));
  }

  List<ForeignKey> foreignKeys(TableName child, List<String> columns) {
    return of(byChild, child).stream()
        .map(key ->
            new ForeignKey(
                key.name(),
                key.columns().stream().map(column -> place(columns, column) + 1).toList(),
                key.parent(),
                key.targets()))
        .toList();
  }

  /** The keys through which the table's rows can change, as text. */
  String actionsOn(TableName child) {
    return of(byChild, child).stream()
        .filter(key -> acts(key.onDelete()) || acts(key.onUpdate()))
        .map(Key::toString)
        .collect(joining());
  }

  /** Whether a change can cascade into the table through a key or a table that is not known. */
  boolean hasUnseenCascade(TableName table, Set<TableName> known) {
    Set<TableName> visited = new HashSet<>(Set.of(table));
    for (Deque<TableName> open = new ArrayDeque<>(visited); !open.isEmpty(); ) {
      TableName child = open.remove();
      List<TableName> parents =
          of(byChild, child).stream()
              .filter(key -> acts(key.onDelete()) || acts(key.onUpdate()))
              .map(Key::parent)
              .toList();
      if (!known.containsAll(parents)
          || parents.size() < acting.getOrDefault(Syntax.innoDbName(child), 0L)) {
        return true;
      }
      parents.stream().filter(visited::add).forEach(open::add);
    }
    return false;
  }

  List<Layout.Cascade> cascades(TableName parent, List<String> columns) {
    return Stream.concat(
            Stream.of(new Effect(parent, null)),
            of(byParent, parent).stream().map(key -> new Effect(parent, key.targets())).distinct())
        .map(effect ->
            new Layout.Cascade(
                effect.columns() == null
                    ? List.of()
                    : effect.columns().stream()
                        .map(column -> Math.max(0, place(columns, column)))
                        .toList(),
                reachedBy(effect)))
        .filter(cascade -> !cascade.reached().isEmpty())
        .toList();
  }

  private Set<Long> reachedBy(Effect first) {
    Set<Effect> caused = new HashSet<>();
    for (Deque<Effect> open = new ArrayDeque<>(List.of(first)); !open.isEmpty(); ) {
      Effect effect = open.remove();
      List<String> changed = effect.columns();
      for (Key key : of(byParent, effect.table())) {
        boolean setOff =
            changed == null
                ? acts(key.onDelete())
                : acts(key.onUpdate())
                    && key.targets().stream().anyMatch(target -> place(changed, target) >= 0);
        Effect next =
            new Effect(
                key.child(),
                changed == null && key.onDelete().equals("CASCADE") ? null : key.columns());
        if (setOff && caused.add(next)) {
          open.add(next);
        }
      }
    }
    return caused.stream()
        .map(effect -> Names.of(effect.table()))
        .collect(toCollection(TreeSet::new));
  }

  private static boolean acts(String rule) {
    return rule.equals("CASCADE") || rule.startsWith("SET");
  }

  private static int place(List<String> columns, String column) {
    return IntStream.range(0, columns.size())
        .filter(place -> columns.get(place).equalsIgnoreCase(column))
        .findFirst()
        .orElse(-1);
  }

  private static List<Key> of(Map<TableName, List<Key>> keys, TableName table) {
    return keys.getOrDefault(table, List.of());
  }
}
