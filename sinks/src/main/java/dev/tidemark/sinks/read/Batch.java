package dev.tidemark.sinks.read;

import static java.util.Objects.requireNonNull;

import dev.tidemark.schemas.change.Stamp;
import dev.tidemark.schemas.table.TableName;
import dev.tidemark.schemas.topic.Pipeline;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Header;

/**
 * The changes between a sink's watermark and a later cut. They stay in Kafka until the sink reads
 * them, a few tables at a time, so a batch of any size takes no memory.
 */
public final class Batch {
  /**
   * Compaction has replaced records of this cut with later ones, so only the newest cut is exact.
   */
  static final class Inexact extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Takes the changes of each shard of a table in order. */
  public interface Taker {
    void take(Change change) throws IOException;
  }

  private static final int PARTITIONS_AT_ONCE = 256;
  private static final Duration HESITATION = Duration.ofSeconds(1);

  private record Lane(Feed feed, int shard) {}

  private final Kafka kafka;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Cuts cuts;
  private final Predicate<TableName> chosen;
  private final Progress progress;
  private final Watermark from;
  private final Watermark to;
  private final long expected;
  private long changes;

  Batch(
      Kafka kafka,
      KafkaConsumer<byte[], byte[]> consumer,
      Cuts cuts,
      Predicate<TableName> chosen,
      Progress progress,
      Watermark from) {
    this.kafka = kafka;
    this.consumer = consumer;
    this.cuts = cuts;
    this.chosen = chosen;
    this.progress = progress;
    this.from = from;
    this.to = cuts.watermark(from.serial() + 1);
    this.expected =
        chosen().stream()
            .mapToLong(feed ->
                IntStream.range(0, feed.wanted.length)
                    .mapToLong(shard ->
                        feed.wanted[shard] == Feed.UNKNOWN
                            ? 0
                            : feed.wanted[shard] - feed.sequences[shard])
                    .sum())
            .sum();
  }

  public Watermark from() {
    return from;
  }

  public Watermark to() {
    return to;
  }

  /** The marks of all must be stored, since any may be chosen later. */
  public Collection<Feed> all() {
    return cuts.feeds();
  }

  public List<Feed> chosen() {
    return all().stream().filter(feed -> chosen.test(feed.name())).toList();
  }

  /** Whether a chosen table has changed since the watermark. */
  public boolean hasNews() {
    return chosen().stream().anyMatch(Feed::hasChanged);
  }

  long changes() {
    return changes;
  }

  /** In groups that are small enough to be read together. */
  public List<List<Feed>> groups(List<Feed> feeds) {
    return feeds.stream()
        .gather(Gatherers.windowFixed(Math.max(1, PARTITIONS_AT_ONCE / to.offsets().length)))
        .toList();
  }

  /** Reads each table from where it stands up to the batch's cut. */
  public void read(List<Feed> feeds, Taker taker) throws IOException {
    read(feeds, taker, _ -> false);
  }

  /**
   * @param givenUp the tables to stop reading, which must then be rewound
   */
  public void read(List<Feed> feeds, Taker taker, Predicate<Feed> givenUp) throws IOException {
    Map<TopicPartition, Lane> open = new HashMap<>();
    for (Feed feed : feeds) {
      feed.gap = false;
      for (int shard = 0; shard < feed.wanted.length; shard++) {
        if (feed.sequences[shard] < feed.wanted[shard]) {
          open.put(new TopicPartition(feed.definition().topic(), shard), new Lane(feed, shard));
        }
      }
    }
    consumer.assign(open.keySet());
    open.forEach((partition, lane) -> consumer.seek(partition, lane.feed().offsets[lane.shard()]));
    consumer.resume(open.keySet());
    Map<TopicPartition, Long> ends = null;
    for (Instant heard = Instant.now(); !open.isEmpty(); ) {
      ConsumerRecords<byte[], byte[]> records = consumer.poll(Kafka.POLL);
      List<TopicPartition> done = new ArrayList<>();
      for (TopicPartition partition : records.partitions()) {
        Lane lane = requireNonNull(open.get(partition));
        if (givenUp.test(lane.feed())) {
          open.remove(partition);
          consumer.pause(List.of(partition));
        } else if (take(lane, records.records(partition), taker)) {
          done.add(partition);
        }
        heard = Instant.now();
      }
      if (records.isEmpty() && Instant.now().isAfter(heard.plus(HESITATION))) {
        ends = ends == null ? ends(open.keySet()) : ends;
        ends.forEach((partition, end) -> {
          if (open.containsKey(partition) && (end == 0 || consumer.position(partition) >= end)) {
            done.add(partition);
          }
        });
      }
      done.forEach(partition -> finish(requireNonNull(open.remove(partition))));
      consumer.pause(done);
      progress.reading(changes, Math.max(changes, expected));
      if (Instant.now().isAfter(heard.plus(Kafka.PATIENCE))) {
        throw Kafka.silent();
      }
    }
  }

