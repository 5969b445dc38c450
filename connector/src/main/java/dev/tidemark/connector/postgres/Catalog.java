package dev.tidemark.connector.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.SourceColumn;
import dev.tidemark.connector.capture.SourceTable;
import dev.tidemark.connector.capture.TextForm;
import dev.tidemark.connector.jdbc.Sql;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.table.ForeignKey;
import dev.tidemark.schemas.table.Index;
import dev.tidemark.schemas.table.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Describes the chosen tables. The caller provides the transaction, so all is of one moment. */
final class Catalog {
  private static final String COLUMNS = Sql.resource(Server.class, "columns.sql");
  private static final String INDEXES = Sql.resource(Server.class, "indexes.sql");
  private static final String FOREIGN_KEYS = Sql.resource(Server.class, "foreign-keys.sql");

  private record Attribute(
      int number,
      String name,
      long type,
      int modifier,
      String typeName,
      String collation,
      boolean notNull,
      @Nullable String missing,
      String generated,
      long expressionId) {}

  /** {@code immediate} is false for a deferrable key, which two rows may share for a while. */
  private record SourceIndex(long id, Index index, boolean primary, boolean immediate) {}

  private final Eligibility eligibility;
  private final String user;
  private final Map<Long, List<Attribute>> attributes;
  private final Map<Long, List<SourceIndex>> indexes;
  private final Map<Long, List<ForeignKey>> foreignKeys;
  private final Types types;

  static List<SourceTable> describe(
      Connection connection,
      ConnectorSettings settings,
      Eligibility eligibility,
      GeneratedColumns generated)
      throws SQLException {
    List<Relation> all = Relation.readAll(connection, settings.prefix());
    Map<Long, List<Relation>> families =
        all.stream().collect(Collectors.groupingBy(Relation::root));
    List<Relation> roots =
        all.stream()
            .filter(
                relation -> relation.oid() == relation.root() && settings.captures(relation.name()))
            .toList();
    Long[] oids =
        roots.stream()
            .flatMap(root -> requireNonNull(families.get(root.oid())).stream())
            .map(Relation::oid)
            .toArray(Long[]::new);
    Catalog catalog = new Catalog(connection, oids, eligibility);
    generated.forgetHindered();
    List<SourceTable> tables = new ArrayList<>();
    for (Relation root : roots) {
      tables.add(
          catalog.table(
              root,
              requireNonNull(families.get(root.oid())).stream()
                  .filter(Relation::holdsRows)
                  .toList(),
              generated));
    }
    return tables;
  }

  private Catalog(Connection connection, Object oids, Eligibility eligibility) throws SQLException {
    this.eligibility = eligibility;
    user = Server.user(connection);
    attributes =
        Sql.groups(
            connection,
            COLUMNS,
            row -> row.getLong("attrelid"),
            row ->
                new Attribute(
                    row.getInt("attnum"),
                    row.getString("attname"),
                    row.getLong("atttypid"),
                    row.getInt("atttypmod"),
                    row.getString("type_name"),
                    row.getString("collation"),
                    row.getBoolean("not_null"),
                    row.getString("missing"),
                    row.getString("attgenerated"),
                    row.getLong("expression_id")),
            oids);
    types =
        new Types(
            connection,
            attributes.values().stream().flatMap(List::stream).map(Attribute::type).toList());
    indexes =
        Sql.groups(
            connection,
            INDEXES,
            row -> row.getLong("indrelid"),
            row ->
                new SourceIndex(
                    row.getLong("id"),
                    new Index(
                        row.getString("relname"),
                        Syntax.integers(row, "columns"),
                        row.getBoolean("indisunique")),
                    row.getBoolean("indisprimary"),
                    row.getBoolean("indimmediate")),
            oids);
    foreignKeys =
        Sql.groups(
            connection,
            FOREIGN_KEYS,
            row -> row.getLong("conrelid"),
            row ->
                new ForeignKey(
                    row.getString("conname"),
                    Syntax.integers(row, "columns"),
                    new TableName(row.getString("nspname"), row.getString("relname")),
                    Syntax.strings(row, "target_columns")),
            oids);
  }

