package dev.tidemark.cli.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A KRaft broker that is its own controller. */
final class LocalBroker implements AutoCloseable {
  private static final String TUNING =
      """
      process.roles=broker,controller
      node.id=1
      controller.listener.names=CONTROLLER
      auto.create.topics.enable=false
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      group.initial.rebalance.delay.ms=0
      group.coordinator.append.linger.ms=0
      add.partitions.to.txn.retry.backoff.ms=1
      num.network.threads=2
      num.io.threads=4
      log.cleaner.dedupe.buffer.size=33554432
      log.index.size.max.bytes=1048576
      socket.send.buffer.bytes=-1
      socket.receive.buffer.bytes=-1
      # After a crash, the broker has to wait out its own last session.
      broker.heartbeat.interval.ms=250
      broker.session.timeout.ms=4000
      """;

  private final String address;
  private final KafkaRaftServer server;

  LocalBroker(DataDirectory data) throws Exception {
    String logs = data.path().resolve("kafka").toString();
    String controller = Loopback.address(data.port("controller.port"));
    int port = data.port("kafka.port");
    address = Loopback.address(port);
    Properties config = new Properties();
    config.load(new StringReader(TUNING));
    config.putAll(
        Map.of(
            "log.dirs",
            logs,
            "listeners",
            "PLAINTEXT://" + address + ",CONTROLLER://" + controller,
            "controller.quorum.voters",
            "1@" + controller));
    if (!Files.exists(Path.of(logs, "meta.properties"))) {
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8))
          .setNodeId(1)
          .setClusterId(Uuid.randomUuid().toString())
          .addDirectory(logs)
          .setMetadataLogDirectory(logs)
          .setControllerListenerName("CONTROLLER")
          .run();
    }
    server = new KafkaRaftServer(KafkaConfig.fromProps(config, false), Time.SYSTEM);
    server.startup();
    if (Files.exists(Path.of(logs, "__transaction_state-0"))) {
      HangingCommits.finish(port);
    }
  }

  String address() {
    return address;
  }

  @Override
  public void close() {
    server.shutdown();
    server.awaitShutdown();
  }
}
