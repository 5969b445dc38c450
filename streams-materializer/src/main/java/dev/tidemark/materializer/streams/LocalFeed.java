package dev.tidemark.materializer.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tidemark.materializer.settings.MaterializerSettings;
import dev.tidemark.materializer.store.Keys;
import dev.tidemark.materializer.store.Numbers;
import dev.tidemark.materializer.store.RocksMemory;
import dev.tidemark.materializer.store.ShardState;
import dev.tidemark.materializer.view.Views;
import dev.tidemark.schemas.wire.ByteReader;
import dev.tidemark.schemas.wire.ByteWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Feeds every shard of a copy that one process has to itself. Such a copy needs no changelog and no
 * committed offsets, and leaves nothing in Kafka: the offsets are stored beside the rows, and a
 * store that is lost is built again from the topics.
 */
public final class LocalFeed implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalFeed.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final long CHECKPOINT_MILLIS = 2000;
  private static final byte[] OFFSETS = Keys.note(Keys.OFFSETS, 0);

  /** The offsets are the next to read, by topic. */
  private record Part(ShardState state, ActiveShard shard, Map<String, Long> offsets) {}

  private final MaterializerSettings settings;
  private final Views views;
  private final ShardApp.Listener listener;
  private final RocksMemory memory;
  private final Admin admin;
  private final PacedConsumer consumer;
  private final Map<Integer, Part> parts = new HashMap<>();
  private final Map<Integer, ActiveShard> active = new HashMap<>();
  private final Thread thread = new Thread(this::run, "tidemark-feed");
  private volatile boolean closed;

  public LocalFeed(MaterializerSettings settings, Views views, ShardApp.Listener listener) {
    this.settings = settings;
    this.views = views;
    this.listener = listener;
    admin = Admin.create(settings.kafka());
    consumer = new PacedConsumer(StreamsSettings.ofLoneConsumer(settings), active, admin);
    memory = new RocksMemory(settings.storeMemoryBytes());
    thread.setDaemon(true);
    thread.start();
  }

  private void run() {
    try {
      consumer.subscribe(settings.pipeline().subscription(settings.tables()), new Seeker());
      long checkpointed = System.currentTimeMillis();
      while (!closed) {
        take(consumer.poll(POLL));
        if (System.currentTimeMillis() - checkpointed > CHECKPOINT_MILLIS) {
          checkpointed = System.currentTimeMillis();
          parts.values().forEach(part -> part.shard().checkStall());
          parts.values().forEach(LocalFeed::checkpoint);
        }
      }
      parts.values().forEach(LocalFeed::checkpoint);
    } catch (RuntimeException | Error e) {
      LOG.error("The embedded copy has stopped", e);
      listener.onFailure(e);
    } finally {
      parts.forEach((number, part) -> {
        views.withdraw(number);
        part.state().close();
      });
      memory.close();
      admin.close(Duration.ZERO);
      consumer.close(CloseOptions.timeout(Duration.ofSeconds(2)));
    }
  }

  private void take(ConsumerRecords<byte[], byte[]> records) {
    for (TopicPartition partition : records.partitions()) {
      Part part = requireNonNull(parts.get(partition.partition()));
      Polled polled = Polled.in(records.records(partition).get(0).headers());
      part.shard().take(polled);
      part.offsets().merge(partition.topic(), polled.nextOffset(), Math::max);
    }
  }

  private static void checkpoint(Part part) {
    ByteWriter note = Numbers.write();
    part.offsets()
        .forEach((topic, offset) -> note.avroBytes(topic.getBytes(UTF_8)).avroLong(offset));
    part.state().accept(OFFSETS, note.toArray());
    part.state().committed(0);
  }

  private Part open(int number) {
    Path directory =
        settings
            .dataDirectory()
            .resolve("embedded")
            .resolve(settings.applicationId())
            .resolve(Integer.toString(number));
    ShardState state = ShardStore.openState(directory, memory, settings.indexes());
    Map<String, Long> offsets = new HashMap<>();
    byte[] note = state.note(OFFSETS);
    if (note != null) {
      for (ByteReader in = Numbers.read(note); in.position() < note.length; ) {
        offsets.put(in.avroString(), in.avroLong());
      }
    }
    ActiveShard shard = new ActiveShard(number, settings.pipeline(), state, state, views, listener);
    active.put(number, shard);
    return new Part(state, shard, offsets);
  }

  @Override
  public void close() {
    closed = true;
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Seeker implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> added) {
      for (TopicPartition partition : added) {
        Long offset =
            parts
                .computeIfAbsent(partition.partition(), LocalFeed.this::open)
                .offsets()
                .get(partition.topic());
        if (offset == null) {
          consumer.seekToBeginning(List.of(partition));
        } else {
          consumer.seek(partition, offset);
        }
      }
    }

    /** There is no other member, so they come back. */
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> revoked) {}
  }
}