  private SourceTable table(Relation root, List<Relation> leaves, GeneratedColumns generated)
      throws SQLException {
    Map<String, String> missing = new HashMap<>();
    for (Relation leaf : leaves) {
      for (Attribute attribute : attributesOf(leaf)) {
        if (attribute.missing() != null) {
          missing.putIfAbsent(attribute.name(), attribute.missing());
        }
      }
    }
    List<SourceColumn> columns = new ArrayList<>();
    for (Attribute attribute : attributesOf(root)) {
      columns.add(
          column(
              attribute,
              missing.get(attribute.name()),
              eligibility.hasValue(attribute.generated())
                  ? null
                  : generated.of(root, attribute.number())));
    }
    List<SourceIndex> own = indexes.getOrDefault(root.oid(), List.of());
    Optional<SourceIndex> key =
        own.stream().filter(index -> identifiesRows(index, columns)).findFirst();
    Map<String, Integer> ids =
        columns.stream().collect(toMap(SourceColumn::name, SourceColumn::id));
    Eligibility.Key served =
        key.map(index ->
                new Eligibility.Key(
                    index.index().name(),
                    index.primary(),
                    index.index().columns().stream()
                        .flatMap(id -> columns.stream().filter(column -> column.id() == id))
                        .map(SourceColumn::name)
                        .toList()))
            .orElse(null);
    List<Segment> segments = new ArrayList<>();
    for (Relation leaf : leaves) {
      List<Integer> streamed =
          attributesOf(leaf).stream()
              .filter(attribute -> eligibility.isStreamed(attribute.generated()))
              .map(attribute -> ids.getOrDefault(attribute.name(), 0))
              .toList();
      segments.add(
          new Segment(
              leaf.oid(),
              leaf.name(),
              leaf.storage(),
              leaf.columnsVersion(),
              eligibility.membership(leaf, served, streamed),
              streamed,
              eligibility.identityRemedy(leaf)));
    }
    String obstacle =
        leaves.stream()
            .map(leaf -> obstacle(leaf, served))
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    return new SourceTable(
        root.oid(),
        root.name(),
        columns,
        root.lastColumn(),
        key.map(index -> index.index().columns()).orElse(List.of()),
        key.map(SourceIndex::id).orElse(0L),
        own.stream().map(SourceIndex::index).toList(),
        foreignKeys.getOrDefault(root.oid(), List.of()),
        segments,
        obstacle);
  }

  private @Nullable String obstacle(Relation leaf, Eligibility.@Nullable Key key) {
    String unreadable = leaf.unreadableBy(user);
    return unreadable != null ? unreadable : eligibility.obstacle(leaf, key);
  }

  /** Arrays that differ only in their bounds read the same, so they identify nothing. */
  private static boolean identifiesRows(SourceIndex index, List<SourceColumn> columns) {
    return (index.index().unique() || index.primary())
        && index.immediate()
        && columns.stream()
            .filter(column -> index.index().columns().contains(column.id()))
            .noneMatch(
                column -> column.nullable() || column.form().style() == TextForm.Style.ARRAY);
  }

  private SourceColumn column(
      Attribute attribute,
      @Nullable String missing,
      GeneratedColumns.@Nullable Expression expression) {
    Types.Resolved type = types.resolve(attribute.type(), attribute.modifier());
    List<String> facts = new ArrayList<>(type.facts());
    if (expression != null) {
      facts.add("expression " + attribute.expressionId());
    }
    return new SourceColumn(
        attribute.number(),
        attribute.name(),
        type.form(),
        attribute.typeName(),
        "::" + type.baseName() + attribute.collation(),
        facts,
        type.labels(),
        !attribute.notNull(),
        missing,
        expression == null ? null : expression.sql(),
        expression == null ? null : expression.hindrance());
  }

  private List<Attribute> attributesOf(Relation relation) {
    return attributes.getOrDefault(relation.oid(), List.of());
  }
}
