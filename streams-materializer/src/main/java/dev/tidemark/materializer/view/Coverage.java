package dev.tidemark.materializer.view;

import java.util.Map;
import java.util.Set;

/**
 * How much of the pipeline a shard holds at a cut.
 *
 * @param changes the records that all cuts up to this one cover on the shard
 * @param behind the tables that lack some of those, because their topics were not being read
 * @param damaged for tables that may have missed a delete, the newest generation that this affects
 */
public record Coverage(long changes, Set<Integer> behind, Map<Integer, Integer> damaged) {
  /** For rows that no topic has brought. */
  public static final Coverage WHOLE = new Coverage(0, Set.of(), Map.of());
}
