package dev.tidemark.materializer.fakes;

import dev.tidemark.materializer.store.IndexChoice;
import dev.tidemark.materializer.store.Keys;
import dev.tidemark.materializer.store.ShardState;
import dev.tidemark.materializer.store.Storage;
import dev.tidemark.materializer.store.StoredRow;
import dev.tidemark.materializer.view.Catalog;
import dev.tidemark.materializer.view.Coverage;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.schemas.change.Effect;
import dev.tidemark.schemas.change.Shards;
import dev.tidemark.schemas.change.Stamp;
import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.table.RowHash;
import dev.tidemark.schemas.table.TableDefinition;
import dev.tidemark.schemas.value.SortKeys;
import dev.tidemark.schemas.wire.ByteWriter;
import dev.tidemark.schemas.wire.WireFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Shards in memory that are written to directly, and publish a view when told. Cut n is at position
 * n.
 */
public final class LiveCopy {
  public final List<MemoryStorage> stores = new ArrayList<>();

  private final Views views;
  private final List<ShardState> states = new ArrayList<>();
  private Catalog catalog = Catalog.EMPTY;
  private long cut = 1;
  private long sequence;

  public LiveCopy(Views views, int shards, IndexChoice indexes) {
    this.views = views;
    for (int shard = 0; shard < shards; shard++) {
      stores.add(new MemoryStorage());
      add(stores.get(shard), indexes);
    }
  }

  /** On other stores, one for each shard. */
  public LiveCopy(Views views, List<? extends Storage> others) {
    this.views = views;
    others.forEach(storage -> add(storage, IndexChoice.DEFAULT));
  }

  private void add(Storage storage, IndexChoice indexes) {
    ShardState state = new ShardState(storage, indexes, 1 << 20, new ManualClock());
    state.admit(Long.MAX_VALUE);
    states.add(state);
  }

  public void define(TableDefinition table) {
    catalog = catalog.with(List.of(table));
    byte[] note = Control.FORMAT.encode(new Control(1, 1, cut, new Control.Define(table)));
    states.forEach(state -> state.accept(Keys.note(Keys.DEFINITION, table.id()), note));
  }

  /** In the table's newest schema and generation. A key must be the first column. */
  public void write(TableDefinition table, Effect effect, String... values) {
    byte[] row = Samples.row(table.columns(), Arrays.asList(values));
    byte[] identity =
        table.key().isEmpty() ? RowHash.identity(row) : Samples.sortKey(table.columns(), 1, row);
    ByteWriter key =
        Keys.rowPrefix(new ByteWriter(), table.id(), table.keySchema().id()).put(identity);
    sequence++;
    if (table.key().isEmpty()) {
      SortKeys.putLong(sequence, key);
    }
    byte[] framed =
        WireFormat.begin(new ByteWriter(), table.schemas().getLast().id()).put(row).toArray();
    Stamp stamp =
        new Stamp(
            effect,
            table.id(),
            Collections.max(table.generations()),
            cut,
            sequence,
            WireFormat.HEADER_BYTES,
            framed.length,
            identity);
    states
        .get(Shards.of(identity, states.size()))
        .accept(key.toArray(), StoredRow.encode(stamp, framed, new ByteWriter()));
  }

  /** Writes what is staged, as happens within a large cut. */
  public void flush() {
    states.forEach(state -> state.committed(0));
  }

  /** Returns whether there is more to build. */
  public boolean buildSome() {
    return states.stream().filter(ShardState::buildIndexes).count() > 0;
  }

  public long nextCut() {
    return cut;
  }

  public void publish() {
    for (int shard = 0; shard < states.size(); shard++) {
      views.publish(
          shard,
          new ShardView(
              cut,
              Samples.cut(cut, states.size()),
              catalog,
              Coverage.WHOLE,
              states.get(shard).contents()));
    }
    cut++;
  }
}
