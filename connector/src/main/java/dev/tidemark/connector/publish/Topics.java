package dev.tidemark.connector.publish;

import static java.util.Objects.requireNonNull;

import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.topic.Pipeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/** Creates the pipeline's topics, checks those that exist, and reads them back. */
public final class Topics implements AutoCloseable {
  private static final int TOPICS_PER_REQUEST = 100;

  private static final Map<String, String> COMPACTED =
      Map.of(
          TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT,
          TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG,
              Long.toString(Pipeline.COMPACTION_LAG.toMillis()),
          TopicConfig.DELETE_RETENTION_MS_CONFIG,
              Long.toString(Pipeline.TOMBSTONE_RETENTION.toMillis()),
          TopicConfig.SEGMENT_MS_CONFIG, Long.toString(Pipeline.COMPACTION_LAG.toMillis()),
          TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(Pipeline.MAX_RECORD_BYTES));

  /** What {@link #ensure} found. */
  public sealed interface Finding {
    /** The topic is new, so whatever was once published to it is gone. */
    record Created() implements Finding {}

    /** The topic was there, and its settings are right. */
    record Present() implements Finding {}

    /** The problem has the remedy. */
    record Unusable(String problem) implements Finding {}
  }

  private final ConnectorSettings settings;
  private final Admin admin;

  public Topics(ConnectorSettings settings) {
    this.settings = settings;
    this.admin = Admin.create(settings.kafka());
  }

  /** Returns whether the cuts topic had to be created. */
  public boolean ensurePipelineTopics(boolean newPipeline) {
    String cuts = settings.pipeline().cutsTopic();
    Finding finding = requireNonNull(ensure(List.of(cuts), topic -> newPipeline).get(cuts));
    if (finding instanceof Finding.Unusable unusable) {
      throw new ConnectException(unusable.problem());
    }
    try {
      get(
          admin
              .createTopics(
                  List.of(
                      new NewTopic(
                          settings.pipeline().commandsTopic(), Optional.of(1), Optional.empty())))
              .all());
    } catch (TopicExistsException _) {
      // Any topic of that name will do for commands.
    }
    return finding instanceof Finding.Created;
  }

  /**
   * @param unused the topics that this pipeline has never written to
   */
  public Map<String, Finding> ensure(List<String> topics, Predicate<String> unused) {
    Map<String, Finding> findings = new HashMap<>();
    for (int from = 0; from < topics.size(); from += TOPICS_PER_REQUEST) {
      List<NewTopic> wanted =
          topics.subList(from, Math.min(topics.size(), from + TOPICS_PER_REQUEST)).stream()
              .map(topic ->
                  new NewTopic(topic, Optional.of(settings.shards()), Optional.empty())
                      .configs(COMPACTED))
              .toList();
      List<String> existing = new ArrayList<>();
      admin
          .createTopics(wanted)
          .values()
          .forEach((topic, creation) -> {
            try {
              get(creation);
              findings.put(topic, new Finding.Created());
            } catch (TopicExistsException e) {
              existing.add(topic);
            } catch (RetriableException e) {
              throw e;
            } catch (ApiException e) {
              findings.put(
                  topic,
                  new Finding.Unusable(
                      "Kafka refused to create the topic " + topic + ": " + e.getMessage()));
            }
          });
      inspect(existing, unused, findings);
    }
    return findings;
  }

  private void inspect(
      List<String> topics, Predicate<String> unused, Map<String, Finding> findings) {
    var descriptions = get(admin.describeTopics(topics).allTopicNames());
    get(admin
            .describeConfigs(
                topics.stream()
                    .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
                    .toList())
            .all())
        .forEach((resource, config) -> {
          String topic = resource.name();
          int partitions = requireNonNull(descriptions.get(topic)).partitions().size();
          String problem =
              partitions != settings.shards()
                  ? "has "
                      + partitions
                      + " partitions, and the pipeline has "
                      + settings.shards()
                      + " shards. Delete it, or use another pipeline name."
                  : wrongSetting(config);
          if (problem == null && unused.test(topic) && holdsRecords(topic, partitions)) {
            problem =
                "holds records that this connector's offsets know nothing of. Use another pipeline name, or delete the old pipeline's topics and its materializers' data.";
          }
          findings.put(
              topic,
              problem == null
                  ? new Finding.Present()
                  : new Finding.Unusable("The topic " + topic + " " + problem));
        });
  }

  private static @Nullable String wrongSetting(Config config) {
    if (!config
        .get(TopicConfig.CLEANUP_POLICY_CONFIG)
        .value()
        .equals(TopicConfig.CLEANUP_POLICY_COMPACT)) {
      return "would lose rows as they age. Set its cleanup.policy=compact.";
    }
    for (String name :
        List.of(TopicConfig.DELETE_RETENTION_MS_CONFIG, TopicConfig.MAX_MESSAGE_BYTES_CONFIG)) {
      if (Long.parseLong(config.get(name).value())
          < Long.parseLong(requireNonNull(COMPACTED.get(name)))) {
        return "has too low a " + name + ". Set it to at least " + COMPACTED.get(name) + ".";
      }
    }
    return null;
  }

  /** Whether Kafka holds a cut of this pipeline, which readers may have built on. */
  public boolean holdsCuts() {
    String cuts = settings.pipeline().cutsTopic();
    try {
      return holdsRecords(
          cuts,
          requireNonNull(get(admin.describeTopics(List.of(cuts)).allTopicNames()).get(cuts))
              .partitions()
              .size());
    } catch (UnknownTopicOrPartitionException e) {
      return false;
    }
  }

  private boolean holdsRecords(String topic, int shards) {
    try (KafkaConsumer<byte[], byte[]> consumer = consumer()) {
      for (int shard = 0; shard < shards; shard++) {
        TopicPartition partition = new TopicPartition(topic, shard);
        consumer.assign(List.of(partition));
        for (long end = end(partition); consumer.position(partition) < end; ) {
          if (!consumer.poll(Duration.ofMillis(100)).isEmpty()) {
            return true;
          }
        }
      }
      return false;
    }
  }

  /** Throws if Kafka does not answer in time, or refuses the login. */
  public void reach(Duration patience) {
    DescribeClusterOptions options =
        new DescribeClusterOptions().timeoutMs((int) patience.toMillis());
    get(admin.describeCluster(options).clusterId());
  }

  /** Whether Kafka is there. A refusal is an answer too. */
  public boolean answersWithin(Duration patience) {
    try {
      reach(patience);
      return true;
    } catch (ApiException e) {
      return !(e instanceof RetriableException);
    }
  }

  /** Beyond every record that is written, whether or not readers see its transaction's end yet. */
  public long end(TopicPartition partition) {
    return get(admin.listOffsets(Map.of(partition, OffsetSpec.latest())).partitionResult(partition))
        .offset();
  }

  /** Reads committed records, from the start unless told otherwise, and belongs to no group. */
  public KafkaConsumer<byte[], byte[]> consumer() {
    Map<String, Object> config = new HashMap<>(settings.kafka());
    config.putAll(
        Map.of(
            ConsumerConfig.ISOLATION_LEVEL_CONFIG,
            "read_committed",
            ConsumerConfig.AUTO_OFFSET_RESET_CONFIG,
            "earliest",
            ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG,
            false,
            ConsumerConfig.MAX_POLL_RECORDS_CONFIG,
            10_000));
    return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  private static <T> T get(KafkaFuture<T> future) {
    try {
      return future.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