  /** Says whether the lane has reached the cut. */
  private boolean take(Lane lane, List<ConsumerRecord<byte[], byte[]>> records, Taker taker)
      throws IOException {
    Feed feed = lane.feed();
    int shard = lane.shard();
    for (ConsumerRecord<byte[], byte[]> record : records) {
      Header header = record.headers().lastHeader(Stamp.HEADER);
      Stamp stamp = header == null ? null : Stamp.decode(header.value());
      if (stamp != null && stamp.cut() > to.cut()) {
        return true;
      }
      feed.offsets[shard] = record.offset() + 1;
      // A tombstone repeats the number of its delete.
      if (stamp != null && stamp.sequence() > feed.sequences[shard]) {
        reach(lane, stamp.sequence() - 1);
        feed.sequences[shard] = stamp.sequence();
        changes++;
        feed.gap |= record.value() == null && lostItsValue(feed, stamp, record.timestamp());
        if (!feed.isCopy(shard, stamp)) {
          taker.take(
              new Change(feed, shard, stamp, record.key(), record.value(), record.timestamp()));
        }
      }
      if (feed.sequences[shard] >= feed.wanted[shard]) {
        return true;
      }
    }
    return false;
  }

  /**
   * Compaction can leave only the tombstone of a delete. A sweep publishes such on purpose, for
   * void rows.
   */
  private static boolean lostItsValue(Feed feed, Stamp stamp, long publishedMillis) {
    return feed.definition().generations().contains(stamp.generation())
        || Instant.ofEpochMilli(publishedMillis)
            .plus(Pipeline.COMPACTION_LAG)
            .isBefore(Instant.now());
  }

  private void finish(Lane lane) {
    Feed feed = lane.feed();
    if (feed.wanted[lane.shard()] == Feed.UNKNOWN) {
      // Its last records may have been deletes that have expired.
      feed.gap = true;
      feed.wanted[lane.shard()] = feed.sequences[lane.shard()];
    }
    reach(lane, feed.wanted[lane.shard()]);
    feed.changed = true;
  }

  private void reach(Lane lane, long sequence) {
    if (lane.feed().sequences[lane.shard()] < sequence) {
      if (!cuts.isAtNewest()) {
        throw new Inexact();
      }
      lane.feed().gap = true;
      lane.feed().sequences[lane.shard()] = sequence;
    }
  }

  /**
   * A commit can show in the cuts topic before it does here, so records that are not yet stable
   * count.
   */
  private Map<TopicPartition, Long> ends(Set<TopicPartition> partitions) {
    try (KafkaConsumer<byte[], byte[]> unstable = kafka.consumer(IsolationLevel.READ_UNCOMMITTED)) {
      Set<String> topics = unstable.listTopics().keySet();
      Map<TopicPartition, Long> ends =
          new HashMap<>(
              unstable.endOffsets(
                  partitions.stream()
                      .filter(partition -> topics.contains(partition.topic()))
                      .toList()));
      partitions.forEach(partition -> ends.putIfAbsent(partition, 0L));
      return ends;
    }
  }
}
