package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testbed.Broker;
import dev.tidemark.testbed.ConnectWorker;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The plugin in a Connect worker that knows nothing else of Tidemark, as deploy/ sets it up. */
@Tag("long")
class StockWorkerIT {
  private static final int WAL_SEGMENT_BYTES = 16 << 20;
  private static final int CAP_SEGMENTS = 4;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path directory;

  @AutoClose static Postgres postgres;
  @AutoClose static Broker broker;
  @AutoClose static ConnectWorker worker;
  @AutoClose static Tidemark serve;
  static Database source;
  static Bank bank;
  static Copy copy;

  @BeforeAll
  static void start() {
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    bank = new Bank(source, Database.ADMIN, 40);
    broker = Broker.start(directory.resolve("broker"));
    serve = Tidemark.start(directory.resolve("serve"), "serve", "--kafka", broker.address());
    worker =
        ConnectWorker.start(
            directory.resolve("worker"),
            broker,
            Map.of(),
            Map.of("TIDEMARK_SOURCE_PASSWORD", "unused"),
            List.of());
    worker.create("tidemark", config());
    worker.awaitRunning("tidemark");
    copy = new Copy(serve.awaitReady(), source);
  }

  private static Map<String, String> config() {
    Map<String, String> config =
        ConnectWorker.tidemarkConfig(
            source.url(), "${env:TIDEMARK_SOURCE_PASSWORD}", "tidemark", broker.address());
    config.put("source.log.cap.bytes", Integer.toString(CAP_SEGMENTS * WAL_SEGMENT_BYTES));
    return config;
  }

  @Test
  void feedsServeInWholeTransactions() {
    try (Repeater transfers = bank.transfers();
        Repeater audits = bank.audits(serve)) {
      transfers.awaitRounds(50);
      audits.awaitRounds(10);
    }
    copy.awaitEqual(Bank.TABLES);
    worker.requireNotFailed("tidemark");
  }

  @Test
  void acceptsTheDeployedConfig() {
    assertThat(worker.validate(config())).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "key.converter, org.apache.kafka.connect.storage.StringConverter, Set key.converter=org.apache.kafka.connect.converters.ByteArrayConverter",
    "value.converter, org.apache.kafka.connect.json.JsonConverter, Set value.converter=org.apache.kafka.connect.converters.ByteArrayConverter",
    "value.converter, , Set value.converter=org.apache.kafka.connect.converters.ByteArrayConverter",
    "header.converter, , Set header.converter=org.apache.kafka.connect.converters.ByteArrayConverter",
    "transaction.boundary, poll, Set transaction.boundary=connector",
    "exactly.once.support, requested, Set exactly.once.support=required",
    "producer.override.max.request.size, , Set producer.override.max.request.size=67108864",
    "errors.tolerance, all, Set errors.tolerance=none",
    "transforms, drop, Remove transforms"
  })
  void validationNamesTheLineToChange(String setting, String value, String remedy) {
    Map<String, String> config = config();
    config.compute(setting, (name, deployed) -> value);

    assertThat(worker.validate(config).values().stream().flatMap(List::stream))
        .anySatisfy(error -> assertThat(error).endsWith(remedy));
  }

  @ParameterizedTest
  @CsvSource({
    "schema.registry.url, registry:8081, https://host:8081",
    "schema.registry.basic.auth.user.info, user, user:password",
    "schema.registry.ssl.truststore.location, missing.jks, cannot be read"
  })
  void validationPutsTheRegistrysProblemsUnderItsUrl(String setting, String value, String remedy) {
    Map<String, String> config = config();
    config.put("schema.registry.url", "https://127.0.0.1:" + Ports.free());
    config.put(setting, value);

    Map<String, List<String>> errors = worker.validate(config);
    assertThat(errors).containsOnlyKeys("schema.registry.url");
    assertThat(errors.get("schema.registry.url")).singleElement().asString().contains(remedy);
  }

  @Test
  void logCapHoldsWhileKafkaIsDown() {
    broker.kill();
    worker
        .process()
        .await(
            "the worker to give up its connectors, as it does when it loses Kafka",
            () -> worker.process().output().contains("Revoking previous assignment"));
    for (int segment = 0; segment <= CAP_SEGMENTS + 1; segment++) {
      bank.transfer();
      source.execute("SELECT pg_switch_wal()");
    }
    worker
        .process()
        .await(
            "the slot to be dropped",
            Duration.ofSeconds(40),
            () -> source.column("SELECT slot_name FROM pg_replication_slots").isEmpty());
    bank.transfer();
    bank.audit(serve);

    broker.start();

    copy.awaitEqual(Bank.TABLES);
    worker.requireNotFailed("tidemark");
  }
}
