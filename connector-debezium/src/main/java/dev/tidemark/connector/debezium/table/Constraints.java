package dev.tidemark.connector.debezium.table;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.tidemark.schemas.table.ForeignKey;
import dev.tidemark.schemas.table.Index;
import dev.tidemark.schemas.table.TableName;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A table's primary key, indexes and foreign keys, as a row for each of their columns in order. */
public record Constraints(List<IndexPart> indexParts, List<ReferencePart> referenceParts) {
  /** The sort is P for the primary key, U for a unique index, and I for any other. */
  public record IndexPart(String index, String sort, String column) {}

  public record ReferencePart(String key, String column, TableName target, String targetColumn) {}

  public List<String> primaryKey() {
    return indexParts.stream()
        .filter(part -> part.sort().equals("P"))
        .map(IndexPart::column)
        .toList();
  }

  /** Those over plain columns. */
  List<Index> indexes(List<String> columns) {
    return grouped(indexParts, IndexPart::index)
        .filter(parts -> !parts.get(0).sort().equals("P"))
        .map(parts ->
            new Index(
                parts.get(0).index(),
                ids(parts, IndexPart::column, columns),
                parts.get(0).sort().equals("U")))
        .filter(index -> !index.columns().contains(0))
        .toList();
  }

  List<ForeignKey> foreignKeys(List<String> columns) {
    return grouped(referenceParts, ReferencePart::key)
        .map(parts ->
            new ForeignKey(
                parts.get(0).key(),
                ids(parts, ReferencePart::column, columns),
                parts.get(0).target(),
                parts.stream().map(ReferencePart::targetColumn).toList()))
        .filter(key -> !key.columns().contains(0))
        .toList();
  }

  private static <T> Stream<List<T>> grouped(List<T> parts, Function<T, String> name) {
    return parts.stream().collect(groupingBy(name, TreeMap::new, toList())).values().stream();
  }

  private static <T> List<Integer> ids(
      List<T> parts, Function<T, String> column, List<String> columns) {
    return parts.stream().map(part -> columns.indexOf(column.apply(part)) + 1).toList();
  }
}
