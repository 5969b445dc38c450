package dev.tidemark.connector.tables;

import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.SourceColumn;
import dev.tidemark.connector.capture.SourceTable;
import dev.tidemark.schemas.value.ValueType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Decides whether the rows published before a change to the catalog are still right after it. */
final class SchemaChange {
  private SchemaChange() {}

  /**
   * With a key, columns may come, go and be renamed, because readers project old rows. A multiset
   * knows a row by its bytes, so there they may only be renamed.
   */
  static boolean keepsRows(SourceTable before, SourceTable after, boolean keyed) {
    if (before.id() != after.id()
        || (keyed ? before.keyId() != after.keyId() : !ids(before).equals(ids(after)))) {
      return false;
    }
    // A partition that came with a new column may have another value for its old rows than the
    // rest.
    if (after.lastColumnId() > before.lastColumnId()
        && !after.segments().stream()
            .allMatch(segment ->
                before
                    .segment(segment.id())
                    .filter(former -> Objects.equals(former.membership(), segment.membership()))
                    .isPresent())) {
      return false;
    }
    for (SourceColumn column : after.columns()) {
      Optional<SourceColumn> former = before.column(column.id());
      if (former.isPresent() ? !keepsValues(former.get(), column) : column.expression() != null) {
        return false;
      }
    }
    return true;
  }

  /**
   * VACUUM FULL and TRUNCATE change the storage alone, and everyday DDL the columns alone. Both
   * together may be a rewrite with new values, such as a volatile default or a USING clause.
   */
  static boolean mayHaveRewritten(Segment before, Segment after) {
    return before.storage() != after.storage() && before.columnsVersion() != after.columnsVersion();
  }

  private static boolean sameEncoding(ValueType first, ValueType second) {
    return first.kind() == second.kind() && first.scale() == second.scale();
  }

  private static boolean keepsValues(SourceColumn before, SourceColumn after) {
    return sameEncoding(before.form().type(), after.form().type())
        && after.facts().containsAll(before.facts())
        && (before.expression() == null) == (after.expression() == null);
  }

  private static List<Integer> ids(SourceTable table) {
    return table.columns().stream().map(SourceColumn::id).toList();
  }
}
