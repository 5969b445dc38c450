package dev.tidemark.connector.capture;

import dev.tidemark.schemas.table.ForeignKey;
import dev.tidemark.schemas.table.Index;
import dev.tidemark.schemas.table.TableName;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as the source's catalog describes it.
 *
 * @param id stays through renames, unless the table is {@link #knownByName}
 * @param lastColumnId the highest ID that a column ever had; 0 if IDs only count the columns
 * @param key the IDs of columns that are unique at every moment; none if there are no such
 * @param keyId changes when the key is dropped and added again, since rows may have shared it
 *     between
 * @param segments where the rows are: the table itself, or its leaf partitions
 * @param obstacle why the table cannot be captured, with the remedy
 */
public record SourceTable(
    long id,
    TableName name,
    List<SourceColumn> columns,
    int lastColumnId,
    List<Integer> key,
    long keyId,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    List<Segment> segments,
    @Nullable String obstacle) {
  /** Whether the source knows the table and its columns only by name, so IDs follow no rename. */
  public boolean knownByName() {
    return lastColumnId == 0;
  }

  public Optional<SourceColumn> column(int columnId) {
    return columns.stream().filter(column -> column.id() == columnId).findFirst();
  }

  /** The description alone: what older rows hold in a newer column is data, and may be hidden. */
  public SourceTable withoutValues() {
    return new SourceTable(
        id,
        name,
        columns.stream().map(SourceColumn::withoutAbsent).toList(),
        lastColumnId,
        key,
        keyId,
        indexes,
        foreignKeys,
        segments,
        obstacle);
  }

  public List<String> columnNames() {
    return columns.stream().map(SourceColumn::name).toList();
  }

  public Optional<Segment> segment(long segmentId) {
    return segments.stream().filter(segment -> segment.id() == segmentId).findFirst();
  }
}
