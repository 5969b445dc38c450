package dev.tidemark.materializer.view;

import dev.tidemark.materializer.store.StoredIndex;
import dev.tidemark.schemas.change.Shards;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.schemas.table.TableState;
import java.util.List;

/**
 * All shards at one cut: the source as it stood at one position. Whoever gets one must close it.
 */
public final class View implements AutoCloseable {
  private final List<ShardView> shards;
  private final List<Source> sources;
  private final Holds holds;
  private final String position;

  View(List<ShardView> shards, List<Source> sources) {
    this.shards = shards;
    this.sources = sources;
    this.holds = new Holds(() -> shards.forEach(ShardView::close));
    this.position = shards.get(0).cut().position().toString();
  }

  public List<ShardView> shards() {
    return shards;
  }

  /** Where each shard is read. */
  public List<Source> sources() {
    return sources;
  }

  public long number() {
    return shards.get(0).number();
  }

  /** The first shard's. They differ only in which tables moved. */
  public Cut cut() {
    return shards.get(0).cut();
  }

  /** In the source's notation. */
  public String position() {
    return position;
  }

  public Catalog catalog() {
    return shards.get(0).catalog();
  }

  /** How many records the pipeline had published to the table topics at this cut. */
  public long changes() {
    return shards.stream().mapToLong(shard -> shard.coverage().changes()).sum();
  }

  /** How old the view may be. */
  public long lagMillis() {
    return Math.max(0, System.currentTimeMillis() - cut().asOfMillis());
  }

  /** The definition's state, unless a shard here cannot live up to it. */
  public TableState state(ServedTable table) {
    TableState state = table.definition().state();
    for (ShardView shard : shards) {
      if (state == TableState.LIVE && (shard.isBehind(table) || shard.isDamaged(table))) {
        return TableState.LOADING;
      }
    }
    return state;
  }

  /** Whether only loading the table again can make it right. */
  public boolean isDamaged(ServedTable table) {
    return shards.stream().anyMatch(shard -> shard.isDamaged(table));
  }

  /** Whether the table's index at this place is built on every shard, and so may be read. */
  public boolean isBuilt(ServedTable table, int index) {
    String signature = indexes(table).get(index).layout().signature();
    for (ShardView shard : shards) {
      List<StoredIndex> own = shard.indexes(table);
      if (index >= own.size()
          || !own.get(index).isBuilt()
          || !own.get(index).layout().signature().equals(signature)) {
        return false;
      }
    }
    return true;
  }

  /** Built or not. Shards differ in them only while their instances differ in their settings. */
  public List<StoredIndex> indexes(ServedTable table) {
    return shards.get(0).indexes(table);
  }

  /** The shard that holds the rows with this shard key, which by default is their sort key. */
  public ShardView shardOf(byte[] shardKey) {
    return shards.get(Shards.of(shardKey, shards.size()));
  }

  /** Where to read a table that is on all shards: in this instance, if it has any. */
  public ShardView nearest() {
    for (Source source : sources) {
      if (source.isLocal()) {
        return shards.get(source.shard());
      }
    }
    return shards.get(0);
  }

  /** For one more holder, who must close it too. The caller must be holding it. */
  public View hold() {
    holds.add();
    return this;
  }

  boolean tryHold() {
    return holds.add();
  }

  @Override
  public void close() {
    holds.remove();
  }
}
