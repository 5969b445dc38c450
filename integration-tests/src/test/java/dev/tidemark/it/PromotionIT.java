package dev.tidemark.it;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The source URL names a primary and its standby, and the standby takes over. */
@Tag("long")
class PromotionIT {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @AutoClose Postgres primary;
  @AutoClose Postgres standby;
  @AutoClose Tidemark tidemark;
  private Database before;
  private Database after;

  @BeforeEach
  void startServers() throws IOException {
    primary = Postgres.start(directory.resolve("primary"));
    before = primary.createDatabase("shop");
    before.execute("CREATE TABLE orders (id int PRIMARY KEY); INSERT INTO orders VALUES (1)");
    before.execute("SELECT pg_create_physical_replication_slot('standby', true)");
    standby = standbyOfPrimary();
    after = standby.database("shop");
  }

  @Test
  void failoverSlotCarriesOnWithoutReload() {
    assumeTrue(Integer.parseInt(before.value("SHOW server_version_num")) >= 170_000);
    before.execute("ALTER SYSTEM SET synchronized_standby_slots = 'standby'");
    before.execute("SELECT pg_reload_conf()");
    TableTopic topic = startTidemark();
    Set<Integer> generations = topic.generations();
    tidemark.process().await("the standby to have the slot", this::synchronizeSlot);
    before.execute("INSERT INTO orders VALUES (2)");
    new Copy(tidemark, before).awaitEqual("orders");
    before.execute("INSERT INTO orders VALUES (3)");

    primary.stop();
    after.execute("SELECT pg_promote()");
    after.execute("INSERT INTO orders VALUES (4)");

    new Copy(tidemark, after).awaitEqual("orders");
    assertThat(topic.generations()).isEqualTo(generations);
    assertThat(topic.records()).hasSize(4);
  }

  @Test
  void standbyWithoutTheSlotLeadsToReloadThatUndoesLostCommits() {
    TableTopic topic = startTidemark();
    String captured = before.value("SELECT pg_current_wal_lsn()");
    await()
        .atMost(1, MINUTES)
        .until(
            () -> after.value("SELECT pg_last_wal_replay_lsn() >= '" + captured + "'").equals("t"));
    after.execute("SELECT pg_promote()");
    // These never reach the new primary, whose log therefore stays behind the copy's position.
    before.execute("INSERT INTO orders SELECT generate_series(100, 5000)");
    new Copy(tidemark, before).awaitEqual("orders");
    Set<Integer> generations = topic.generations();

    primary.stop();
    after.execute("INSERT INTO orders VALUES (2)");

    tidemark
        .process()
        .await("the reload", () -> tidemark.get("/v1/tables/orders/2").status() == 200);
    Copy copy = new Copy(tidemark, after);
    copy.awaitEqual("orders");
    assertThat(topic.generations()).hasSizeGreaterThan(generations.size());
    after.execute("INSERT INTO orders VALUES (3)");
    copy.awaitEqual("orders");
  }

  private TableTopic startTidemark() {
    String url =
        "postgresql://%s@127.0.0.1:%d,127.0.0.1:%d/shop?targetServerType=primary"
            .formatted(Database.CAPTURER, primary.port(), standby.port());
    tidemark = Tidemark.start(directory.resolve("up"), "up", "--source", url);
    return TableTopic.of(tidemark.awaitReady(), "orders");
  }

  /** A standby keeps its copy only once the slot has moved past what the standby has let go. */
  private boolean synchronizeSlot() {
    before.execute("SELECT pg_log_standby_snapshot()");
    after.execute("SELECT pg_sync_replication_slots()");
    return !after
        .column("SELECT slot_name FROM pg_replication_slots WHERE synced AND NOT temporary")
        .isEmpty();
  }

  /** The embedded server comes without pg_basebackup, so this copies the files of a stopped one. */
  private Postgres standbyOfPrimary() throws IOException {
    Path data = Files.createDirectories(directory.resolve("standby")).resolve("data");
    primary.stop();
    try (Stream<Path> files = Files.walk(primary.dataDirectory())) {
      for (Path file : files.toList()) {
        Path relative = primary.dataDirectory().relativize(file);
        if (!relative.startsWith("pg_replslot/standby")) {
          Files.copy(file, data.resolve(relative));
        }
      }
    }
    primary.restart();
    Files.createFile(data.resolve("standby.signal"));
    return Postgres.start(
        directory.resolve("standby"),
        data,
        Ports.free(),
        Map.of(
            "primary_conninfo",
                "host=127.0.0.1 user=postgres dbname=postgres port=" + primary.port(),
            "primary_slot_name", "standby",
            "hot_standby_feedback", "on"));
  }
}
