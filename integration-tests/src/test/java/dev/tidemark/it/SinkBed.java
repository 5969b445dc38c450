package dev.tidemark.it;

import static org.awaitility.Awaitility.await;

import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A running pipeline, and the workloads that every sink must follow. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SinkBed {
  static final String BANK = String.join(",", Bank.TABLES);
  static final int ACCOUNTS = 300;

  /** Each makes or changes the table {@code parts}. */
  static final List<String> HISTORY =
      List.of(
          "CREATE TABLE parts (id int PRIMARY KEY, a text, b int) PARTITION BY RANGE (id); CREATE TABLE parts_low PARTITION OF parts FOR VALUES FROM (MINVALUE) TO (10); CREATE TABLE parts_high PARTITION OF parts DEFAULT; INSERT INTO parts SELECT n, 'n' || n, n FROM generate_series(1, 20) n",
          "UPDATE parts SET b = -b WHERE id % 2 = 0; UPDATE parts SET id = id + 100 WHERE id % 5 = 0; DELETE FROM parts WHERE id = 3",
          "ALTER TABLE parts ADD c text DEFAULT 'it''s'; INSERT INTO parts VALUES (0, NULL, NULL, '')",
          "ALTER TABLE parts RENAME a TO x; ALTER TABLE parts RENAME c TO a; ALTER TABLE parts RENAME x TO c; UPDATE parts SET c = 'new' WHERE id = 1",
          "ALTER TABLE parts DROP b; ALTER TABLE parts ADD b bigint",
          "TRUNCATE parts_low; INSERT INTO parts VALUES (2, 'again', 'again', 2)",
          "ALTER TABLE parts ALTER a DROP DEFAULT, ALTER a TYPE int USING length(a)",
          "TRUNCATE parts; INSERT INTO parts VALUES (7, 'only', 7, 7)",
          "DROP TABLE parts; CREATE TABLE parts (n int, a text); INSERT INTO parts SELECT n / 3, NULL FROM generate_series(1, 9) n",
          "DELETE FROM parts WHERE ctid IN (SELECT ctid FROM parts WHERE n = 1 LIMIT 2); UPDATE parts SET a = 'b' WHERE n = 2; INSERT INTO parts VALUES (0, NULL)");

  static final String KINDS =
      """
      CREATE TABLE "odd ""kinds'?" (k char(4), n numeric, "_op" bool, "a?""b" text, f float4, g float8, d numeric(30, 3), u uuid, b bytea,
        day date, t time, ts timestamp, tz timestamptz, j jsonb, list int[], PRIMARY KEY (k, n));
      INSERT INTO "odd ""kinds'?" VALUES
        ('a', 1.50, true, E'"x",\\n\\\\.\\r\\n é', 1.1, 1e-300, -0.125, gen_random_uuid(), '\\x00ff22', '2024-02-29', '23:59:59.999999', '0001-01-01', now(), '{"a": [1, "\\""]}', '{1,NULL}'),
        ('b', 2, false, '', 'NaN', '-Infinity', 0, NULL, '', 'infinity', '24:00', '0044-03-15 12:00 BC', '-infinity', 'null', '{}'),
        ('c', 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, '0044-03-15 BC', NULL, NULL, NULL, NULL, NULL),
        ('gone', 4.0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
        ('go', 4.0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
      """;
  static final String KINDS_NAME = "odd \"kinds'?";
  static final String KINDS_SQL = "\"odd \"\"kinds'?\"";

  @AutoClose Postgres postgres;
  @AutoClose Tidemark tidemark;
  Path directory;
  Database source;
  Bank bank;
  Copy copy;
  String kafka;
  Sinks sinks;

  @BeforeAll
  void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path temporary) {
    directory = temporary;
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    bank = new Bank(source, Database.ADMIN, ACCOUNTS);
    tidemark =
        Tidemark.start(
            directory.resolve("up"),
            "up",
            "--source=" + source.url(),
            "--shards=2",
            "--set=table.moving*.shard.key=owner",
            "--set=table.codes*.shard.everywhere=true");
    copy = new Copy(tidemark.awaitReady(), source);
    kafka = TableTopic.of(tidemark, "checking").kafka();
    sinks = new Sinks(kafka, "tidemark");
  }

  /** Returns once Kafka has it. */
  void write(String sql, String... tables) {
    source.execute(sql);
    copy.awaitEqual(tables);
  }

  void transferSome() {
    for (int i = 0; i < 5; i++) {
      bank.transfer();
    }
    copy.awaitEqual("checking");
  }

  /**
   * Has Kafka forget all but the newest record of each key, and the cuts that would tell of the
   * loss.
   */
  void compact(String table, Duration tombstonesStay, int recordsLeft) throws Exception {
    TableTopic topic = TableTopic.of(tidemark, table);
    TableTopic cuts = new TableTopic(kafka, "tidemark.cuts");
    try (Compaction compaction = new Compaction(List.of(topic, cuts), tombstonesStay)) {
      await()
          .atMost(Duration.ofMinutes(2))
          .pollInterval(Duration.ofMillis(300))
          .until(() -> {
            compaction.closeSegments();
            return topic.records().size() == recordsLeft && endsBlind(cuts);
          });
      compaction.end();
    }
  }

  /**
   * Whether cuts are missing after the last full one, and the next full one is some seconds away.
   */
  private static boolean endsBlind(TableTopic cuts) {
    List<Control> newestFirst =
        cuts.records().stream()
            .filter(record -> record.partition() == 0)
            .map(record -> Control.FORMAT.decode(record.value()))
            .toList()
            .reversed();
    for (int i = 0; i < newestFirst.size(); i++) {
      if (newestFirst.get(i).body() instanceof Cut cut && cut.full()) {
        return newestFirst.getFirst().sequence() - newestFirst.get(i).sequence() > i
            && System.currentTimeMillis() - cut.madeMillis() < 6000;
      }
    }
    return false;
  }
}
