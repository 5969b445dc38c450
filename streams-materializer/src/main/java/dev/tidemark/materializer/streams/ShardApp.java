package dev.tidemark.materializer.streams;

import dev.tidemark.materializer.cluster.Group;
import dev.tidemark.materializer.settings.MaterializerSettings;
import dev.tidemark.materializer.store.IndexChoice;
import dev.tidemark.materializer.store.RocksMemory;
import dev.tidemark.materializer.store.ShardState;
import dev.tidemark.materializer.view.ShardView;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.topic.Pipeline;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.state.KeyValueBytesStoreSupplier;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The running topology: one source for the cuts and all table topics, one processor, one store. */
public final class ShardApp implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ShardApp.class);

  /** Nothing but {@link Trimmer} may delete from it. */
  private static final Map<String, String> CHANGELOG =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG,
          TopicConfig.CLEANUP_POLICY_DELETE,
          TopicConfig.RETENTION_MS_CONFIG,
          "-1",
          TopicConfig.RETENTION_BYTES_CONFIG,
          "-1",
          TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
          "LogAppendTime",
          TopicConfig.SEGMENT_BYTES_CONFIG,
          Integer.toString(128 << 20),
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG,
          Integer.toString(Pipeline.MAX_RECORD_BYTES));

  /** Is called on Streams' threads. */
  public interface Listener {
    /** Some shard has published a view. */
    void onView();

    /** As {@link Shard.Listener#onAnswer}. */
    default void onAnswer(int shard, Control answer, @Nullable ShardView view) {}

    /** The app has stopped, and starting it again would not help. */
    void onFailure(Throwable cause);
  }

  private final RocksMemory memory;
  private final Admin admin;
  private final StreamsGroup group;
  private final KafkaStreams streams;

  public ShardApp(MaterializerSettings settings, Views views, Listener listener)
      throws IOException {
    Properties config = StreamsSettings.of(settings);
    memory = new RocksMemory(settings.storeMemoryBytes());
    admin = Admin.create(settings.kafka());
    group = new StreamsGroup(settings, admin);
    Map<Integer, ShardState> states = new ConcurrentHashMap<>();
    Map<Integer, ActiveShard> active = new ConcurrentHashMap<>();
    Topology topology =
        new Topology()
            .addSource(
                "topics",
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer(),
                settings.pipeline().subscription(settings.tables()))
            .addProcessor(
                "shard",
                () -> new ShardProcessor(settings, states, active, views, listener),
                "topics")
            .addStateStore(
                Stores.keyValueStoreBuilder(
                        new Supplier(
                            memory,
                            settings.indexes(),
                            views,
                            new Trimmer(admin, settings.rewritePause()),
                            states),
                        Serdes.ByteArray(),
                        Serdes.ByteArray())
                    .withCachingDisabled()
                    .withLoggingEnabled(CHANGELOG),
                "shard");
    streams =
        new KafkaStreams(topology, new StreamsConfig(config), new Clients(active, admin, group));
    streams.setUncaughtExceptionHandler(failure -> respond(failure, listener));
    streams.start();
    group.follow(streams);
  }

  public Group group() {
    return group;
  }

  /** Trouble with Kafka passes. A fault in what was read, or on the disk, would only come again. */
  private static StreamThreadExceptionResponse respond(Throwable failure, Listener listener) {
    Throwable root = failure;
    while (root.getCause() != null && root instanceof KafkaException) {
      root = root.getCause();
    }
    if (root instanceof KafkaException
        && !(root instanceof AuthorizationException)
        && !(root instanceof AuthenticationException)) {
      LOG.warn("A stream thread failed, and is replaced", failure);
      return StreamThreadExceptionResponse.REPLACE_THREAD;
    }
    listener.onFailure(root);
    return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }

  @Override
  public void close() {
    boolean stopped =
        streams.close(
            CloseOptions.timeout(Duration.ofSeconds(20))
                // Alone, it keeps its place, and so starts again with no rebalance.
                .withGroupMembershipOperation(
                    group.peers().isEmpty()
                        ? CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP
                        : CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    admin.close(Duration.ZERO);
    if (stopped) {
      memory.close();
    }
  }

  private record Supplier(
      RocksMemory memory,
      IndexChoice indexes,
      Views views,
      Trimmer trimmer,
      Map<Integer, ShardState> states)
      implements KeyValueBytesStoreSupplier {
    @Override
    public String name() {
      return ShardStore.NAME;
    }

    @Override
    public KeyValueStore<Bytes, byte[]> get() {
      return new ShardStore(memory, indexes, views, trimmer, states);
    }

    @Override
    public String metricsScope() {
      return "tidemark";
    }
  }

  private record Clients(Map<Integer, ActiveShard> active, Admin admin, StreamsGroup group)
      implements KafkaClientSupplier {
    @Override
    public Admin getAdmin(Map<String, Object> config) {
      return Admin.create(config);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
      return new KafkaProducer<>(
          group.noting(config), new ByteArraySerializer(), new ByteArraySerializer());
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
      return new PacedConsumer(group.noting(config), active, admin);
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
      return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
      return getRestoreConsumer(config);
    }
  }
}
