package dev.tidemark.materializer.streams;

import dev.tidemark.materializer.settings.MaterializerSettings;
import dev.tidemark.schemas.topic.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** Streams' settings: the tuning, then the user's, then those that the promises rest on. */
final class StreamsSettings {
  private static final Map<String, Object> READING =
      Map.of(
          ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
          5000,
          ConsumerConfig.FETCH_MAX_BYTES_CONFIG,
          16 << 20,
          ConsumerConfig.RECEIVE_BUFFER_CONFIG,
          -1);

  private StreamsSettings() {}

  /** For a consumer that is alone in its group, which is gone when it is. */
  static Map<String, Object> ofLoneConsumer(MaterializerSettings settings) {
    Map<String, Object> config = new HashMap<>(READING);
    config.putAll(settings.kafka());
    config.put(
        ConsumerConfig.GROUP_ID_CONFIG, settings.pipeline() + "-embedded-" + UUID.randomUUID());
    config.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic");
    config.put(
        ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
        CooperativeStickyAssignor.class.getName());
    config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    return config;
  }

  static Properties of(MaterializerSettings settings) throws IOException {
    Properties config = new Properties();
    config.put(
        StreamsConfig.NUM_STREAM_THREADS_CONFIG,
        Math.max(1, Math.min(4, Runtime.getRuntime().availableProcessors() / 2)));
    // Views do not wait for commits, so these only bound what is done again after a crash.
    config.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 1000);
    // Both count records, which here are whole polls and packs.
    config.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 2);
    config.put(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, 2000L);
    config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 10_000);
    // Only its next heartbeat tells an instance that it is to take over another's shards.
    config.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG), 300);
    config.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, 1);
    // A new instance is given shards only at a rebalance after it has restored them.
    config.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    // With a name of its own, a restarted instance takes its place without waiting out its session.
    config.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG),
        instanceName(settings.dataDirectory()));
    READING.forEach((name, value) -> config.put(StreamsConfig.consumerPrefix(name), value));
    config.put(StreamsConfig.restoreConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 200);
    // An instance that lost its disk waits this long for its last transaction to be aborted.
    config.put(StreamsConfig.producerPrefix(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG), 20_000);
    config.put(StreamsConfig.producerPrefix(ProducerConfig.COMPRESSION_TYPE_CONFIG), "lz4");
    config.put(StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG), 128 << 10);
    config.put(StreamsConfig.producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 5);
    config.putAll(settings.kafka());
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, settings.applicationId());
    config.put(
        StreamsConfig.STATE_DIR_CONFIG, settings.dataDirectory().resolve("stores").toString());
    config.put(StreamsConfig.APPLICATION_SERVER_CONFIG, settings.http().urlAddress());
    config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    config.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "classic");
    // For Streams this is only a default, and with another a new copy would skip the rows.
    config.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), "earliest");
    // Streams then tells the store of every commit, and keeps it after an unclean close.
    config.put("enable.transactional.statestores", true);
    // Waiting for empty partitions would cost a look at every table for every record.
    config.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    config.put(
        StreamsConfig.producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG),
        Pipeline.MAX_RECORD_BYTES);
    config.put(
        StreamsConfig.producerPrefix(ProducerConfig.BUFFER_MEMORY_CONFIG),
        Pipeline.MAX_RECORD_BYTES);
    return config;
  }

  private static String instanceName(Path directory) throws IOException {
    Path file = Files.createDirectories(directory).resolve("instance");
    if (!Files.exists(file) || Files.size(file) == 0) {
      Files.writeString(file, UUID.randomUUID().toString());
    }
    return Files.readString(file).strip();
  }
}
