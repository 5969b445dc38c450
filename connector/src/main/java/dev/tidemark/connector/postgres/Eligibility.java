package dev.tidemark.connector.postgres;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether a relation's changes can be had without harm to the source, and if not, what would help.
 */
interface Eligibility {
  /**
   * The key that a table is served with.
   *
   * @param columns their names
   */
  record Key(String index, boolean primary, List<String> columns) {}

  /** Asked only of a relation that can be loaded. */
  @Nullable String obstacle(Relation relation, @Nullable Key key);

  /** As that of a {@link Segment}. */
  @Nullable String membership(Relation relation, @Nullable Key key, List<Integer> streamed);

  @Nullable String identityRemedy(Relation relation);

  /**
   * @param generated {@code pg_attribute.attgenerated}
   */
  boolean isStreamed(String generated);

  /** Whether a change holds the column's value, and not only a place for it. */
  boolean hasValue(String generated);
}
