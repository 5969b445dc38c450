package dev.tidemark.it;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import io.swagger.v3.parser.OpenAPIV3Parser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Tidemark from outside Java. What is tagged needs python3, g++ or npm, and {@code -Pall}. */
class LanguagesIT {
  @TempDir static Path directory;
  @AutoClose private static Tidemark tidemark;
  @AutoClose private static Postgres postgres;
  private static Database database;
  private static Copy copy;

  @BeforeAll
  static void start() throws IOException {
    Program.copy(
        "languages",
        directory,
        "schema.sql",
        "probe.py",
        "probe.cpp",
        "checks.hpp",
        "package.json",
        "postgrest.test.mjs");
    postgres = Postgres.start(directory.resolve("postgres"));
    database = postgres.createDatabase("languages");
    database.execute(Files.readString(directory.resolve("schema.sql")));
    tidemark = Tidemark.start(directory.resolve("tidemark"), "up", "--source=" + database.url());
    copy = new Copy(tidemark.awaitReady(), database);
  }

  @Test
  void theOpenApiDocumentIsValid() {
    var parsed = new OpenAPIV3Parser().readContents(tidemark.get("/openapi.json").orThrow().body());
    assertThat(parsed.getMessages()).isEmpty();
    assertThat(parsed.getOpenAPI().getPaths())
        .containsKeys("/v1/watch", "/v1/tables/public.lines/{order_id}/{n}");
  }

  @Test
  void answersFitTheOpenApiDocument() {
    var api = new ApiDocument(tidemark.get("/openapi.json").json());
    assertThat(api.plainReads()).contains("/v1/status", "/v1/tables/public.samples");
    for (String path : api.plainReads()) {
      assertThat(api.misfits("get", path, tidemark.get(path).orThrow().json())).isEmpty();
    }
    JsonNode results =
        tidemark.post("/v1/read", "{\"queries\": [\"orders/0\", \"orders/10\", \"lines\"]}").json();
    assertThat(api.misfits("post", "/v1/read", results)).isEmpty();

    String lookup = "/v1/tables/public.samples/{id}";
    ObjectNode row = (ObjectNode) tidemark.get("/v1/tables/public.samples/0").json();
    assertThat(api.misfits("get", lookup, row)).isEmpty();
    row.putNull("id").put("exact", "much").put("mood", "cross").put("raw", "00").remove("note");
    assertThat(api.misfits("get", lookup, row)).hasSize(5);
  }

  @Test
  @Tag("programs")
  void postgrestJsWorksUnchanged() throws Exception {
    Program.install(directory);
    Program.test(directory, "postgrest.test.mjs", tidemark.url());
  }

