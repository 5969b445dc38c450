package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Only what the settings choose leaves the source. Every value that must not starts with SECRET.
 */
@Tag("long")
class SelectionIT {
  private static final String SETTINGS =
      """
      tables = public.*, sales.order*
      tables.exclude = *_private
      before.on.update = true
      mask.key = pepper
      table.listed.columns = id, shown
      table.people.exclude = notes
      table.people.mask.null = phone
      table.people.mask.hmac = email
      table.logins.mask.hmac = email
      table.visits.exclude = id
      table.tickets.filter = state = 'open' AND id > 0
      table.renamed.exclude = hidden
      table.defaulted*.exclude = hidden
      table.defaulted*.mask.null = nulled
      table.defaulted*.mask.hmac = hashed
      table.split.exclude = hidden
      table.mistyped.exclude = pasword
      """;
  private static final String HMAC = "encode(hmac(%1$s, 'pepper', 'sha256'), 'hex') AS %1$s";

  @TempDir static Path directory;
  @AutoClose private static Tidemark tidemark;
  @AutoClose private static Postgres postgres;
  private static Database database;
  private static Path settings;
  private static Copy copy;
  private static Changes changes;

  @BeforeAll
  static void start() throws IOException {
    postgres = Postgres.start(directory.resolve("postgres"));
    database = postgres.createDatabase("selection");
    database.execute(
        """
        CREATE EXTENSION pgcrypto; CREATE SCHEMA sales;
        CREATE TABLE sales.orders AS SELECT 'chosen' AS v;
        CREATE TABLE sales.leads AS SELECT 'SECRET lead' AS v;
        CREATE TABLE keys_private AS SELECT 'SECRET key' AS v;
        CREATE TABLE listed (id int PRIMARY KEY, hidden text, shown text);
        INSERT INTO listed VALUES (1, 'SECRET listed', 'a');
        CREATE TABLE people (id int PRIMARY KEY, name text, email text, phone text NOT NULL, notes text);
        INSERT INTO people VALUES (1, 'Ann', 'SECRET@a', 'SECRET 1', 'SECRET n'), (2, 'Bo', NULL, '', '');
        CREATE TABLE logins (email text PRIMARY KEY, n int); INSERT INTO logins VALUES ('SECRET@a', 1);
        CREATE TABLE visits (id text PRIMARY KEY, page text);
        INSERT INTO visits VALUES ('SECRET 1', 'home'), ('SECRET 2', 'home');
        CREATE TABLE tickets (id int PRIMARY KEY, state text, body text);
        INSERT INTO tickets VALUES (1, 'open', 'a'), (2, 'closed', 'SECRET 2'), (3, NULL, 'SECRET 3');
        CREATE TABLE renamed (id int PRIMARY KEY, hidden text, shown text);
        INSERT INTO renamed VALUES (1, 'SECRET renamed', 'a');
        CREATE TABLE split (id int PRIMARY KEY, hidden text) PARTITION BY LIST (id);
        CREATE TABLE piece PARTITION OF split DEFAULT; INSERT INTO split VALUES (1, 'SECRET piece');
        CREATE TABLE mistyped AS SELECT 'SECRET word' AS password;
        CREATE TABLE narrowed AS SELECT 1 AS id, 'a' AS a, 'b' AS b; ALTER TABLE narrowed ADD PRIMARY KEY (id)
        """);
    settings = Files.writeString(directory.resolve("settings.properties"), SETTINGS);
    tidemark =
        Tidemark.start(
            directory.resolve("tidemark"),
            "up",
            "--source=" + database.url(),
            "--shards=2",
            "--config=" + settings);
    copy = new Copy(tidemark.awaitReady(), database);
    changes = new Changes(tidemark);
  }

  @AfterEach
  void whatIsLeftOutIsNowhereInKafka() {
    copy.awaitEqual("sales.orders");
    String all = changes.everyByte();
    assertThat(all.contains("chosen")).as("the search finds a value that is there").isTrue();
    int leak = all.indexOf("SECRET");
    assertThat(leak < 0 ? "" : all.substring(Math.max(0, leak - 200), leak + 20)).isEmpty();
  }

  @Test
  void patternsChooseTablesThatExistAndTablesToCome() {
    database.execute(
        """
        CREATE TABLE sales.order_lines AS SELECT 1 AS v;
        CREATE TABLE sales.orders_private AS SELECT 'SECRET later' AS v;
        INSERT INTO sales.leads VALUES ('SECRET streamed')
        """);
    copy.awaitEqual("sales.orders", "sales.order_lines");
    for (String table : List.of("sales.leads", "keys_private", "sales.orders_private")) {
      assertThat(copy.read(Copy.path(table)).status()).isEqualTo(404);
      assertThat(
              database.value(
                  "SELECT relreplident FROM pg_class WHERE oid = '" + table + "'::regclass"))
          .isEqualTo("d");
    }
  }

  @Test
  void aColumnListAlsoKeepsOutColumnsAddedLater() {
    database.execute(
        """
        ALTER TABLE listed ADD later text DEFAULT 'SECRET default';
        INSERT INTO listed VALUES (2, 'SECRET streamed', 'b'); UPDATE listed SET shown = 'c'
        """);
    copy.awaitRows("listed", "SELECT id, shown FROM listed");
    assertThat(tidemark.get("/v1/tables/listed?hidden=eq.x").status()).isEqualTo(400);
  }

