package dev.tidemark.it;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Nothing is lost or doubled when the whole process is killed, or a load meets other writers. */
@Tag("long")
class CrashIT {
  private static final int ROWS_PER_SECOND = 5000;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path directory;

  @AutoClose static Postgres postgres;
  @AutoClose static Tidemark tidemark;
  static Database source;
  static Bank bank;
  static Copy copy;

  @BeforeAll
  static void start() {
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    bank = new Bank(source, Database.ADMIN, 40);
    tidemark =
        Tidemark.start(
            directory.resolve("up"),
            "up",
            "--source=" + source.url(),
            "--set=load.rows.per.second=" + ROWS_PER_SECOND,
            "--set=tables.exclude=staged_*.*");
    copy = new Copy(tidemark.awaitReady(), source);
  }

  @Test
  void largeCopyStandsOnceAndWholeAfterKillBetweenItsParts() throws Exception {
    int rows = 400_000;
    source.execute("CREATE TABLE imports (id int PRIMARY KEY)");
    copy.awaitEqual("imports");
    TableTopic topic = TableTopic.of(tidemark, "imports");
    long killedMillis;
    try (Connection connection = source.connect();
        Admin admin = Admin.create(Map.of("bootstrap.servers", topic.kafka()))) {
      String lines = IntStream.rangeClosed(1, rows).mapToObj(id -> id + "\n").collect(joining());
      assertThat(hasCommitted(admin, topic)).isFalse();
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY imports FROM STDIN", new StringReader(lines));
      tidemark.process().await("a first part", () -> hasCommitted(admin, topic));
      tidemark.kill();
      killedMillis = System.currentTimeMillis();
    }

    tidemark.start();

    String ends = "{\"queries\": [\"imports/1\", \"imports/" + rows + "\"]}";
    tidemark.awaitAlive();
    tidemark
        .process()
        .await(
            "the transaction to show",
            () -> {
              int found = tidemark.post("/v1/read", ends).orThrow().json().findValues("id").size();
              assertThat(found).as("rows of its first and last").isIn(0, 2);
              return found == 2;
            });
    copy.awaitEqual("imports");
    List<ConsumerRecord<byte[], byte[]>> records = topic.records();
    assertThat(records.size()).isEqualTo(rows);
    assertThat(records.stream().filter(record -> record.timestamp() < killedMillis).count())
        .as("records from before the kill")
        .isBetween(1L, rows - 1L);
    TableTopic.assertEachChangeStandsOnceInOrder(tidemark, records);
    tidemark.awaitReady();
  }

  @Test
  void loadUnderWritesResumesAfterKillAndIsNotReadyBeforeItsEnd() {
    int rows = 8 * ROWS_PER_SECOND;
    createFilled("stock", rows);
    Random random = new Random(1);
    try (Repeater writes =
        new Repeater(Duration.ofMillis(10), () -> changeTenth("stock", rows, random))) {
      tidemark
          .process()
          .await("part of the load", () -> copy.status("stock").at("/load/percent").asInt() >= 20);
      tidemark.kill();
      writes.awaitRounds(10);
      tidemark.start();

      tidemark.awaitReady();
      assertThat(copy.state("stock")).isEqualTo("live");
    }

    copy.awaitEqual("stock");
    TableTopic topic = TableTopic.of(tidemark, "stock");
    List<ConsumerRecord<byte[], byte[]>> records = topic.records();
    AvroReader avro = new AvroReader(tidemark);
    assertThat(
            records.stream()
                .filter(record -> (int) avro.read(record.key()).get("id") % 10 != 0)
                .count())
        .as("records of the rows that only the load wrote")
        .isEqualTo(rows - rows / 10);
    assertThat(topic.generations()).hasSize(1);
    TableTopic.assertEachChangeStandsOnceInOrder(tidemark, records);
  }

  @Test
  void loadKeepsToItsRate() {
    createFilled("paced", 4 * ROWS_PER_SECOND);

    copy.awaitEqual("paced");

    LongSummaryStatistics times =
        TableTopic.of(tidemark, "paced").records().stream()
            .mapToLong(ConsumerRecord::timestamp)
            .summaryStatistics();
    // The chunks that are under way together make a burst of up to a second's rows.
    assertThat(times.getMax() - times.getMin()).isGreaterThan(2500);
  }

