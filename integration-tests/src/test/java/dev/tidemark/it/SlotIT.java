package dev.tidemark.it;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** What befalls the slot and the connections: a gap leads to a reload, and nothing else does. */
@Tag("long")
class SlotIT {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path directory;

  @AutoClose static Postgres postgres;
  @AutoClose static Tidemark tidemark;
  static Database source;
  static Bank bank;
  static Copy copy;

  private TableTopic topic;
  private Set<Integer> generations;

  @BeforeAll
  static void start() {
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    source.execute(Database.createCapturer("capture"));
    bank = new Bank(source, Database.ADMIN, 40);
    tidemark =
        Tidemark.start(directory.resolve("up"), "up", "--source", source.url("capture", "unused"));
    copy = new Copy(tidemark.awaitReady(), source);
  }

  @BeforeEach
  void noteGenerations() {
    copy.awaitEqual(Bank.TABLES);
    topic = TableTopic.of(tidemark, "checking");
    generations = topic.generations();
  }

  @Test
  void slotAdvancesWhileOnlyAnotherDatabaseIsWritten() {
    Database busy = postgres.createDatabase("busy");
    busy.execute("CREATE TABLE noise AS SELECT generate_series(1, 100000) n");
    String written = copy.position();

    tidemark
        .process()
        .await(
            "the slot to let go of the other database's log",
            () -> {
              // The server lets go only at a record of running transactions, as a checkpoint is.
              busy.execute("INSERT INTO noise VALUES (0)");
              busy.execute("CHECKPOINT");
              return slotHas("restart_lsn >= '" + written + "'");
            });

    assertEqualWithoutReload();
  }

  @Test
  void droppedSlotLeadsToReload() {
    whileLockedOut(() ->
        source.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots"));

    assertEqualAfterReload();
  }

  @Test
  void advancedSlotLeadsToReload() {
    whileLockedOut(() ->
        source.execute(
            "SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn()) FROM pg_replication_slots"));

    assertEqualAfterReload();
  }

  @Test
  void invalidatedSlotLeadsToReload() {
    whileLockedOut(() -> {
      configure("SET max_slot_wal_keep_size = '1MB'");
      await()
          .atMost(1, MINUTES)
          .until(() -> {
            source.execute("SELECT pg_switch_wal()");
            source.execute("CHECKPOINT");
            return slotHas("wal_status = 'lost'");
          });
      configure("RESET max_slot_wal_keep_size");
    });

    assertEqualAfterReload();
  }

  @Test
  void droppedPublicationLeadsToReload() {
    source.execute("DROP PUBLICATION tidemark_tidemark");
    bank.transfer();

    assertEqualAfterReload();
  }

  @Test
  void killedConnectionsAreRetried() {
    try (Repeater transfers = bank.transfers();
        Repeater ready = readiness()) {
      for (int round = 0; round < 3; round++) {
        transfers.awaitRounds(10);
        killConnections();
        copy.awaitAnswer("/v1/tables/checking/1").orThrow();
      }
      ready.awaitRounds(1);
    }

    assertEqualWithoutReload();
  }

  @Test
  void copyAnswersWhileTheSourceIsDownAndGoesOnAfterIt() {
    try (Repeater ready = readiness()) {
      bank.transfer();
      postgres.stop();
      tidemark
          .process()
          .await(
              "the status to name the outage",
              () -> tidemark.get("/v1/status").json().has("problem"));
      ready.awaitRounds(2);
      postgres.restart();
      bank.transfer();

      assertEqualWithoutReload();
    }
    assertThat(tidemark.get("/v1/status").json().has("problem")).isFalse();
  }

  private static Repeater readiness() {
    return new Repeater(
        Duration.ofMillis(20),
        () -> {
          tidemark.get("/readyz").orThrow();
          bank.audit(tidemark);
        });
  }

  /** Writes on both sides of the fault, so that going on as if nothing had happened would show. */
  private static void whileLockedOut(Runnable fault) {
    source.execute("ALTER ROLE capture NOLOGIN");
    try {
      killConnections();
      await().atMost(1, MINUTES).until(() -> slotHas("NOT active"));
      bank.transfer();
      fault.run();
      bank.transfer();
    } finally {
      source.execute("ALTER ROLE capture LOGIN");
    }
  }

  private static void killConnections() {
    source.execute(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = 'capture'");
  }

  private static void configure(String change) {
    source.execute("ALTER SYSTEM " + change);
    source.execute("SELECT pg_reload_conf()");
  }

  private static boolean slotHas(String condition) {
    return !source
        .column("SELECT slot_name FROM pg_replication_slots WHERE " + condition)
        .isEmpty();
  }

  private void assertEqualWithoutReload() {
    copy.awaitEqual(Bank.TABLES);
    assertThat(topic.generations()).isEqualTo(generations);
  }

  private void assertEqualAfterReload() {
    try (Repeater audits = bank.audits(tidemark)) {
      copy.awaitEqual(Bank.TABLES);
      audits.awaitRounds(1);
    }
    assertThat(topic.generations()).hasSizeGreaterThan(generations.size());
    bank.transfer();
    copy.awaitEqual(Bank.TABLES);
    tidemark.get("/readyz").orThrow();
  }
}
