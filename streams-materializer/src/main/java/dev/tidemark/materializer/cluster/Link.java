package dev.tidemark.materializer.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tidemark.materializer.store.ChangedKeys;
import dev.tidemark.materializer.store.Contents;
import dev.tidemark.materializer.store.KeyRange;
import dev.tidemark.materializer.store.Storage;
import dev.tidemark.materializer.store.StoreClosedException;
import dev.tidemark.materializer.store.StoredIndex;
import dev.tidemark.materializer.view.Catalog;
import dev.tidemark.materializer.view.Coverage;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.materializer.view.Source;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.materializer.work.Workers;
import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.schemas.table.TableDefinition;
import dev.tidemark.schemas.wire.ByteReader;
import dev.tidemark.schemas.wire.ByteWriter;
import dev.tidemark.schemas.wire.UnknownFormatException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The connection to one peer. It publishes the peer's views here, as if their stores were too. */
final class Link implements Wire.End {
  /** What the peer has told of one of its stores. */
  private static final class Store {
    Catalog catalog = Catalog.EMPTY;
    Map<Integer, List<StoredIndex>> indexes = Map.of();
    final Map<Integer, TableDefinition> newTables = new HashMap<>();
    final Map<Integer, List<StoredIndex>> newIndexes = new HashMap<>();
  }

  private final String address;
  private final Wire wire;
  private final Views views;
  private final Peers.Listener listener;
  private final Map<Integer, Store> stores = new HashMap<>();
  private final Map<Long, CompletableFuture<byte[]>> requests = new ConcurrentHashMap<>();
  private final AtomicLong lastRequest = new AtomicLong();
  private volatile Group.@Nullable Member member;

  Link(String address, Wire wire, Views views, Peers.Listener listener) {
    this.address = address;
    this.wire = wire;
    this.views = views;
    this.listener = listener;
  }

  /** Null before its first beat. */
  Group.@Nullable Member member() {
    return member;
  }

  boolean isClosed() {
    return wire.isClosed();
  }

  @Override
  public void beat(ByteWriter out) {}

  @Override
  public void onMessage(int kind, ByteReader in) {
    if (kind == Wire.BEAT) {
      member = Fields.member(in);
    } else if (kind == Wire.REPLY) {
      requireNonNull(requests.remove(in.avroLong())).complete(in.avroBytes());
    } else {
      onShardMessage(kind, in.avroInt(), in);
    }
  }

  private void onShardMessage(int kind, int shard, ByteReader in) {
    Store store = stores.computeIfAbsent(shard, _ -> new Store());
    switch (kind) {
      case Wire.DEFINE -> {
        TableDefinition table = ((Control.Define) Fields.control(in).body()).table();
        store.newTables.put(table.id(), table);
      }
      case Wire.INDEXES -> {
        int id = in.avroInt();
        TableDefinition table =
            store.newTables.containsKey(id)
                ? store.newTables.get(id)
                : requireNonNull(store.catalog.byId(id)).definition();
        store.newIndexes.put(id, Fields.all(in, () -> StoredIndex.read(in, table)));
      }
      case Wire.VIEW -> {
        boolean owner = in.get() == 1;
        views.publish(new Source(shard, this), owner, view(store, in, ChangedKeys::read));
        listener.onView();
      }
      case Wire.ANSWER -> {
        Control answer = Fields.control(in);
        try (ShardView view =
            in.get() == 0 ? null : view(store, in, none -> ChangedKeys.unknown())) {
          listener.onAnswer(shard, answer, view);
        }
      }
      case Wire.WITHDRAWN -> {
        stores.remove(shard);
        views.withdraw(new Source(shard, this));
      }
      default -> throw new UnknownFormatException("a peer's message of kind " + kind);
    }
  }

  private ShardView view(Store store, ByteReader in, Function<ByteReader, ChangedKeys> changes) {
    store.catalog = store.catalog.with(store.newTables.values());
    store.newTables.clear();
    if (!store.newIndexes.isEmpty()) {
      store.indexes = new HashMap<>(store.indexes);
      store.indexes.putAll(store.newIndexes);
      store.newIndexes.clear();
    }
    long id = in.avroLong();
    Control cut = Fields.control(in);
    long covered = in.avroLong();
    Set<Integer> behind = Set.copyOf(Fields.all(in, in::avroInt));
    Map<Integer, Integer> damaged =
        Fields.all(in, () -> Map.entry(in.avroInt(), in.avroInt())).stream()
            .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    return new ShardView(
        cut.cut(),
        (Cut) cut.body(),
        store.catalog,
        new Coverage(covered, behind, damaged),
        new Contents(new Remote(id), store.indexes, changes.apply(in)));
  }

  @Override
  public void onClosed() {
    stores.keySet().forEach(shard -> views.withdraw(new Source(shard, this)));
    requests.values().forEach(reply -> reply.complete(new byte[0]));
  }

  @Override
  public String toString() {
    return address;
  }

  /** A snapshot in the peer's store. Each read waits for a round trip. */
  private final class Remote implements Storage.FarSnapshot {
    private final long id;

    Remote(long id) {
      this.id = id;
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
      return getSome(List.of(key)).get(0);
    }

    @Override
    public List<byte @Nullable []> getSome(List<byte[]> keys) {
      return Fields.values(ask(Wire.GET, out -> Fields.putAll(keys, out, out::avroBytes)));
    }

    @Override
    public Storage.Page page(KeyRange range, boolean descending, int limit) {
      return Fields.page(
          ask(
              Wire.PAGE,
              out ->
                  out.avroBytes(range.from())
                      .avroBytes(range.to())
                      .put(descending ? 1 : 0)
                      .avroLong(limit)));
    }

    private ByteReader ask(int kind, Consumer<ByteWriter> fields) {
      byte[] reply =
          Workers.await(() -> {
            long request = lastRequest.incrementAndGet();
            CompletableFuture<byte[]> pending = new CompletableFuture<>();
            requests.put(request, pending);
            wire.send(kind, out -> fields.accept(out.avroLong(request).avroLong(id)));
            return wire.isClosed() ? CompletableFuture.completedFuture(new byte[0]) : pending;
          });
      if (reply.length == 0) {
        throw new StoreClosedException();
      }
      return new ByteReader(reply, 0);
    }

    @Override
    public void close() {
      wire.sendLater(Wire.RELEASE, out -> out.avroLong(id));
    }
  }
}
