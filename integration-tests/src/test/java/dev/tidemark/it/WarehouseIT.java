package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.sinks.warehouse.Warehouse;
import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.JavaProcess;
import dev.tidemark.testbed.MySql;
import dev.tidemark.testbed.MySqlDatabase;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WarehouseIT extends SinkBed {
  private int targets;

  /** A warehouse, read as its users would. */
  private record Target(String url) {
    List<String> column(String sql) throws SQLException {
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement()) {
        statement.execute("SET TimeZone = 'UTC'");
        List<String> values = new ArrayList<>();
        if (statement.execute(sql)) {
          for (ResultSet row = statement.getResultSet(); row.next(); ) {
            values.add(row.getString(1));
          }
        }
        return values;
      }
    }

    Rows rows(String table) throws SQLException {
      return Rows.of(
          column("SELECT CAST(to_json(whole) AS VARCHAR) FROM " + table + " whole").stream()
              .<JsonNode>map(json -> ((ObjectNode) Answer.parse(json)).without("tidemark_row"))
              .toList());
    }

    String state(String table) throws SQLException {
      return column(
              "SELECT state || ' ' || coalesce(problem, '') FROM tidemark_meta.tables WHERE source_table = 'public."
                  + table
                  + "'")
          .getFirst();
    }
  }

  private Target target(String kind) {
    String name = "house" + ++targets;
    return new Target(
        kind.equals("duckdb")
            ? "jdbc:duckdb:" + directory.resolve(name + ".duckdb")
            : postgres.createDatabase(name).jdbcUrl());
  }

  private void assertEqual(Target target, String... tables) throws SQLException {
    for (String table : tables) {
      target
          .rows("public." + table)
          .assertSameAs(Rows.of(source, "TABLE " + table), table + " in " + target.url());
    }
  }

  private void merge(Target target, String tables) throws Exception {
    assertThat(sinks.warehouse(target.url(), null, tables).behind()).isEmpty();
    assertEqual(target, tables.split(",", -1));
  }

  @Test
  void schemaChangesAndGenerationsAreFollowedStepByStepAndAllAtOnce() throws Exception {
    List<Target> stepwise = List.of(target("postgres"), target("duckdb"));
    Target seldom = target("postgres");
    for (int step = 0; step < HISTORY.size(); step++) {
      write(HISTORY.get(step), "parts");
      for (Target target : stepwise) {
        merge(target, "parts");
      }
      if (step % 4 == 0) {
        merge(seldom, "parts");
        tidemark.post("/v1/reload/parts", "").orThrow();
        tidemark.post("/v1/verify?table=parts", "").orThrow();
      }
    }
    merge(target("duckdb"), "parts");
  }

  @Test
  void valuesAndNamesArriveAsTheyAre() throws Exception {
    Target same = target("postgres");
    Target duck = target("duckdb");
    for (String step : List.of(KINDS, "DELETE FROM " + KINDS_SQL + " WHERE n = 4")) {
      write(step, KINDS_NAME);
      for (Target target : List.of(same, duck)) {
        assertThat(sinks.warehouse(target.url(), null, "odd*").behind()).isEmpty();
      }
    }

    assertEqual(same, KINDS_SQL);
    assertThat(
            duck.column(
                "SELECT concat_ws('|', k, n, \"a?\"\"b\", f, d, hex(b), day, ts) FROM public."
                    + KINDS_SQL
                    + " ORDER BY k"))
        .containsExactly(
            "a|1.5|\"x\",\n\\.\r\n é|1.1|-0.125|00FF22|2024-02-29|0001-01-01 00:00:00",
            "b|2||nan|0.000||infinity|0044-03-15 (BC) 12:00:00",
            "c|3|0044-03-15 (BC)");
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "duckdb"})
  @Tag("long")
  void killAtAnyStepTearsNothingAndDoublesNothing(String kind) throws Exception {
    Target target = target(kind);
    int kills =
        sinks.killAtEachStep(
            directory,
            "warehouse",
            target.url(),
            BANK,
            this::transferSome,
            () ->
                assertThat(
                        target.column(
                            "SELECT count(*) || ' ' || coalesce(sum(amount), 0) FROM (SELECT amount FROM public.checking UNION ALL SELECT amount FROM public.savings UNION ALL SELECT amount FROM public.fees) t"))
                    .containsAnyOf("0 0", 3 * ACCOUNTS + " 0"));

    assertThat(kills).isEqualTo(4);
    assertEqual(target, Bank.TABLES);
    merge(target, BANK);
    assertThat(
            target.column(
                "SELECT table_name FROM information_schema.tables WHERE table_name LIKE 'stage%'"))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"postgres", "duckdb"})
  void badTableStaysBehindWhileTheRestCommitAndRepairMendsIt(String kind) throws Exception {
    Target target = target(kind);
    merge(target, BANK);
    target.column("ALTER TABLE public.savings DROP COLUMN amount");
    transferSome();

    assertThat(sinks.warehouse(target.url(), null, BANK).behind())
        .singleElement()
        .asString()
        .contains("public.savings", "--repair");
    assertEqual(target, "checking", "fees");
    assertThat(target.state("savings")).startsWith("stale");

    target.column(
        "DELETE FROM public.checking WHERE id = 1; INSERT INTO public.checking SELECT * FROM public.checking WHERE id = 2; INSERT INTO public.checking VALUES (NULL, 0); DROP TABLE public.fees");
    Warehouse cutShort =
        new Warehouse(
            new Warehouse.Options(target.url(), "tidemark", null, Set.of(), Duration.ZERO),
            sinks.after(
                "created",
                () -> {
                  throw new IllegalStateException("created");
                }));
    cutShort.repair();
    assertThatThrownBy(() -> sinks.pump(cutShort, "fees").once()).hasRootCauseMessage("created");
    merge(target, "fees");
    Tidemark.Exit repair =
        Tidemark.run(
            "warehouse",
            "--kafka=" + kafka,
            "--into=" + target.url(),
            "--tables=" + BANK,
            "--once",
            "--repair");
    assertThat(repair.status()).as(repair.stderr()).isZero();
    assertThat(repair.stderr()).contains("public.checking lacked or had too many of 3 rows");
    assertEqual(target, Bank.TABLES);
    assertThat(target.state("savings")).startsWith("current");
  }

  @Test
  void valueThatDoesNotFitIsNamedWithoutBeingQuotedAndCanBeKeptAsText() throws Exception {
    Target target = target("duckdb");
    write(
        "CREATE TABLE gauges (id int PRIMARY KEY, level numeric(5, 1)); INSERT INTO gauges VALUES (1, 'NaN')",
        "gauges");

    assertThat(sinks.warehouse(target.url(), null, "gauges").behind())
        .singleElement()
        .asString()
        .contains("--as-text")
        .doesNotContain("NaN");
    assertThat(sinks.warehouse(target.url(), null, "gauges", "gauges.level").behind()).isEmpty();
    assertThat(target.column("SELECT level FROM public.gauges")).containsExactly("NaN");
  }

  @Test
  void placedRowsAndManyRunsNetToOneRowAKey() throws Exception {
    Target target = target("postgres");
    for (String step :
        List.of(
            "CREATE TABLE moving (id int PRIMARY KEY, owner int, pad text); CREATE TABLE codes (id int PRIMARY KEY); INSERT INTO moving SELECT n, n FROM generate_series(1, 40) n; INSERT INTO codes VALUES (1), (2)",
            "UPDATE moving SET owner = owner + 1; DELETE FROM codes WHERE id = 1",
            // Eighty megabytes, which do not fit in one run.
            "UPDATE moving SET pad = repeat('x', 2000000); UPDATE moving SET pad = 'y', owner = -id; DELETE FROM moving WHERE id % 3 = 0")) {
      write(step, "moving", "codes");
      merge(target, "moving,codes");
    }
  }

  @Test
  @Tag("long")
  void deletesThatExpiredUnreadLeadToAFullMerge() throws Exception {
    Target target = target("postgres");
    write(
        "CREATE TABLE aging (id int PRIMARY KEY, v int); INSERT INTO aging SELECT generate_series(1, 20)",
        "aging");
    merge(target, "aging");
    write("UPDATE aging SET v = 1; DELETE FROM aging WHERE id > 8", "aging");
    compact("aging", Duration.ZERO, 8);

    merge(target, "aging");
    assertThat(sinks.notes).anyMatch(note -> note.contains("compacted changes of public.aging"));
    merge(target("duckdb"), "aging");
  }

  @Test
  @Tag("long")
  void threeDatabasesWithTheSameTableShareAWarehouse() throws Exception {
    Target target = target("postgres");
    Database east = postgres.createDatabase("east");
    Database west = postgres.createDatabase("west");
    List.of(east, west)
        .forEach(database ->
            database.execute(
                "CREATE TABLE checking (id text PRIMARY KEY); INSERT INTO checking VALUES (current_database())"));
    try (Tidemark first =
            Tidemark.start(
                directory.resolve("east"),
                "up",
                "--source=" + east.url(),
                "--kafka=" + kafka,
                "--name=east",
                "--shards=1");
        Tidemark second =
            Tidemark.start(
                directory.resolve("west"),
                "up",
                "--source=" + west.url(),
                "--kafka=" + kafka,
                "--name=west",
                "--shards=1")) {
      first.awaitReady();
      second.awaitReady();
      merge(target, "checking");
      assertThat(new Sinks(kafka, "east").warehouse(target.url(), null, "*").behind())
          .singleElement()
          .asString()
          .contains("another --schema");

      try (JavaProcess eastward =
              Tidemark.spawn(
                  directory.resolve("east.log"),
                  "warehouse",
                  "--kafka=" + kafka,
                  "--name=east",
                  "--schema=east",
                  "--into=" + target.url(),
                  "--interval=1s");
          JavaProcess westward =
              Tidemark.spawn(
                  directory.resolve("west.log"),
                  "warehouse",
                  "--kafka=" + kafka,
                  "--name=west",
                  "--schema=west",
                  "--into=" + target.url(),
                  "--interval=1s")) {
        eastward.await(
            "the east",
            () -> target.column("SELECT id FROM east.checking").equals(List.of("east")));
        west.execute("UPDATE checking SET id = 'far west'");
        westward.await(
            "the west",
            () -> target.column("SELECT id FROM west.checking").equals(List.of("far west")));
      }
    }
    assertEqual(target, "checking");
  }

  @Test
  void secondWriterOnOneWatermarkIsNoticedAndDoublesNothing() throws Exception {
    Target target = target("postgres");
    merge(target, BANK);
    transferSome();
    Sinks slow = sinks.after("staged", () -> merge(target, BANK));
    assertThatThrownBy(() -> slow.warehouse(target.url(), null, BANK))
        .hasMessageContaining("Run only one at a time");
    assertEqual(target, Bank.TABLES);
  }

  @Test
  @Tag("long")
  void pipelineMadeAnewReplacesAllRowsAndAnArchiveRefusesIt() throws Exception {
    Target target = target("duckdb");
    Path archive = directory.resolve("archive");
    merge(target, BANK);
    sinks.archive(archive, false, "checking");
    Database other = postgres.createDatabase("anew");
    other.execute(
        "CREATE TABLE checking (id int PRIMARY KEY, note text); INSERT INTO checking VALUES (1, 'anew')");
    try (Tidemark anew =
        Tidemark.start(directory.resolve("anew"), "up", "--source=" + other.url(), "--shards=1")) {
      Sinks following = new Sinks(TableTopic.of(anew.awaitReady(), "checking").kafka(), "tidemark");
      assertThat(following.warehouse(target.url(), null, BANK).behind()).isEmpty();
      assertThatThrownBy(() -> following.archive(archive, false, "checking"))
          .hasMessageContaining("Write to a new place");
    }
    target.rows("public.checking").assertSameAs(Rows.of(other, "TABLE checking"), "checking");
    assertThat(target.state("savings")).isEqualTo("stale The pipeline was made anew.");
  }

  @Test
  @Tag("long")
  void runningWarehouseRetriesAStaleTableFromMySql() throws Exception {
    Target target = target("postgres");
    try (MySql mysql = MySql.start(directory.resolve("mysql"))) {
      MySqlDatabase store = mysql.createDatabase("store");
      store.execute(
          "CREATE TABLE items (id bigint unsigned PRIMARY KEY, made datetime(3), size enum('s', 'l')); CREATE TABLE tags (id int PRIMARY KEY); INSERT INTO items VALUES (18446744073709551615, '2024-02-29 01:02:03.456', 's')");
      Callable<List<String>> items =
          () -> target.column("SELECT concat_ws('|', id, made, size) FROM store.items");
      try (Tidemark up =
              Tidemark.start(
                      directory.resolve("store"),
                      "up",
                      "--source=" + store.url(),
                      "--kafka=" + kafka,
                      "--name=store",
                      "--shards=1")
                  .awaitReady();
          JavaProcess warehouse =
              Tidemark.spawn(
                  directory.resolve("store.log"),
                  "warehouse",
                  "--kafka=" + kafka,
                  "--name=store",
                  "--into=" + target.url(),
                  "--interval=1s")) {
        warehouse.await(
            "the first merge",
            () -> items.call().equals(List.of("18446744073709551615|2024-02-29 01:02:03.456|s")));
        target.column("ALTER TABLE store.items ADD CONSTRAINT small CHECK (size = 's')");
        store.execute("BEGIN; UPDATE items SET size = 'l'; INSERT INTO tags VALUES (1); COMMIT");
        warehouse.await("the refusal", () -> warehouse.output().contains("store.items is stale"));
        assertThat(target.column("SELECT id FROM store.tags")).containsExactly("1");
        target.column("ALTER TABLE store.items DROP CONSTRAINT small");
        warehouse.await(
            "the retry", Duration.ofMinutes(3), () -> items.call().getFirst().endsWith("|l"));
        assertThat(up.interrupt()).isZero();
      }
    }
  }
}