  @Test
  void masksHoldForLoadedRowsStreamedRowsAndOldRows() {
    String masked = "SELECT id, name, NULL AS phone, " + HMAC.formatted("email") + " FROM people";
    copy.awaitRows("people", masked);
    database.execute(
        """
        INSERT INTO people VALUES (3, 'Cy', 'SECRET@c', 'SECRET 3', 'SECRET n');
        UPDATE people SET name = 'Anna', email = 'SECRET@b' WHERE id = 1; DELETE FROM people WHERE id = 3
        """);
    copy.awaitRows("people", masked);
    assertThat(changes.of("people"))
        .filteredOn(change -> change.op().equals("u"))
        .singleElement()
        .satisfies(update -> assertThat(update.part("before").get("name")).hasToString("Ann"));
  }

  @Test
  void aKeyCanBeHashedOrLeftOut() {
    database.execute(
        """
        INSERT INTO logins VALUES ('SECRET@b', 2); UPDATE logins SET email = 'SECRET@c' WHERE n = 1;
        INSERT INTO visits VALUES ('SECRET 3', 'home'); DELETE FROM visits WHERE id = 'SECRET 1'
        """);
    copy.awaitRows("visits", "SELECT page FROM visits");
    copy.awaitRows("logins", "SELECT n, " + HMAC.formatted("email") + " FROM logins");
    String hash = database.value("SELECT " + HMAC.formatted("email") + " FROM logins WHERE n = 2");
    assertThat(tidemark.get("/v1/tables/logins/" + hash).json().path("n").asInt()).isEqualTo(2);
  }

  @Test
  void aRowThatEntersTheFilterIsInsertedAndOneThatLeavesIsDeleted() {
    for (String change :
        List.of(
            "INSERT INTO tickets VALUES (4, 'closed', 'SECRET 4')",
            "UPDATE tickets SET state = 'open', body = 'b' WHERE id = 4",
            "UPDATE tickets SET body = 'c' WHERE id = 4",
            "UPDATE tickets SET state = NULL, body = 'SECRET again' WHERE id = 4",
            "UPDATE tickets SET id = -1 WHERE id = 1; DELETE FROM tickets WHERE id IN (2, 4)")) {
      database.execute(change);
      copy.awaitRows("tickets", "SELECT * FROM tickets WHERE state = 'open' AND id > 0");
    }
    assertThat(changes.of("tickets"))
        .filteredOn(change -> !change.key().get("id").equals(1))
        .map(Changes.Change::op)
        .containsExactly("c", "u", "d", "tombstone");
  }

  @Test
  void noRenameUncoversAColumn() {
    database.execute(
        """
        ALTER TABLE renamed RENAME hidden TO other; INSERT INTO renamed VALUES (2, 'SECRET 2', 'b')
        """);
    copy.awaitRows("renamed", "SELECT id, shown FROM renamed");
    database.execute(
        "ALTER TABLE renamed RENAME TO moved; INSERT INTO moved VALUES (3, 'SECRET 3', 'c')");
    copy.awaitRows("moved", "SELECT id, shown FROM moved");
  }

  @Test
  void aDetachedPartitionKeepsTheRulesOfItsTable() {
    copy.awaitRows("split", "SELECT id FROM split");
    database.execute("ALTER TABLE split DETACH PARTITION piece");
    copy.awaitRows("piece", "SELECT id FROM piece");
  }

  @Test
  void theDefaultOfANewColumnIsMaskedLikeAnyValue() {
    database.execute(
        "CREATE TABLE defaulted (id int PRIMARY KEY); INSERT INTO defaulted VALUES (1), (2)");
    copy.awaitEqual("defaulted");
    database.execute(
        """
        UPDATE defaulted SET id = 3 WHERE id = 2;
        ALTER TABLE defaulted ADD hidden text DEFAULT 'SECRET 1', ADD nulled text DEFAULT 'SECRET 2',
          ADD hashed text DEFAULT 'SECRET 3'
        """);
    copy.awaitRows(
        "defaulted", "SELECT id, NULL AS nulled, " + HMAC.formatted("hashed") + " FROM defaulted");
  }

  @Test
  void aChangeOfSettingsReloadsOnlyItsTable() throws IOException {
    copy.awaitEqual("narrowed");
    List<String> others = List.of("sales.orders", "people", "logins", "visits", "tickets");
    List<Long> loaded = others.stream().map(changes::loadedRows).toList();

    assertThat(tidemark.interrupt()).isZero();
    Files.writeString(settings, SETTINGS + "table.narrowed.mask.null = b");
    database.execute("INSERT INTO narrowed VALUES (2, 'a', 'SECRET meanwhile')");
    tidemark.start();
    tidemark.awaitReady();

    copy.awaitRows("narrowed", "SELECT id, a, NULL AS b FROM narrowed");
    assertThat(others).map(changes::loadedRows).isEqualTo(loaded);
  }

  @Test
  void aRuleForAColumnThatDoesNotExistFailsItsTable() {
    Answer refusal = copy.read("/v1/tables/mistyped");
    assertThat(refusal.status()).isEqualTo(503);
    assertThat(refusal.body()).contains("table.mistyped.exclude", "pasword");
  }

  @ParameterizedTest
  @CsvSource({
    "table.people.exlude=notes, 2, .exclude",
    "tables.exlude=people, 2, no setting",
    "table.people.mask.hmac=email, 2, mask.key",
    "table.poeple.exclude=notes, 1, names no captured table",
    "table.tickets.filter=id > random(), 1, random"
  })
  void aMistypedRuleIsRefusedAtTheStart(
      String setting, int status, String remedy, @TempDir Path data) {
    Tidemark.Exit exit =
        Tidemark.run(
            "up",
            "--source=" + database.url(),
            "--data=" + data,
            "--port=" + Ports.free(),
            "--set=" + setting);
    assertThat(exit.stderr()).contains(remedy);
    assertThat(exit.status()).isEqualTo(status);
  }
}
