package dev.tidemark.materializer.query;

import dev.tidemark.materializer.fakes.MemoryStorage;
import dev.tidemark.materializer.fakes.Samples;
import dev.tidemark.materializer.store.Contents;
import dev.tidemark.materializer.store.StoredRow;
import dev.tidemark.materializer.view.Catalog;
import dev.tidemark.materializer.view.Coverage;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.materializer.view.View;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.schemas.change.Effect;
import dev.tidemark.schemas.change.Shards;
import dev.tidemark.schemas.change.Stamp;
import dev.tidemark.schemas.table.Column;
import dev.tidemark.schemas.table.TableState;
import dev.tidemark.schemas.wire.ByteWriter;
import dev.tidemark.schemas.wire.WireFormat;
import java.util.List;
import java.util.stream.Stream;

/** A view of the table {@code t1}, on three shards. */
final class OneTable {
  private static final int SHARDS = 3;

  private OneTable() {}

  /** The first few columns are the key. */
  static View view(List<Column> columns, int keyColumns, List<List<String>> rows) {
    List<Integer> keyIds = columns.stream().limit(keyColumns).map(Column::id).toList();
    Catalog catalog =
        Catalog.EMPTY.with(
            List.of(Samples.table(1, TableState.LIVE, columns, keyIds, 0xff, List.of(1))));
    List<MemoryStorage> stores = Stream.generate(MemoryStorage::new).limit(SHARDS).toList();
    for (List<String> values : rows) {
      byte[] row = Samples.row(columns, values);
      byte[] key = Samples.sortKey(columns, keyColumns, row);
      byte[] framed = WireFormat.begin(new ByteWriter(), Samples.ROW_SCHEMA).put(row).toArray();
      stores
          .get(Shards.of(key, SHARDS))
          .stage(
              new ByteWriter().put(catalog.byId(1).keyPrefix()).put(key).toArray(),
              StoredRow.encode(
                  new Stamp(Effect.PUT, 1, 1, 1, 1, WireFormat.HEADER_BYTES, framed.length, key),
                  framed,
                  new ByteWriter()));
    }
    Views views = new Views();
    for (int shard = 0; shard < SHARDS; shard++) {
      stores.get(shard).write();
      views.publish(
          shard,
          new ShardView(
              1,
              Samples.cut(1, SHARDS),
              catalog,
              Coverage.WHOLE,
              Contents.of(stores.get(shard).snapshot())));
    }
    return views.hold();
  }
}