  @Test
  void lostStoresAreRestoredAndCaughtUpBeforeReady() throws IOException {
    bank.transfer();
    copy.awaitEqual(Bank.TABLES);
    TableTopic topic = TableTopic.of(tidemark, "checking");
    Set<Integer> generations = topic.generations();
    tidemark.kill();
    Files.move(tidemark.dataDirectory().resolve("stores"), directory.resolve("lost-stores"));
    IntStream.range(0, 100).forEach(_ -> bank.transfer());

    tidemark.start();
    tidemark.awaitReady();

    Rows.of(tidemark.get("/v1/tables/checking").orThrow().json())
        .assertSameAs(Rows.of(source, "SELECT * FROM checking"), "checking");
    copy.awaitEqual(Bank.TABLES);
    assertThat(topic.generations()).isEqualTo(generations);
  }

  @ParameterizedTest
  @ValueSource(strings = {"full", "default"})
  void writeLeftOpenWhileItsTableIsAddedIsNotLost(String identity) throws SQLException {
    String schema = "open_" + identity;
    source.execute(
        """
        CREATE SCHEMA staged_%1$s; SET search_path = staged_%1$s;
        CREATE TABLE keyed (id int PRIMARY KEY); ALTER TABLE keyed REPLICA IDENTITY %2$s;
        CREATE TABLE keyless (id int); ALTER TABLE keyless REPLICA IDENTITY %2$s;
        INSERT INTO keyed VALUES (1), (2); INSERT INTO keyless VALUES (1), (2)
        """
            .formatted(schema, identity));
    String write =
        """
        UPDATE %1$s.keyed SET id = id + 10 WHERE id = %2$d;
        UPDATE %1$s.keyless SET id = id + 10 WHERE id = %2$d
        """;
    try (Connection connection = source.connect();
        Statement open = connection.createStatement()) {
      connection.setAutoCommit(false);
      open.execute(write.formatted("staged_" + schema, 1));

      // Unlike a table's, a schema's new name needs no lock that the writer holds.
      source.execute("ALTER SCHEMA staged_" + schema + " RENAME TO " + schema);
      copy.awaitState(schema + ".keyed", "loading");
      await().atMost(1, MINUTES).until(() -> wasTried(schema, "keyless"));
      source.execute("SET lock_timeout = '10s'; INSERT INTO " + schema + ".keyed VALUES (3)");
      bank.transfer();
      copy.awaitEqual(Bank.TABLES);
      open.execute(write.formatted(schema, 2));
      connection.commit();
    }

    copy.awaitEqual(schema + ".keyed", schema + ".keyless");
  }

  /** The connector has published the table, or the server has logged that it waited in vain. */
  private static boolean wasTried(String schema, String table) {
    return source
            .column("SELECT schemaname || '.' || tablename FROM pg_publication_tables")
            .contains(schema + "." + table)
        || postgres.output().contains("\"" + schema + "\".\"" + table + "\"");
  }

  private static void createFilled(String table, int rows) {
    source.execute(
        """
        CREATE TABLE %1$s (id int PRIMARY KEY, count int, note text);
        INSERT INTO %1$s SELECT n, 0, repeat('x', 100) FROM generate_series(1, %2$d) n
        """
            .formatted(table, rows));
  }

  /** Updates, deletes, inserts and changes keys, all among the IDs that end in zero. */
  private static void changeTenth(String table, int rows, Random random) {
    int[] ids = random.ints(4, 1, rows / 10).map(id -> id * 10).toArray();
    source.execute(
        """
        UPDATE %1$s SET count = count + 1 WHERE id = %2$d;
        DELETE FROM %1$s WHERE id IN (%3$d, -%4$d);
        UPDATE %1$s SET id = -id WHERE id = %4$d;
        INSERT INTO %1$s VALUES (%5$d, 0, 'again') ON CONFLICT DO NOTHING
        """
            .formatted(table, ids[0], ids[1], ids[2], ids[3]));
  }

  private static boolean hasCommitted(Admin admin, TableTopic topic) throws Exception {
    TopicPartition partition = new TopicPartition(topic.name(), 0);
    var committed = new ListOffsetsOptions(IsolationLevel.READ_COMMITTED);
    return admin
            .listOffsets(Map.of(partition, OffsetSpec.latest()), committed)
            .partitionResult(partition)
            .get()
            .offset()
        > 0;
  }
}
