package dev.tidemark.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.client.RemoteReplica;
import dev.tidemark.client.Replica;
import dev.tidemark.client.TidemarkException;
import dev.tidemark.materializer.embed.EmbeddedReplica;
import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Indexes, pages, limits, watches and the embedded replica, on one pipeline. */
@Tag("long")
class ServingIT {
  private static final int ROWS = 100_000;
  private static final String PLAN = "application/vnd.pgrst.plan+json";

  @TempDir static Path directory;
  @AutoClose private static Postgres postgres;
  @AutoClose private static Tidemark tidemark;
  private static Database source;
  private static Bank bank;
  private static Copy copy;

  @BeforeAll
  static void start() {
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    bank = new Bank(source, Database.ADMIN, 30);
    source.execute(
        """
        CREATE TABLE events (id int PRIMARY KEY, kind int, place int, note text, parent int REFERENCES events);
        INSERT INTO events SELECT n, n %% 1000, n %% 77, repeat(md5(n::text), 8), CASE WHEN n > 1 THEN 1 END FROM generate_series(1, %d) n;
        CREATE TABLE pages (id int PRIMARY KEY); INSERT INTO pages SELECT generate_series(1, 10);
        CREATE TABLE stock (id int PRIMARY KEY, amount bigint NOT NULL); INSERT INTO stock VALUES (1, 5), (2, 50)
        """
            .formatted(ROWS));
    tidemark =
        Tidemark.start(
            directory.resolve("up"),
            "up",
            "--source",
            source.url(),
            "--shards=2",
            "--set=indexes=events(place, kind), nowhere(id)",
            "--set=query.memory.bytes=4000000");
    copy = new Copy(tidemark.awaitReady(), source);
  }

  @Test
  void indexesFollowTheSourceAndTheSettingsWhileRowsChange() {
    assertThat(plan("events?place=eq.5&kind=gt.900").path("index").asText())
        .isEqualTo("events(place, kind)");
    assertThat(tidemark.get("/v1/status").json().path("warnings"))
        .singleElement()
        .asString()
        .contains("nowhere(id)");
    assertThat(plan("events?kind=eq.5").path("access").asText()).isEqualTo("scan");

    // Two rows swap their kinds, so each kind keeps its count.
    Random random = new Random(1);
    try (Repeater swaps =
            new Repeater(
                Duration.ofMillis(5),
                () ->
                    source.execute(
                        "UPDATE events SET kind = 11 - kind WHERE id IN (%1$d005, %1$d006)"
                            .formatted(random.nextInt(ROWS / 1000))));
        Repeater counts =
            new Repeater(() ->
                assertThat(tidemark.get("/v1/tables/events?kind=eq.5&select=count()").body())
                    .isEqualTo("[{\"count\":" + ROWS / 1000 + "}]"))) {
      source.execute("CREATE INDEX by_kind ON events (kind)");
      awaitAccess("index");
      counts.awaitRounds(50);
      assertThat(copy.status("events").path("indexes").toString())
          .contains("{\"name\":\"by_kind\",\"state\":\"ready\"}");
      source.execute("DROP INDEX by_kind");
      awaitAccess("scan");
      swaps.awaitRound();
    }
  }

  private static void awaitAccess(String access) {
    tidemark
        .process()
        .await(
            "a plan with " + access,
            () -> plan("events?kind=eq.5").path("access").asText().equals(access));
  }

  private static JsonNode plan(String query) {
    return tidemark.get("/v1/tables/" + query, "Accept", PLAN).orThrow().json().at("/0/Plan");
  }

