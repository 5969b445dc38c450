package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.stack.HangingCommits;
import dev.tidemark.testbed.Broker;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A kill hits this window only rarely, so the test leaves the broker's log as such a kill does. */
@Tag("long")
class HangingCommitIT {
  private static final int LENGTH_AT = 8;
  private static final int ATTRIBUTES_AT = 21;
  private static final int CONTROL_BIT = 0x20;

  @Test
  void upComesBackWhenItsBrokerLostTheMarkerOfACommit(@TempDir Path directory) throws IOException {
    try (Postgres postgres = Postgres.start(directory.resolve("postgres"))) {
      Database source = postgres.createDatabase("shop");
      source.execute("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)");
      try (Tidemark tidemark =
          Tidemark.start(directory.resolve("up"), "up", "--source", source.url()).awaitReady()) {
        Path offsets =
            tidemark.dataDirectory().resolve("kafka/__consumer_offsets-0/00000000000000000000.log");
        tidemark.process().await("three commits", () -> markers(offsets).size() >= 3);
        Path cuts =
            tidemark.dataDirectory().resolve("kafka/tidemark.cuts-0/00000000000000000000.log");
        // Just after a cut, the connector's next transaction is a second away.
        int seen = markers(cuts).size();
        tidemark.process().await("a cut", () -> markers(cuts).size() > seen);
        tidemark.kill();
        dropLastMarker(offsets);
        dropLastMarker(cuts);

        source.execute("INSERT INTO items VALUES (2)");
        tidemark.start();
        new Copy(tidemark.awaitReady(), source).awaitEqual("items");
      }
    }
  }

  @Test
  void aCommitIsFinishedEvenIfANewProducerHasReplacedItsVerdict(@TempDir Path directory)
      throws Exception {
    try (Broker broker = Broker.start(directory)) {
      Map<String, Object> config =
          Map.of("bootstrap.servers", broker.address(), "transactional.id", "writer");
      try (var producer =
          new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>("committed", new byte[1])).get();
        producer.commitTransaction();
      }
      Path segment = directory.resolve("data/committed-0/00000000000000000000.log");
      broker.process().await("the marker", () -> !markers(segment).isEmpty());
      try (Admin admin = broker.admin()) {
        admin.fenceProducers(List.of("writer")).all().get();
      }
      broker.kill();
      dropLastMarker(segment);
      broker.start();
      TableTopic topic = new TableTopic(broker.address(), "committed");
      assertThat(topic.records()).isEmpty();

      HangingCommits.finish(URI.create("kafka://" + broker.address()).getPort());
      assertThat(topic.records()).hasSize(1);
    }
  }

  private static void dropLastMarker(Path segment) throws IOException {
    List<Integer> markers = markers(segment);
    Files.write(segment, Arrays.copyOf(Files.readAllBytes(segment), markers.getLast()));
  }

  /** Where each batch that ends a transaction starts. */
  private static List<Integer> markers(Path segment) throws IOException {
    ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(segment));
    List<Integer> markers = new ArrayList<>();
    for (int at = 0;
        at + ATTRIBUTES_AT + Short.BYTES <= log.limit();
        at += LENGTH_AT + Integer.BYTES + log.getInt(at + LENGTH_AT)) {
      if ((log.getShort(at + ATTRIBUTES_AT) & CONTROL_BIT) != 0) {
        markers.add(at);
      }
    }
    return markers;
  }
}
