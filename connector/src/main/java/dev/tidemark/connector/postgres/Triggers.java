package dev.tidemark.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.connector.capture.Names;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.Capture;
import dev.tidemark.connector.settings.ConnectorSettings;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The triggers that a relation has and should have.
 *
 * <p>They record in their {@code WHEN} clause, which runs as each row changes. Their function would
 * run at the statement's end, perhaps after a user's trigger has changed the row again. A trigger's
 * name holds the key that it records, so that one for another key is known to be outdated.
 */
final class Triggers implements Eligibility {
  private static final List<String> EVENTS = List.of("INSERT", "UPDATE", "DELETE", "TRUNCATE");

  private record Trigger(long relation, String name, boolean always, String version) {}

  private final ConnectorSettings settings;
  private final Map<Long, List<Trigger>> existing;
  private final Map<Long, List<String>> recorded = new HashMap<>();

  Triggers(Connection connection, ConnectorSettings settings) throws SQLException {
    this.settings = settings;
    this.existing =
        Sql.list(
                connection,
                "SELECT tgrelid, tgname, tgenabled = 'A', xmin FROM pg_trigger WHERE tgfoid = to_regproc(?) ORDER BY tgname",
                row ->
                    new Trigger(
                        row.getLong(1), row.getString(2), row.getBoolean(3), row.getString(4)),
                function(settings, "truncated"))
            .stream()
            .collect(groupingBy(Trigger::relation));
  }

  static String schema(ConnectorSettings settings) {
    return Syntax.identifier(settings.prefix() + "_triggers");
  }

  static String function(ConnectorSettings settings, String name) {
    return schema(settings) + "." + name;
  }

  @Override
  public @Nullable String obstacle(Relation relation, @Nullable Key key) {
    String name = Syntax.identifier(relation.name());
    if (keysOnly() && key == null) {
      return name
          + " has no key to record. Give it a primary key, leave it out, or use capture=triggers.";
    }
    return (settings.alterSource() && relation.owned()) || hasAll(relation, key)
        ? null
        : "The connector may not alter "
            + name
            + ", so it has no triggers. Have its owner run what 'tidemark setup-sql' prints.";
  }

  /**
   * A recorded row has no names, so after a column is dropped the older ones cannot be told from
   * the newer. Rows that are read by key are read as the table is now, even from an older snapshot.
   */
  @Override
  public @Nullable String membership(Relation relation, @Nullable Key key, List<Integer> streamed) {
    if (key != null || !keysOnly()) {
      recorded.put(relation.oid(), keyColumns(key));
    }
    return !hasAll(relation, key)
        ? null
        : Long.toString(
            Names.number(
                of(relation),
                relation.path(),
                relation.lastColumn() - streamed.size(),
                keysOnly() ? relation.storage() + " " + relation.columnsVersion() : ""));
  }

  @Override
  public @Nullable String identityRemedy(Relation relation) {
    return keysOnly() ? "Use capture=triggers." : null;
  }

  @Override
  public boolean isStreamed(String generated) {
    return true;
  }

  @Override
  public boolean hasValue(String generated) {
    return !generated.equals("v");
  }

  /** Call it after the catalog was described with these. */
  List<String> mending(Relation relation, boolean wanted) {
    List<String> key = recorded.get(relation.oid());
    List<String> names =
        wanted && key != null ? EVENTS.stream().map(event -> name(event, key)).toList() : List.of();
    String table = Syntax.identifier(relation.name());
    List<String> statements = new ArrayList<>();
    of(relation).stream()
        .filter(trigger -> !names.contains(trigger.name()))
        .forEach(trigger ->
            statements.add("DROP TRIGGER " + Syntax.identifier(trigger.name()) + " ON " + table));
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      Optional<Trigger> found =
          of(relation).stream().filter(trigger -> trigger.name().equals(name)).findFirst();
      if (found.isEmpty()) {
        statements.add(
            "CREATE TRIGGER "
                + Syntax.identifier(name)
                + " AFTER "
                + EVENTS.get(i)
                + " ON "
                + table
                + condition(EVENTS.get(i), requireNonNull(key))
                + " EXECUTE FUNCTION "
                + function(settings, "truncated")
                + "()");
      }
      // Also for a session that replicates or restores, which other triggers leave alone.
      if (found.filter(Trigger::always).isEmpty()) {
        statements.add(
            "ALTER TABLE " + table + " ENABLE ALWAYS TRIGGER " + Syntax.identifier(name));
      }
    }
    return statements;
  }

  private String condition(String event, List<String> key) {
    if (event.equals("TRUNCATE")) {
      return "";
    }
    UnaryOperator<String> row =
        which ->
            key.isEmpty()
                ? which
                : key.stream()
                    .map(column -> which + "." + Syntax.identifier(column))
                    .collect(joining(", ", "ROW(", ")"));
    return " FOR EACH ROW WHEN ("
        + function(settings, "record")
        + "("
        + (event.equals("DELETE") ? "OLD" : "NEW")
        + ".tableoid, '"
        + event.charAt(0)
        + "', "
        + (event.equals("INSERT") ? "NULL::int" : row.apply("OLD"))
        + ", "
        + (event.equals("DELETE") ? "NULL::int" : row.apply("NEW"))
        + "))";
  }

  private boolean hasAll(Relation relation, @Nullable Key key) {
    return of(relation).stream()
            .filter(Trigger::always)
            .map(Trigger::name)
            .collect(toSet())
            .equals(EVENTS.stream().map(event -> name(event, keyColumns(key))).collect(toSet()))
        && of(relation).size() == EVENTS.size();
  }

  private String name(String event, List<String> key) {
    return settings.prefix()
        + "_"
        + Character.toLowerCase(event.charAt(0))
        + (key.isEmpty() ? "" : "_" + Long.toString(Names.number(key) >> 16, 36));
  }

  private List<String> keyColumns(@Nullable Key key) {
    return keysOnly() && key != null ? key.columns() : List.of();
  }

  private boolean keysOnly() {
    return settings.capture() == Capture.KEYS;
  }

  private List<Trigger> of(Relation relation) {
    return existing.getOrDefault(relation.oid(), List.of());
  }
}
