package dev.tidemark.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.sinks.archive.AsOf;
import dev.tidemark.sinks.files.Sql;
import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.JavaProcess;
import dev.tidemark.testbed.Tidemark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The tests that compact the cuts come last, since every archive begun afterwards has a gap. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ArchiveIT extends SinkBed {
  private record State(String position, Instant time, Rows rows) {}

  private static Rows asOf(Path archive, String when, String table) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new AsOf(archive, when, table).writeTo(out);
    return Rows.of(out.toString(UTF_8).lines().map(Answer::parse).toList());
  }

  private static List<String> query(String sql) throws SQLException {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
      return Sql.rows(duckDb, sql).stream().map(row -> String.join(" ", row)).toList();
    }
  }

  private static String files(Path archive, String table) {
    return "read_parquet('"
        + archive
        + "/tables/public."
        + table
        + "/*/*/*.parquet', union_by_name = true)";
  }

  /** Once a cut has passed it. */
  private State record(String table) {
    Instant time = Instant.now();
    State state = new State(copy.position(), time, Rows.of(source, "TABLE " + table));
    tidemark
        .process()
        .await(
            "a later cut",
            () ->
                Instant.now()
                    .minusMillis(tidemark.get("/v1/status").json().path("lagMs").asLong() + 20)
                    .isAfter(time));
    return state;
  }

  @Test
  void asOfGivesEachRecordedStateBeforeAndAfterSorting() throws Exception {
    Path archive = directory.resolve("history");
    List<State> states = new ArrayList<>();
    for (String step : HISTORY) {
      write(step, "parts");
      states.add(record("parts"));
      if (states.size() % 3 == 0) {
        sinks.archive(archive, states.size() == 6, "parts");
      }
    }

    for (boolean sorted : List.of(false, true)) {
      sinks.archive(archive, sorted, "parts");
      for (State state : states) {
        asOf(archive, state.position(), "parts").assertSameAs(state.rows(), state.position());
        asOf(archive, state.time().toString(), "parts")
            .assertSameAs(state.rows(), state.time().toString());
      }
    }
    assertThatThrownBy(() -> asOf(archive, "0/1", "parts")).hasMessageContaining("only from");
    assertThatThrownBy(() -> asOf(archive, "2999-01-01", "parts"))
        .hasMessageContaining("reaches only");
  }

  @Test
  void asOfFindsEachTransactionWithinACut() throws Exception {
    Path archive = directory.resolve("fine");
    Map<String, List<Rows>> states = new LinkedHashMap<>();
    Runnable resume = postgres.pauseWalSenders();
    for (int i = 0; i < 4; i++) {
      bank.transfer();
      states.put(
          copy.position(),
          Stream.of(Bank.TABLES).map(table -> Rows.of(source, "TABLE " + table)).toList());
    }
    resume.run();
    copy.awaitEqual("checking");
    sinks.archive(archive, false, BANK);

    for (var state : states.entrySet()) {
      for (int i = 0; i < Bank.TABLES.length; i++) {
        asOf(archive, state.getKey(), Bank.TABLES[i])
            .assertSameAs(state.getValue().get(i), Bank.TABLES[i]);
      }
    }
  }

  @Test
  void valuesComeBackExactlyThroughTheCommands() throws Exception {
    String archive = directory.resolve("it's kinds").toString();
    write(KINDS, KINDS_NAME);
    write(
        "UPDATE "
            + KINDS_SQL
            + " SET d = 'NaN' WHERE n = 3; DELETE FROM "
            + KINDS_SQL
            + " WHERE n = 4",
        KINDS_NAME);
    State state = record(KINDS_SQL);
    assertThat(Tidemark.run("archive", "--kafka=" + kafka, "--to=" + archive, "--once").stdout())
        .contains("changes, up to");

    Tidemark.Exit printed =
        Tidemark.run("archive", "as-of", state.position(), KINDS_NAME, "--from=" + archive);
    Rows.of(printed.stdout().lines().map(Answer::parse).toList())
        .assertSameAs(state.rows(), printed.stderr());
    assertThat(
            query(
                "SELECT typeof(COLUMNS('^(d|tz|b|u)$')) FROM ("
                    + new AsOf(Path.of(archive), state.position(), KINDS_NAME).sql()
                    + ") LIMIT 1"))
        .containsExactly("DECIMAL(30,3) UUID BLOB TIMESTAMP WITH TIME ZONE");
  }

  @Test
  @Tag("long")
  void killAtAnyStepLosesNothingAndDoublesNothing() throws Exception {
    Path archive = directory.resolve("killed");
    sinks.archive(archive, false, "fees");
    String doubled =
        "SELECT count(*) - count(DISTINCT (_shard, _sequence)) FROM " + files(archive, "fees");

    int kills =
        sinks.killAtEachStep(
            directory,
            "archive",
            archive.toString(),
            "fees",
            this::transferSome,
            () -> assertThat(query(doubled)).containsExactly("0"));

    assertThat(kills).isGreaterThanOrEqualTo(5);
    assertThat(query("SELECT count(*) FROM " + files(archive, "fees")))
        .containsExactly("" + TableTopic.of(tidemark, "fees").records().size());
    assertThat(
            query(
                "SELECT count(*) FROM (SELECT _key < lag(_key) OVER (PARTITION BY filename ORDER BY file_row_number) AS back, filename FROM "
                    + files(archive, "fees")
                    + ") WHERE back OR filename NOT LIKE '%/sorted-%'"))
        .containsExactly("0");
  }

  @Test
  @Tag("long")
  void closedPeriodsAppearByThemselvesInTheirSplitsAndThePagesQueryReadsThem() throws Exception {
    Path archive = directory.resolve("running");
    write(
        "CREATE TABLE trades (id int PRIMARY KEY, pair text); INSERT INTO trades VALUES (1, 'EUR/USD'), (2, '..'), (3, NULL), (4, repeat('é', 200))",
        "trades");
    try (JavaProcess running =
        Tidemark.spawn(
            directory.resolve("running.log"),
            "archive",
            "--kafka=" + kafka,
            "--to=" + archive,
            "--tables=trades",
            "--period=2s",
            "--split=trades=pair")) {
      source.execute(
          "UPDATE trades SET pair = 'EUR/USD' WHERE id = 2; DELETE FROM trades WHERE id > 2");
      running.await(
          "the changes",
          () -> query("SELECT count(*) FROM " + files(archive, "trades")).equals(List.of("7")));
      assertThat(Tidemark.run("archive", "--kafka=" + kafka, "--to=" + archive, "--once").stderr())
          .contains("Another process");
    }

    assertThat(
            query(
                "SELECT DISTINCT id FROM "
                    + files(archive, "trades")
                    + " WHERE _split = 'EUR/USD' ORDER BY id"))
        .containsExactly("1", "2");
    String example = new Page("docs/archive.md").blocks("sql").getFirst();
    assertThat(
            query(
                example
                    .replace("history/", archive + "/")
                    .replace("symbol", "pair")
                    .replaceFirst("\\d{4}-\\d\\d-\\d\\d", "2999-01-01")))
        .containsExactlyInAnyOrder("1 EUR/USD", "2 EUR/USD");
  }

  @Test
  @Order(Order.DEFAULT + 1)
  @Tag("long")
  void gapIsRecordedAndSaid() throws Exception {
    Path archive = directory.resolve("holed");
    write(
        "CREATE TABLE aging (id int PRIMARY KEY, v int); INSERT INTO aging SELECT generate_series(1, 8)",
        "aging");
    State before = record("aging");
    sinks.archive(archive, false, "aging");
    source.execute("UPDATE aging SET v = 1");
    String within = copy.position();
    write("UPDATE aging SET v = 2", "aging");
    compact("aging", Duration.ZERO, 8);
    sinks.archive(archive, false, "aging");
    write("UPDATE aging SET v = 3 WHERE id = 1", "aging");
    State after = record("aging");
    sinks.archive(archive, false, "aging");

    assertThat(sinks.notes).anyMatch(note -> note.contains("compacted changes of public.aging"));
    assertThatThrownBy(() -> asOf(archive, within, "aging")).hasMessageContaining("gap");
    asOf(archive, before.position(), "aging").assertSameAs(before.rows(), "before");
    asOf(archive, after.position(), "aging").assertSameAs(after.rows(), "after");
  }

  @Test
  @Order(Order.DEFAULT + 2)
  @Tag("long")
  void deleteOfWhichOnlyTheTombstoneIsLeftCounts() throws Exception {
    Path archive = directory.resolve("buried");
    write(
        "CREATE TABLE buried (id int PRIMARY KEY, v int); INSERT INTO buried VALUES (1, 1), (2, 2)",
        "buried");
    sinks.archive(archive, false, "buried");
    write("DELETE FROM buried WHERE id = 1", "buried");
    compact("buried", Duration.ofDays(1), 2);
    sinks.archive(archive, false, "buried");
    write("UPDATE buried SET v = 3", "buried");
    State after = record("buried");
    sinks.archive(archive, false, "buried");

    asOf(archive, after.position(), "buried").assertSameAs(after.rows(), "after");
  }
}
