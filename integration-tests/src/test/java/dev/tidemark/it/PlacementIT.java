package dev.tidemark.it;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.client.Query;
import dev.tidemark.client.Watch;
import dev.tidemark.materializer.embed.EmbeddedReplica;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shard keys, and tables that are on all shards. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class PlacementIT {
  private static final String SETTINGS =
      """
      table.*.shard.key = customer_id
      table.countries.shard.everywhere = true
      table.unkeyed.shard.everywhere = true
      table.mistyped.shard.key = custmer_id
      table.hidden.exclude = customer_id
      table.torn*.shard.everywhere = true
      """;
  private static final String[] TABLES = {"customers", "orders", "notes", "visits", "countries"};
  private static final int ORDERS = 2000;

  @TempDir static Path directory;
  @AutoClose private static Tidemark tidemark;
  @AutoClose private static Postgres postgres;
  private static Database source;
  private static Path settings;
  private static Copy copy;

  @BeforeAll
  static void start() throws IOException {
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    source.execute(
        """
        CREATE TABLE countries (code text PRIMARY KEY, name text);
        INSERT INTO countries SELECT 'c' || n, 'Country ' || n FROM generate_series(0, 9) n;
        CREATE TABLE customers (id bigint PRIMARY KEY, country text REFERENCES countries);
        INSERT INTO customers SELECT n, 'c' || n %% 5 FROM generate_series(1, 20) n;
        CREATE TABLE orders (id int PRIMARY KEY, customer_id int REFERENCES customers, amount bigint);
        INSERT INTO orders SELECT n, nullif(n %% 21, 0), 1 FROM generate_series(1, %d) n;
        CREATE INDEX ON orders (customer_id);
        CREATE TABLE notes (id int, customer_id int, PRIMARY KEY (id, customer_id));
        INSERT INTO notes SELECT n %% 3, n / 3 + 1 FROM generate_series(0, 59) n;
        CREATE TABLE visits AS SELECT customer_id, id %% 2 AS page FROM orders WHERE id < 200;
        CREATE TABLE later (LIKE orders INCLUDING ALL); INSERT INTO later SELECT * FROM orders LIMIT 100;
        CREATE TABLE unkeyed (n int); CREATE TABLE torn (LIKE orders INCLUDING ALL);
        CREATE TABLE mistyped (LIKE orders INCLUDING ALL);
        CREATE TABLE hidden (LIKE orders INCLUDING ALL);
        CREATE TABLE narrow (LIKE orders INCLUDING ALL); CREATE PUBLICATION other FOR TABLE narrow (id)
        """
            .formatted(ORDERS));
    settings = Files.writeString(directory.resolve("settings.properties"), SETTINGS);
    tidemark =
        Tidemark.start(
            directory.resolve("up"), "up", "--source=" + source.url(), "--config=" + settings);
    copy = new Copy(tidemark.awaitReady(), source);
  }

  @Test
  void allRowsOfACustomerShareThePartitionOfItsOwnRow() {
    copy.awaitEqual(TABLES);
    Map<String, Set<Integer>> homes = partitions("customers", "id");

    assertThat(Set.copyOf(homes.values())).hasSize(4);
    for (String table : List.of("orders", "notes", "visits")) {
      Map<String, Set<Integer>> found = partitions(table, "customer_id");
      assertThat(found).containsAllEntriesOf(homes);
      assertThat(found.values()).allMatch(partitions -> partitions.size() == 1);
    }
    assertThat(partitions("countries", "code").values()).containsOnly(Set.of(0, 1, 2, 3));
  }

  private static Map<String, Set<Integer>> partitions(String table, String column) {
    return new Changes(tidemark)
        .of(table).stream()
            .filter(change -> change.envelope() != null && change.part("after") != null)
            .collect(
                groupingBy(
                    change -> String.valueOf(change.part("after").get(column)),
                    mapping(Changes.Change::partition, toSet())));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          orders?customer_id=eq.7                    | 1   | TABLE orders                  | customer_id = 7
          orders?customer_id=is.null                 | 1   | TABLE orders                  | customer_id IS NULL
          orders?customer_id=in.(1,2,3,4,5,6,7,8,9)  | 4   | TABLE orders                  | customer_id < 10
          orders?customer_id=gt.18                   | 4   | TABLE orders                  | customer_id > 18
          orders?id=in.(5,6,7,8)                     | 4   | TABLE orders                  | id IN (5, 6, 7, 8)
          notes?id=eq.1&customer_id=eq.7             | 1   | TABLE notes                   | id = 1 AND customer_id = 7
          visits?customer_id=eq.7                    | 1   | TABLE visits                  | customer_id = 7
          countries?name=like.Country*               | 1   | TABLE countries               | true
          customers?id=eq.7&select=id,...countries(name) | 1 1 | SELECT id, name FROM customers JOIN countries ON code = country | id = 7
          customers?select=id,orders!inner()&orders.id=lt.9 | 4 1 | SELECT id FROM customers | id IN (SELECT customer_id FROM orders WHERE id < 9)
          """)
  void aQueryReadsOnlyTheShardsThatItsFiltersLeave(
      String query, String shards, String rows, String condition) {
    String path = "/v1/tables/" + query;
    copy.awaitRowsAt(path, "SELECT * FROM (" + rows + ") r WHERE " + condition);

    JsonNode plan = tidemark.get(path, "Accept", "application/vnd.pgrst.plan+json").json();
    assertThat(String.join(" ", plan.findValuesAsText("shards"))).isEqualTo(shards);
  }

  @ParameterizedTest
  @CsvSource({"orders, customer_id, false", "customers, id, false", "countries, '', true"})
  void theCatalogShowsThePlacement(String table, String shardKey, boolean everywhere) {
    JsonNode entry = tidemark.get("/v1/catalog/" + table).orThrow().json();
    assertThat(entry.at("/placement/shardKey").path(0).asText()).isEqualTo(shardKey);
    assertThat(entry.at("/placement/everywhere").asBoolean()).isEqualTo(everywhere);
    assertThat(tidemark.get("/v1/catalog").orThrow().json().path("tables")).contains(entry);
  }

  @Test
  void aLookupFindsItsRowWhereverItIs() {
    for (int n = 1; n <= 12; n++) {
      for (String row : List.of("orders/" + n, "notes/1/" + n, "countries/c" + n % 5)) {
        assertThat(copy.read("/v1/tables/" + row).status()).as(row).isEqualTo(200);
      }
    }
    assertThat(copy.read("/v1/tables/orders/0").status()).isEqualTo(404);
  }

  @Test
  void rowsThatMoveAreSeenOnceByReadsWatchesAndVerifyAlsoDuringAReload() throws Exception {
    Query<Long> amounts = Bank.amounts("orders").all();
    Map<String, Long> watched = new HashMap<>();
    List<Long> totals = new CopyOnWriteArrayList<>();
    try (EmbeddedReplica replica =
            EmbeddedReplica.start(
                Map.of(
                    "kafka.bootstrap.servers", kafka(),
                    "data.dir", directory.resolve("embedded").toString()));
        Repeater moves = moves();
        Repeater audits = new Repeater(Duration.ofMillis(10), PlacementIT::audit)) {
      replica.awaitReady(Duration.ofMinutes(2));
      Watch watch =
          replica.watch(
              amounts,
              commit -> {
                commit.applyTo(amounts, watched);
                totals.add(watched.values().stream().mapToLong(Long::longValue).sum());
              });
      tidemark.process().await("commits of the watch", () -> totals.size() > 20);
      watch.close();

      tidemark.post("/v1/reload/orders", "").orThrow();
      tidemark.post("/v1/reload/countries", "").orThrow();
      for (String table : TABLES) {
        assertThat(verify(table)).as(table).isEqualTo("equal");
      }
      moves.awaitRound();
      audits.awaitRound();
    }
    assertThat(totals).containsOnly((long) ORDERS);
    source.execute("DELETE FROM orders WHERE id > 1900; DELETE FROM countries WHERE code > 'c7'");
    copy.awaitEqual(TABLES);
  }

  /** Orders change their customer and their amount, and the amounts keep their sum. */
  private static Repeater moves() {
    Random random = new Random(1);
    return new Repeater(
        Duration.ofMillis(10),
        () ->
            source.execute(
                """
                UPDATE orders SET customer_id = nullif((id + %2$d) %% 21, 0), amount = amount + 1 - id %% 2 * 2
                  WHERE id BETWEEN %1$d AND %1$d + 9;
                UPDATE visits SET customer_id = %2$d WHERE ctid = (SELECT min(ctid) FROM visits);
                UPDATE countries SET name = 'Country %1$d' WHERE code = 'c1'
                """
                    .formatted(1 + random.nextInt(ORDERS - 10), 1 + random.nextInt(20))));
  }

  private static void audit() {
    assertThat(tidemark.get("/v1/tables/orders?select=count(),amount.sum()").body())
        .isEqualTo("[{\"count\":%1$d,\"sum\":%1$d}]".formatted(ORDERS));
  }

  private static String verify(String table) {
    return tidemark.post("/v1/verify?table=" + table, "").json().findValue("result").asText();
  }

  private static String kafka() {
    return tidemark.get("/v1/status").json().path("kafka").asText();
  }

  @ParameterizedTest
  @CsvSource({
    "unkeyed,needs a table with a key",
    "mistyped,'custmer_id'",
    "hidden,left out or nulled",
    "torn,in different ways",
    "narrow,REPLICA IDENTITY FULL"
  })
  void aTableThatCannotBePlacedFailsWithTheRemedy(String table, String remedy) {
    copy.awaitState(table, "failed");
    assertThat(copy.status(table).toString()).contains(remedy);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void newSettingsReloadOnlyTheirTableAndSweepItsOldPlaces() throws IOException {
    Set<Integer> generations = TableTopic.of(tidemark, "notes").generations();
    tidemark.interrupt();
    source.execute("ALTER TABLE notes RENAME customer_id TO buyer");
    Files.writeString(settings, SETTINGS + "table.later.shard.key = amount");
    tidemark.start();
    tidemark.awaitReady();

    copy.awaitRowsAt("/v1/tables/later?amount=eq.1", "TABLE later");
    tidemark.process().await("the sweep", () -> keptPartitions("later").size() == 1);
    copy.awaitEqual("later", "notes");
    assertThat(verify("later")).isEqualTo("equal");
    assertThat(TableTopic.of(tidemark, "notes").generations()).isEqualTo(generations);
  }

  /** Those in which a row would outlast compaction. */
  private static Set<Integer> keptPartitions(String table) {
    Map<List<Object>, Changes.Change> newest = new HashMap<>();
    new Changes(tidemark)
        .of(table)
        .forEach(change -> newest.put(List.of(change.partition(), change.key().get("id")), change));
    return newest.values().stream()
        .filter(change -> change.envelope() != null)
        .map(Changes.Change::partition)
        .collect(toSet());
  }
}
