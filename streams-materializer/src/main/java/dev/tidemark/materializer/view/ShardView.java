package dev.tidemark.materializer.view;

import dev.tidemark.materializer.store.ChangedKeys;
import dev.tidemark.materializer.store.Contents;
import dev.tidemark.materializer.store.Storage;
import dev.tidemark.materializer.store.StoredIndex;
import dev.tidemark.schemas.cut.Cut;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One shard with every record up to a cut applied, and none beyond. */
public final class ShardView implements AutoCloseable {
  private final long number;
  private final Cut cut;
  private final Catalog catalog;
  private final Coverage coverage;
  private final Contents contents;
  private final Holds holds;

  public ShardView(long number, Cut cut, Catalog catalog, Coverage coverage, Contents contents) {
    this.number = number;
    this.cut = cut;
    this.catalog = catalog;
    this.coverage = coverage;
    this.contents = contents;
    this.holds = new Holds(contents.snapshot()::close);
  }

  public long number() {
    return number;
  }

  public Cut cut() {
    return cut;
  }

  public Catalog catalog() {
    return catalog;
  }

  public Storage.Snapshot snapshot() {
    return contents.snapshot();
  }

  /** Built or not. */
  public List<StoredIndex> indexes(ServedTable table) {
    return contents.indexes().getOrDefault(table.definition().id(), List.of());
  }

  /** Only for {@link Views}, under its lock. */
  ChangedKeys changes() {
    return contents.changes();
  }

  public Coverage coverage() {
    return coverage;
  }

  /** If so, both have the same tables and indexes. It is quick, and may say no though they do. */
  @SuppressWarnings("ReferenceEquality")
  public boolean describesAlike(ShardView other) {
    return catalog == other.catalog && contents.indexes() == other.contents.indexes();
  }

  public boolean isBehind(ServedTable table) {
    Set<Integer> behind = coverage.behind();
    return !behind.isEmpty() && behind.contains(table.definition().id());
  }

  public boolean isDamaged(ServedTable table) {
    Map<Integer, Integer> damaged = coverage.damaged();
    return !damaged.isEmpty() && table.reliesOn(damaged.getOrDefault(table.definition().id(), 0));
  }

  /** For one more holder, who must close it too. The caller must be holding it. */
  public ShardView hold() {
    holds.add();
    return this;
  }

  @Override
  public void close() {
    holds.remove();
  }
}
