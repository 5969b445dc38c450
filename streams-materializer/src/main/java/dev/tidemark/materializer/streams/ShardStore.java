package dev.tidemark.materializer.streams;

import static java.util.Objects.requireNonNull;

import dev.tidemark.materializer.changelog.ChangelogReader;
import dev.tidemark.materializer.shard.Standby;
import dev.tidemark.materializer.store.IndexChoice;
import dev.tidemark.materializer.store.RocksMemory;
import dev.tidemark.materializer.store.RocksStorage;
import dev.tidemark.materializer.store.ShardState;
import dev.tidemark.materializer.view.Source;
import dev.tidemark.materializer.view.Views;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.query.Position;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * Puts a {@link ShardState} under Streams' changelog layer. It only takes writes: readers use
 * views, which Streams knows nothing of.
 */
final class ShardStore implements KeyValueStore<Bytes, byte[]> {
  static final String NAME = "shards";
  private static final long BUFFER_BYTES = 32 << 20;

  private final RocksMemory memory;
  private final IndexChoice indexes;
  private final Map<Integer, ShardState> open;
  private final Views views;
  private final Trimmer trimmer;
  private int shard;
  private @Nullable ChangelogReader reader;
  private @Nullable ShardState state;

  /** While the store is open, its state is in the map, by shard. */
  ShardStore(
      RocksMemory memory,
      IndexChoice indexes,
      Views views,
      Trimmer trimmer,
      Map<Integer, ShardState> open) {
    this.memory = memory;
    this.indexes = indexes;
    this.views = views;
    this.trimmer = trimmer;
    this.open = open;
  }

  static ShardState openState(Path directory, RocksMemory memory, IndexChoice indexes) {
    return new ShardState(
        new RocksStorage(directory, memory), indexes, BUFFER_BYTES, Clock.systemUTC());
  }

  @Override
  public void init(StateStoreContext context, StateStore root) {
    shard = context.taskId().partition();
    state =
        openState(context.stateDir().toPath().resolve("rocksdb").resolve(NAME), memory, indexes);
    open.put(shard, state);
    context.register(root, this::restore);
  }

  private void restore(byte[] key, byte[] value) {
    if (reader == null) {
      ShardState restored = requireNonNull(state);
      reader =
          new ChangelogReader(
              restored,
              () ->
                  new Standby(
                      restored,
                      views::isShared,
                      view -> views.publish(Source.local(shard), false, view),
                      Clock.systemUTC()));
    }
    reader.read(key, value);
  }

  /** The state has had the pack's entries already. Streams logs it. */
  @Override
  public void put(Bytes key, byte[] pack) {
    reader = null;
  }

  @Override
  @SuppressWarnings(
      "deprecation") // The default, false, would have Streams wipe the store after a crash.
  public boolean managesOffsets() {
    return true;
  }

  @Override
  public void commit(Map<TopicPartition, Long> changelogOffsets) {
    changelogOffsets.forEach((changelog, offset) -> {
      requireNonNull(state).committed(offset);
      trimmer.committed(changelog, state);
    });
  }

  @Override
  public @Nullable Long committedOffset(TopicPartition changelog) {
    return requireNonNull(state).checkpointOffset();
  }

  @Override
  public void close() {
    if (state != null) {
      open.remove(shard, state);
      views.withdraw(shard);
      reader = null;
      state.close();
      state = null;
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean persistent() {
    return true;
  }

  @Override
  public boolean isOpen() {
    return state != null;
  }

  @Override
  public Position getPosition() {
    return Position.emptyPosition();
  }

  @Override
  public byte[] putIfAbsent(Bytes key, byte[] value) {
    throw writeOnly();
  }

  @Override
  public void putAll(List<KeyValue<Bytes, byte[]>> entries) {
    throw writeOnly();
  }

  @Override
  public byte[] delete(Bytes key) {
    throw writeOnly();
  }

  @Override
  public byte[] get(Bytes key) {
    throw writeOnly();
  }

  @Override
  public KeyValueIterator<Bytes, byte[]> range(Bytes from, Bytes to) {
    throw writeOnly();
  }

  @Override
  public KeyValueIterator<Bytes, byte[]> all() {
    throw writeOnly();
  }

  @Override
  public long approximateNumEntries() {
    throw writeOnly();
  }

  private static UnsupportedOperationException writeOnly() {
    return new UnsupportedOperationException(
        "A shard takes single puts, and is read through views.");
  }
}
