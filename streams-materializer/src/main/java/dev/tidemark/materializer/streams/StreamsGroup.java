package dev.tidemark.materializer.streams;

import static java.util.stream.Collectors.toSet;

import dev.tidemark.materializer.cluster.Group;
import dev.tidemark.materializer.settings.MaterializerSettings;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.FenceProducersOptions;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The group as Streams' metadata has it. */
final class StreamsGroup implements Group {
  private static final Logger LOG = LoggerFactory.getLogger(StreamsGroup.class);

  /** Any later, and the instance may be back under the same names. */
  private static final int PATIENCE_MILLIS = 3000;

  private final MaterializerSettings settings;
  private final Admin admin;
  private final Set<String> consumers = ConcurrentHashMap.newKeySet();
  private final Set<String> producers = ConcurrentHashMap.newKeySet();
  private volatile @Nullable KafkaStreams streams;
  private volatile KafkaFuture<String> cluster;
  private Set<String> peers = Set.of();

  StreamsGroup(MaterializerSettings settings, Admin admin) {
    this.settings = settings;
    this.admin = admin;
    cluster = admin.describeCluster().clusterId();
  }

  void follow(KafkaStreams started) {
    streams = started;
  }

  /** Streams tells its clients' names only to what makes them. */
  Map<String, Object> noting(Map<String, Object> config) {
    Optional.ofNullable(config.get(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG))
        .ifPresent(name -> consumers.add(name.toString()));
    Optional.ofNullable(config.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG))
        .ifPresent(name -> producers.add(name.toString()));
    return config;
  }

  @Override
  public @Nullable String name() {
    CompletableFuture<String> id = cluster.toCompletionStage().toCompletableFuture();
    if (id.isCompletedExceptionally()) {
      cluster = admin.describeCluster().clusterId();
      return null;
    }
    return id.isDone() ? id.join() + "/" + settings.applicationId() : null;
  }

  @Override
  public Member self() {
    return new Member(consumers.stream().sorted().toList(), producers.stream().sorted().toList());
  }

  @Override
  public synchronized Set<String> peers() {
    KafkaStreams running = streams;
    try {
      if (running != null && running.state().isRunningOrRebalancing()) {
        peers =
            running.metadataForAllStreamsClients().stream()
                .map(StreamsMetadata::hostInfo)
                .map(host -> host.host() + ":" + host.port())
                .filter(address -> !address.equals(settings.http().address()))
                .collect(toSet());
      }
    } catch (IllegalStateException stopping) {
      LOG.debug("The peers stay as they were", stopping);
    }
    return peers;
  }

  @Override
  public void fence(Member member) {
    report(
        admin
            .fenceProducers(
                member.producers(), new FenceProducersOptions().timeoutMs(PATIENCE_MILLIS))
            .all());
  }

  @Override
  public void evict(Member member) {
    fence(member);
    if (!member.consumers().isEmpty()) {
      RemoveMembersFromConsumerGroupOptions options =
          new RemoveMembersFromConsumerGroupOptions(
              member.consumers().stream().map(MemberToRemove::new).toList());
      options.timeoutMs(PATIENCE_MILLIS).reason("its process has ended");
      report(admin.removeMembersFromConsumerGroup(settings.applicationId(), options).all());
    }
  }

  /** Another peer may have been first, and Kafka's own time limits do the same in the end. */
  private static void report(KafkaFuture<Void> result) {
    var _ =
        result.whenComplete((nothing, failure) -> {
          if (failure != null) {
            LOG.info("Kafka did not take the news of a lost instance: {}", failure.toString());
          }
        });
  }
}
