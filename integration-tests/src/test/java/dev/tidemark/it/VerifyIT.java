package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The commands that compare the copy with the source, and those that load a table again. */
class VerifyIT {
  private static final int ACCOUNTS = 5000;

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
    bank = new Bank(source, Database.ADMIN, ACCOUNTS);
    source.execute(
        """
        CREATE TABLE prices (id int PRIMARY KEY, price int);
        CREATE TABLE visits (page int);
        INSERT INTO prices SELECT n, n FROM generate_series(1, 100) n;
        INSERT INTO visits SELECT n / 2 FROM generate_series(1, 100) n
        """);
    // At this rate, many transactions commit during each pass over a table.
    tidemark =
        Tidemark.start(
            directory.resolve("up"),
            "up",
            "--source=" + source.url(),
            "--set=load.rows.per.second=" + 2 * ACCOUNTS);
    copy = new Copy(tidemark.awaitReady(), source);
  }

  @Test
  void liveWritesRaiseNoAlarm() {
    try (Repeater transfers = bank.transfers()) {
      for (int round = 0; round < 3; round++) {
        transfers.awaitRounds(5);
        assertAllEqual();
      }
    }
  }

  @Test
  void hiddenDriftIsNamedAndRepaired() {
    Drift.cause(source, "prices", "UPDATE prices SET price = price + 1 WHERE id = 7");
    Drift.cause(source, "visits", "INSERT INTO visits VALUES (3)");

    Tidemark.Exit found = command("verify");
    assertThat(found.status()).isEqualTo(1);
    assertThat(found.stdout())
        .containsPattern("public.prices +differs")
        .containsPattern("public.visits +differs")
        .doesNotContain(Bank.TABLES);

    assertThat(command("verify", "--repair", "prices", "visits").stdout())
        .containsPattern("public.prices +repaired")
        .containsPattern("public.visits +repaired");
    copy.awaitEqual("prices", "visits");
    assertThat(command("verify", "prices", "visits").status()).isZero();
  }

  @Test
  void backgroundVerificationRepairsAndReports() {
    Drift.cause(source, "prices", "DELETE FROM prices WHERE id = 8");

    try (Tidemark watchful =
        Tidemark.start(
            directory.resolve("serve"),
            "serve",
            "--kafka=" + TableTopic.of(tidemark, "prices").kafka(),
            "--tables=prices",
            "--set=kafka.auto.offset.reset=latest",
            "--set=verify.interval.ms=3000")) {
      Copy watched = new Copy(watchful.awaitReady(), source);
      watchful
          .process()
          .await(
              "a repair in the status",
              () ->
                  watched.status("prices").at("/verification/result").asText().equals("repaired"));
      watchful
          .process()
          .await(
              "a repair in the metrics",
              () ->
                  watchful
                      .get("/metrics")
                      .body()
                      .contains("tidemark_verifications_total{result=\"repaired\"} 1.0"));
      watched.awaitEqual("prices");
    }
    copy.awaitEqual("prices");
  }

  @Test
  void liveTablesKeepAnsweringWholeTransactionsThroughReload() {
    TableTopic topic = TableTopic.of(tidemark, "checking");
    int generations = topic.generations().size();
    try (Repeater transfers = bank.transfers();
        Repeater audits = new Repeater(Duration.ofMillis(20), () -> bank.audit(tidemark))) {
      transfers.awaitRounds(5);
      for (String table : Bank.TABLES) {
        assertThat(order("reload", table)).isEqualTo("live");
      }
      // A verification waits for the load to end.
      assertAllEqual();
      audits.awaitRounds(2);
    }

    copy.awaitEqual(Bank.TABLES);
    assertThat(topic.generations()).hasSizeGreaterThan(generations);
  }

  @Test
  void suspendedTableIsRefusedAndSkipsItsBulkLoad() {
    source.execute("CREATE TABLE bulk (id int PRIMARY KEY); INSERT INTO bulk VALUES (0)");
    copy.awaitEqual("bulk");
    TableTopic topic = TableTopic.of(tidemark, "bulk");

    assertThat(command("suspend", "bulk").status()).isZero();
    source.execute("DELETE FROM bulk; INSERT INTO bulk SELECT generate_series(1, 5000)");
    bank.transfer();

    copy.awaitEqual("checking");
    Answer refusal = copy.read("/v1/tables/bulk/0");
    assertThat(refusal.status()).isEqualTo(503);
    assertThat(refusal.json().path("code").asText()).isEqualTo("table_suspended");
    assertThat(topic.records()).hasSize(1);
    tidemark.get("/readyz").orThrow();

    assertThat(command("resume", "bulk").status()).isZero();
    copy.awaitEqual("bulk");
  }

  private static void assertAllEqual() {
    JsonNode findings =
        tidemark.post("/v1/verify?table=checking&table=savings&table=fees", "").orThrow().json();
    assertThat(findings.findValuesAsText("result"))
        .as(findings.toString())
        .containsExactly("equal", "equal", "equal");
  }

  private static String order(String action, String table) {
    return tidemark.post("/v1/" + action + "/" + table, "").orThrow().json().path("state").asText();
  }

  private static Tidemark.Exit command(String... arguments) {
    return Tidemark.run(
        Stream.concat(Stream.of(arguments), Stream.of("--url", tidemark.url()))
            .toArray(String[]::new));
  }
}
