package dev.tidemark.it;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The topics alone are a right copy: for a consumer that ignores cuts, and after compaction. */
@Tag("long")
class PlainConsumerIT {
  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path directory;

  @AutoClose static Postgres postgres;
  @AutoClose static Tidemark tidemark;
  static Database source;
  static Copy copy;

  @BeforeAll
  static void start() {
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    for (String table :
        List.of("truncated", "reloaded", "repaired", "retyped", "updated", "shrunk", "emptied")) {
      source.execute(
          """
          CREATE TABLE %1$s (id int PRIMARY KEY, label text);
          INSERT INTO %1$s SELECT n, 'first' FROM generate_series(1, 200) n
          """
              .formatted(table));
    }
    source.execute("CREATE TABLE keyless AS SELECT id / 2 AS id, label FROM updated");
    tidemark = Tidemark.start(directory.resolve("up"), "up", "--source", source.url());
    copy = new Copy(tidemark.awaitReady(), source);
  }

  @Test
  void stockTableEndsEqualAfterTruncateUnderWrites() {
    assertStockTableFollows(
        "truncated",
        () -> {
          source.execute("TRUNCATE truncated; INSERT INTO truncated VALUES (1, 'same commit')");
          // These take keys that the sweep is about to delete.
          for (int id = 2; id <= 100; id++) {
            source.execute("INSERT INTO truncated VALUES (" + id + ", 'second')");
          }
        });
  }

  @Test
  void stockTableEndsEqualAfterReload() {
    assertStockTableFollows(
        "reloaded",
        () -> {
          Drift.cause(source, "reloaded", "DELETE FROM reloaded WHERE id > 150");
          tidemark.post("/v1/reload/reloaded", "").orThrow();
          source.execute("UPDATE reloaded SET label = 'second' WHERE id < 50");
        });
  }

  @Test
  void stockTableEndsEqualAfterRepair() {
    assertStockTableFollows(
        "repaired",
        () -> {
          Drift.cause(source, "repaired", "UPDATE repaired SET id = -id WHERE id > 150");
          assertThat(
                  tidemark
                      .post("/v1/verify?repair=true&table=repaired", "")
                      .json()
                      .findValuesAsText("result"))
              .containsExactly("repaired");
        });
  }

  @Test
  void stockTableEndsEqualAfterTheKeyChangesType() {
    assertStockTableFollows(
        "retyped", () -> source.execute("ALTER TABLE retyped ALTER id TYPE text USING 'k' || id"));
  }

  @Test
  void freshMaterializerIsRightAfterCompaction() throws Exception {
    String[] tables = {"updated", "shrunk", "emptied", "keyless"};
    source.execute("UPDATE updated SET label = 'second'; UPDATE keyless SET id = 0 WHERE id < 20");
    source.execute("ALTER TABLE updated ADD size int DEFAULT 7");
    source.execute("UPDATE updated SET size = id WHERE id < 100");
    source.execute("DELETE FROM shrunk WHERE id > 100; DELETE FROM emptied");
    copy.awaitEqual(tables);
    TableTopic updated = TableTopic.of(tidemark, "updated");
    TableTopic shrunk = TableTopic.of(tidemark, "shrunk");
    TableTopic emptied = TableTopic.of(tidemark, "emptied");
    TableTopic cuts = new TableTopic(updated.kafka(), "tidemark.cuts");
    long firstCuts =
        cuts.records().stream()
            .map(PlainConsumerIT::control)
            .mapToLong(Control::cut)
            .max()
            .orElseThrow();

    try (Compaction compaction =
        new Compaction(
            List.of(updated, shrunk, emptied, cuts, TableTopic.of(tidemark, "keyless")))) {
      tidemark
          .process()
          .await(
              "old rows, tombstones and cuts to go",
              () -> {
                compaction.closeSegments();
                return emptied.records().isEmpty()
                    && shrunk.records().size() == 100
                    && updated.records().size() == 200
                    && cuts.records().stream()
                        .map(PlainConsumerIT::control)
                        .noneMatch(old -> old.body() instanceof Cut && old.cut() <= firstCuts);
              });
      compaction.end();
    }

    try (Tidemark fresh =
        Tidemark.start(
            directory.resolve("serve"),
            "serve",
            "--kafka=" + cuts.kafka(),
            "--set=materializer.group=other")) {
      Copy rebuilt = new Copy(fresh.awaitReady(), source);
      rebuilt.awaitEqual(tables);
      source.execute("INSERT INTO emptied VALUES (1, 'again'); DELETE FROM keyless WHERE id = 0");
      rebuilt.awaitEqual(tables);
    }
  }

  private static Control control(ConsumerRecord<byte[], byte[]> record) {
    return Control.FORMAT.decode(record.value());
  }

  private static void assertStockTableFollows(String table, Runnable change) {
    try (StockTable stock = new StockTable(tidemark, table, directory)) {
      awaitEqual(stock, table);
      change.run();
      awaitEqual(stock, table);
    }
    copy.awaitEqual(table);
  }

  private static void awaitEqual(StockTable stock, String table) {
    List<String> rows = source.column("SELECT id || ' ' || label FROM " + table);
    await()
        .atMost(2, MINUTES)
        .ignoreExceptions()
        .untilAsserted(() -> assertThat(stock.rows()).containsExactlyInAnyOrderElementsOf(rows));
  }
}