  /** The Python and the C++ program each keep auditing their tables through all of these. */
  @Nested
  @Tag("programs")
  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  class GeneratedTables {
    private final Random random = new Random(1);
    @AutoClose private FaultyLink link;
    @AutoClose private Program python;
    @AutoClose private Program cpp;

    @BeforeAll
    void generateAndStart() throws Exception {
      for (String language : List.of("python", "cpp")) {
        Tidemark.Exit exit =
            Tidemark.run(
                "codegen",
                "--url=" + tidemark.url(),
                "--language=" + language,
                "--package=shop",
                "--out=" + directory);
        assertThat(exit.status()).as(exit.stderr()).isZero();
      }
      Program.run(
          directory,
          words(
              "g++ -std=c++17 -Wall -Wextra -Wpedantic -Werror -pthread probe.cpp -lcurl -o probe "
                  + System.getProperty("cxx.flags", "-D_GLIBCXX_ASSERTIONS")));
      link = new FaultyLink(tidemark.url());
      String urls = " http://127.0.0.1:" + Ports.free() + " " + link.url() + " " + tidemark.url();
      python = new Program(directory, words("python3 -W error probe.py" + urls));
      cpp = new Program(directory, words("./probe" + urls));
      assertEqualToSource();
    }

    @Test
    void valuesKeepEveryDigit() {
      assertAnswer("values", "ok");
    }

    @Test
    void findersAndLinksWorkUnderAnyName() {
      assertAnswer("links", "ok");
    }

    @Test
    void misuseFailsAtOnce() {
      assertAnswer("misuse", "ok");
    }

    @Test
    void aChangeCostsTheSameInACrowdedIndex() {
      assertThat(numbers("slowdown")).allMatch(times -> times < 10);
    }

    @Test
    void aStreamThatBreaksAnywhereResumesWithNoReset() {
      List<Integer> resets = numbers("count resets");
      int connections = link.requests().size();
      link.breakAnswers(true);
      try (Repeater transfers = transfers()) {
        await().atMost(1, MINUTES).until(() -> link.requests().size() > connections + 16);
        link.breakAnswers(false);
        transfers.awaitRounds(20);
      }
      assertEqualToSource();
      assertThat(numbers("count resets")).isEqualTo(resets);
      assertThat(numbers("count commits")).allMatch(commits -> commits > 0);
      for (String token : List.of("python", "cpp")) {
        assertThat(link.requests().subList(connections, link.requests().size()))
            .filteredOn(request -> request.contains("Authorization: Bearer " + token))
            .isNotEmpty()
            .allMatch(request -> request.contains("Last-Event-ID: "))
            .allMatch(request -> request.contains("Tidemark-After: 0/"));
      }
    }

    @Test
    void aSilentConnectionIsReplaced() {
      link.silence();
      transfer();
      assertEqualToSource();
    }

    @Test
    void aTruncateArrivesWithItsTransaction() {
      try (Repeater transfers = transfers()) {
        transfers.awaitRounds(20);
        database.execute(
            """
            BEGIN;
            LOCK accounts, fees;
            UPDATE accounts SET balance = balance + (SELECT sum(amount) FROM fees) WHERE id = 1;
            TRUNCATE fees;
            COMMIT
            """);
        transfers.awaitRounds(20);
      }
      assertEqualToSource();
    }

    @Test
    void tablesCatchUpAfterARestart() {
      try (Repeater transfers = transfers()) {
        transfers.awaitRounds(20);
        tidemark.interrupt();
        transfers.awaitRounds(20);
      }
      tidemark.start();
      tidemark.awaitReady();
      assertEqualToSource();
    }

    @Test
    void whatNoRetryCanMendIsReported() {
      assertAnswer("refusal drifting nothing=eq.1", "400 unknown_column");
      database.execute("ALTER TABLE drifting DROP gone; DROP TABLE doomed");
      try {
        copy.awaitEqual("drifting");
        copy.awaitState("doomed", "absent");
        assertAnswer("refusal drifting", "0 outdated");
        assertAnswer("refusal doomed", "404 unknown_table");
      } finally {
        database.execute(
            "ALTER TABLE drifting ADD gone int; CREATE TABLE doomed (id int PRIMARY KEY)");
        copy.awaitEqual("drifting", "doomed");
      }
    }

    private Repeater transfers() {
      return new Repeater(Duration.ofMillis(10), this::transfer);
    }

    /** Money moves and pays a fee, one account changes tier, and two swap their unique badges. */
    private void transfer() {
      database.execute(
          """
          DO $$ DECLARE badges int[] := ARRAY(SELECT badge FROM accounts ORDER BY id); BEGIN
            UPDATE accounts SET balance = balance - %3$d - 0.01, badge = NULL WHERE id = %1$d;
            UPDATE accounts SET balance = balance + %3$d, badge = badges[%1$d] WHERE id = %2$d;
            UPDATE accounts SET tier = 1 - tier, badge = badges[%2$d] WHERE id = %1$d;
            INSERT INTO fees VALUES (%1$d, 0.01);
            WITH refund AS (DELETE FROM fees WHERE account_id = %2$d RETURNING amount)
            UPDATE accounts SET balance = balance + (SELECT coalesce(sum(amount), 0) FROM refund)
            WHERE id = %2$d;
          END $$
          """
              .formatted(1 + random.nextInt(12), 9 + random.nextInt(12), random.nextInt(50)));
    }

    private void assertEqualToSource() {
      assertAnswer(
          "state " + copy.position(),
          database.value(
              """
              SELECT format('torn=0 fees=%s weighted=%s filtered=%s', (SELECT count(*) FROM fees),
                            sum(balance * 100 * badge)::bigint, count(*) FILTER (WHERE balance > 0))
              FROM accounts
              """));
    }

    private void assertAnswer(String command, String expected) {
      assertThat(List.of(python.ask(command), cpp.ask(command)))
          .as("Python and C++, asked for %s", command)
          .containsExactly(expected, expected);
    }

    private List<Integer> numbers(String command) {
      return Stream.of(python, cpp).map(probe -> Integer.valueOf(probe.ask(command))).toList();
    }
  }

  private static List<String> words(String text) {
    return List.of(text.split(" ", -1));
  }
}
