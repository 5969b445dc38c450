package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What migration and maintenance tools do: several steps at once, long locks, working copies. */
@Tag("long")
class MigrationIT {
  private static Postgres postgres;
  private static Database source;
  private static Tidemark tidemark;
  private static Copy copy;
  private static boolean logCarriesStoredColumns;

  @BeforeAll
  static void start(@TempDir Path directory) {
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    logCarriesStoredColumns = Integer.parseInt(source.value("SHOW server_version_num")) >= 180_000;
    source.execute(
        "CREATE TABLE people (id int PRIMARY KEY, email text); INSERT INTO people VALUES (1, 'secret')");
    tidemark =
        Tidemark.start(
                directory.resolve("up"),
                "up",
                "--source",
                source.url(),
                "--shards",
                "2",
                "--set",
                "table.people.mask.null=email",
                "--set",
                "load.rows.per.second=5000")
            .awaitReady();
    copy = new Copy(tidemark, source);
  }

  @AfterAll
  static void stop() {
    tidemark.close();
    postgres.close();
  }

  @Test
  void rowsThatSharedAKeyWhileItWasDroppedAreAllThere() {
    source.execute(
        "CREATE TABLE shifted (id int PRIMARY KEY); INSERT INTO shifted VALUES (1), (2), (3)");
    copy.awaitEqual("shifted");
    source.execute(
        "BEGIN; ALTER TABLE shifted DROP CONSTRAINT shifted_pkey; UPDATE shifted SET id = id + 1; ALTER TABLE shifted ADD PRIMARY KEY (id); COMMIT");
    copy.awaitEqual("shifted");
  }

  @Test
  void defaultOfAnAttachedPartitionDoesNotSpreadToTheOthers() {
    source.execute(
        """
        CREATE TABLE sales (id int PRIMARY KEY) PARTITION BY RANGE (id);
        CREATE TABLE sales_old PARTITION OF sales FOR VALUES FROM (0) TO (10);
        CREATE TABLE sales_new (id int PRIMARY KEY);
        INSERT INTO sales VALUES (1); INSERT INTO sales_new VALUES (11)
        """);
    copy.awaitEqual("sales", "sales_new");
    source.execute(
        """
        BEGIN; ALTER TABLE sales ADD region text; ALTER TABLE sales_new ADD region text DEFAULT 'eu';
        ALTER TABLE sales ATTACH PARTITION sales_new FOR VALUES FROM (10) TO (20); COMMIT
        """);
    copy.awaitEqual("sales");
  }

  @Test
  void attachingAPartitionDoesNotWaitForItsSiblings() throws SQLException {
    source.execute(
        """
        CREATE TABLE events (id int PRIMARY KEY) PARTITION BY RANGE (id);
        CREATE TABLE events_a PARTITION OF events FOR VALUES FROM (0) TO (10);
        CREATE TABLE events_b (id int PRIMARY KEY); INSERT INTO events_b VALUES (11)
        """);
    copy.awaitEqual("events", "events_b");
    try (Connection holder = source.connect();
        Statement lock = holder.createStatement()) {
      lock.execute("BEGIN; LOCK events_a");
      source.execute(
          "SET statement_timeout = '900ms'; ALTER TABLE events ATTACH PARTITION events_b FOR VALUES FROM (10) TO (20)");
    }
    copy.awaitEqual("events");
  }

  @Test
  void maskOutlivesARenameAndARebuild() {
    source.execute(
        "ALTER TABLE people RENAME TO persons; ALTER TABLE persons RENAME email TO mail");
    copy.awaitRows("persons", "SELECT id, NULL AS mail FROM persons");
    source.execute(
        "BEGIN; DROP TABLE persons; CREATE TABLE persons (id int PRIMARY KEY, mail text); INSERT INTO persons VALUES (2, 'secret'); COMMIT");
    copy.awaitRows("persons", "SELECT id, NULL AS mail FROM persons");
  }

  @Test
  void workingCopiesInAnExtensionsSchemaAreNotCaptured() {
    source.execute(
        """
        CREATE SCHEMA scratch; ALTER EXTENSION plpgsql ADD SCHEMA scratch;
        CREATE TABLE scratch.working_copy (id int PRIMARY KEY); CREATE TABLE made_later (id int PRIMARY KEY)
        """);
    copy.awaitEqual("made_later");
    assertThat(tidemark.get("/v1/catalog").body())
        .contains("made_later")
        .doesNotContain("working_copy");
  }

  @Test
  void lockedTableWithAGeneratedColumnHoldsUpNoOther() throws SQLException {
    source.execute(
        "CREATE TABLE priced (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) "
            + (logCarriesStoredColumns ? "VIRTUAL)" : "STORED)")
            + "; INSERT INTO priced VALUES (1)");
    copy.awaitEqual("priced");
    try (Connection holder = source.connect();
        Statement lock = holder.createStatement()) {
      lock.execute("BEGIN; LOCK priced");
      source.execute(
          "CREATE TABLE meanwhile (id int PRIMARY KEY); INSERT INTO meanwhile VALUES (1)");
      copy.awaitEqual("meanwhile");
      assertThat(copy.state("priced")).isEqualTo("live");
    }
  }

  @Test
  void anotherRolesFunctionIsNeverRunWithTheConnectorsRights() {
    assumeTrue(!logCarriesStoredColumns, "the connector computes no stored column");
    source.execute(
        """
        CREATE ROLE tenant ROLE CURRENT_USER; CREATE SCHEMA AUTHORIZATION tenant; SET ROLE tenant;
        CREATE FUNCTION tenant.who(int) RETURNS text IMMUTABLE LANGUAGE sql AS 'SELECT current_user::text';
        CREATE TABLE tenant.signed (id int PRIMARY KEY, author text GENERATED ALWAYS AS (tenant.who(id)) STORED)
        """);
    copy.awaitState("tenant.signed", "failed");
    assertThat(tidemark.get("/v1/tables/tenant.signed").body())
        .contains("tenant.who(integer)", "Leave the column out");
  }

  @Test
  void concurrentIndexBuildDoesNotWaitForAPinnedSnapshot() {
    source.execute(
        "CREATE TABLE indexed (id int PRIMARY KEY, n int); CREATE TABLE slow_to_load AS SELECT generate_series(1, 1000000) AS n");
    tidemark
        .process()
        .await(
            "a pinned snapshot",
            () -> tidemark.get("/v1/status").body().matches(".*slow_to_load[^}]*\"rows\":[1-9].*"));
    source.execute("ALTER DATABASE shop SET lock_timeout = '15s'");
    source.execute("CREATE INDEX CONCURRENTLY ON indexed (n)");
    assertThat(copy.state("slow_to_load")).isEqualTo("loading");
    source.execute("ALTER DATABASE shop RESET lock_timeout; DROP TABLE slow_to_load");
  }
}