  @Test
  void pagesAtOnePositionDoNotSeeLaterWrites() {
    String path = "/v1/tables/pages?order=id&limit=5";
    String position = copy.read(path).orThrow().header("Tidemark-Position");
    source.execute("DELETE FROM pages WHERE id < 9");
    assertThat(copy.read(path + "&offset=5").body()).isEqualTo("[]");

    Answer second =
        tidemark.get(path + "&offset=5", "Tidemark-At", position, "Prefer", "count=exact");
    assertThat(second.json().findValuesAsText("id")).containsExactly("6", "7", "8", "9", "10");
    assertThat(
            List.of(
                second.status(),
                second.header("Content-Range"),
                second.header("Tidemark-Position")))
        .containsExactly(206, "5-9/10", position);
    assertThat(tidemark.get(path, "Tidemark-At", "0/1").status()).isEqualTo(410);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          events?order=note                                         |        |                       | too_many_rows
          events?select=note,count()                                |        |                       | too_many_rows
          events                                                    | Accept | text/csv              | not_supported
          events                                                    | Prefer | timezone=Europe/Paris | not_supported
          events                                                    | Range  | bytes=0-5             | bad_value
          """)
  void whatIsPastALimitOrNotSupportedIsRefused(
      String query, String header, String value, String code) {
    Answer answer =
        header == null
            ? tidemark.get("/v1/tables/" + query)
            : tidemark.get("/v1/tables/" + query, header, value);
    assertThat(answer.status()).isEqualTo(400);
    assertThat(answer.json().path("code").asText()).isEqualTo(code);
    assertThat(tidemark.get("/v1/tables/events?order=note&limit=1000").orThrow().json())
        .hasSize(1000);
  }

  @ParameterizedTest
  @CsvSource({
    "nowhere,404",
    "stock?limit=1,400",
    "stock?select=count(),400",
    "'events?select=parent(id)',400",
    "stock?amount=eq.x,400"
  })
  void aWatchThatCannotBeKeptIsRefusedBeforeItStarts(String query, int status) {
    assertThat(tidemark.get("/v1/watch/" + query).status()).isEqualTo(status);
  }

  /** Together their answers are larger than the heap. */
  @Test
  void clientsThatDoNotReadHoldUpNeitherLookupsNorChanges() throws IOException {
    List<Socket> stalled = new ArrayList<>();
    try {
      for (int client = 0; client < 40; client++) {
        Socket socket =
            new Socket(InetAddress.getLoopbackAddress(), URI.create(tidemark.url()).getPort());
        stalled.add(socket);
        socket
            .getOutputStream()
            .write(
                "GET /v1/%s/events HTTP/1.1\r\nHost: localhost\r\n\r\n"
                    .formatted(client % 2 == 0 ? "tables" : "watch")
                    .getBytes(UTF_8));
      }
      for (Socket socket : stalled) {
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
            .isEqualTo("HTTP/1.1 200");
      }
      source.execute("UPDATE events SET note = 'seen' WHERE id = 9");
      assertThat(copy.read("/v1/tables/events/9?select=note").body())
          .isEqualTo("{\"note\":\"seen\"}");
      assertThat(tidemark.get("/v1/tables/events?select=id").json()).hasSize(ROWS);
    } finally {
      for (Socket socket : stalled) {
        socket.close();
      }
    }
  }

  @Test
  void anEmbeddedReplicaReadsAndWatchesWholeTransactionsAndGoesOnFromItsDisk() throws Exception {
    String kafka = tidemark.get("/v1/status").json().path("kafka").asText();
    Map<String, String> settings =
        Map.of(
            "kafka.bootstrap.servers",
            kafka,
            "tables",
            "checking,savings,fees,stock",
            "data.dir",
            directory.resolve("embedded").toString());
    try (Admin admin = Admin.create(Map.<String, Object>of("bootstrap.servers", kafka));
        Repeater transfers = bank.transfers()) {
      Set<String> topics = admin.listTopics().names().get();
      for (int life = 1; life <= 2; life++) {
        source.execute("UPDATE stock SET amount = " + life + " WHERE id = 1");
        String position = copy.position();
        try (EmbeddedReplica replica = EmbeddedReplica.start(settings)) {
          replica.awaitReady(Duration.ofMinutes(1));
          Optional<Long> stock =
              replica.readAfter(position, view -> view.find(Bank.amounts("stock"), 1));
          assertThat(stock).contains((long) life);
          bank.auditReadsAndCommits(replica);
          transfers.requireNoFailure();
          assertThatThrownBy(() -> replica.read(view -> view.json("events/1")))
              .isInstanceOfSatisfying(
                  TidemarkException.class, e -> assertThat(e.code()).isEqualTo("unknown_table"));
          assertThatThrownBy(() -> EmbeddedReplica.start(Map.of("table", "x")))
              .hasMessageContaining("no setting 'table'");
        }
      }
      assertThat(admin.listTopics().names().get()).isEqualTo(topics);
    }
  }

  @Test
  void aWatchOverHttpHasWholeTransactions() throws Exception {
    try (Repeater transfers = bank.transfers();
        Replica replica = RemoteReplica.of(tidemark.url())) {
      bank.auditReadsAndCommits(replica);
      transfers.requireNoFailure();
    }
  }
}
