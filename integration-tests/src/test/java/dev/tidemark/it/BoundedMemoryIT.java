package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Inputs that are larger than the default heap of 1 GB could hold at once. The full size takes some
 * minutes: {@code -Drows=20000000 -Dchanges=5000000}.
 */
@Tag("long")
class BoundedMemoryIT {
  private static final int ROWS = Integer.getInteger("rows", 200_000);
  private static final int CHANGES = Integer.getInteger("changes", 150_000);
  private static final Duration PATIENCE = Duration.ofMinutes(15);

  private static Postgres postgres;
  private static Database source;
  private static Tidemark tidemark;
  private static Copy copy;

  @BeforeAll
  static void start(@TempDir Path directory) {
    postgres = Postgres.start(directory.resolve("postgres"), Map.of("max_wal_size", "8GB"));
    source = postgres.createDatabase("large");
    source.execute(
        "CREATE TABLE small (id int PRIMARY KEY); CREATE TABLE documents (id int PRIMARY KEY, body text); CREATE TABLE tally (n int)");
    source.execute(
        "CREATE TABLE large AS SELECT n AS id, md5(n::text) AS label, 0 AS revision FROM generate_series(1, "
            + ROWS
            + ") n; ALTER TABLE large ADD PRIMARY KEY (id)");
    tidemark = Tidemark.start(directory.resolve("up"), "up", "--source", source.url());
    tidemark.process().await("the load", PATIENCE, () -> tidemark.get("/readyz").status() == 200);
    copy = new Copy(tidemark, source);
  }

  @AfterAll
  static void stop() {
    tidemark.close();
    postgres.close();
  }

  @Test
  void largeTransactionOnLargeTableShowsWholeOrNotAtAll() {
    source.execute("UPDATE large SET revision = 1 WHERE id <= " + CHANGES);
    tidemark
        .process()
        .await(
            "the transaction",
            PATIENCE,
            () -> {
              Answer both =
                  tidemark
                      .post("/v1/read", "{\"queries\": [\"large/1\", \"large/" + CHANGES + "\"]}")
                      .orThrow();
              int first = both.json().at("/results/0/revision").asInt(-1);
              assertThat(both.json().at("/results/1/revision").asInt(-2)).isEqualTo(first);
              return first == 1;
            });
    Tidemark.Exit verified = Tidemark.run("verify", "large", "--url", tidemark.url());
    assertThat(verified.status()).as(verified.stdout() + verified.stderr()).isZero();
    assertThat(tidemark.get("/v1/status").body()).contains(ROWS + " rows");
  }

  @Test
  void rowTooLargeToReadFailsOnlyItsTable() {
    source.execute(
        "BEGIN; INSERT INTO documents VALUES (1, repeat('x', 700000000)); INSERT INTO small VALUES (1); COMMIT");
    copy.awaitState("documents", "failed");
    copy.awaitEqual("small");
    assertThat(tidemark.get("/v1/tables/documents").body())
        .contains("max.row.bytes", "tidemark reload");

    assertThat(tidemark.post("/v1/reload/documents", "").orThrow().body()).contains("loading");
    copy.awaitState("documents", "failed");

    source.execute("TRUNCATE documents; INSERT INTO documents VALUES (1, 'short')");
    tidemark.post("/v1/reload/documents", "").orThrow();
    copy.awaitEqual("documents");
  }

  @Test
  void keylessTableIsLoadedAgainWhenMostOfItsRecordsCancelOut() {
    source.execute("INSERT INTO tally SELECT n FROM generate_series(1, 110000) n");
    source.execute("DELETE FROM tally WHERE n > 3");
    copy.awaitEqual("tally");
    Path log = tidemark.dataDirectory().resolve("tidemark.log");
    tidemark
        .process()
        .await(
            "a second load",
            () -> Files.readString(log).contains("public.tally is loaded: 3 rows"));
    copy.awaitEqual("tally");
  }
}
