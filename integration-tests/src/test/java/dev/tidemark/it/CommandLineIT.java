package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import dev.tidemark.testbed.Tidemark.Exit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The commands, from the first wrong try to the teardown. */
class CommandLineIT {
  private static final String PASSWORD = "hunter2";
  private static final Pattern CURL =
      Pattern.compile("curl '?http://[^/]+(/[^\\s']+)'?(?: -d '(.*)')?");
  private static final Pattern LOGGED_DDL = Pattern.compile("LOG: +(statement|execute)");
  private static final String TABLES =
      """
      CREATE TABLE plain (id int PRIMARY KEY, n int); CREATE TABLE keyless (n int);
      CREATE TABLE whole (n int); ALTER TABLE whole REPLICA IDENTITY FULL;
      CREATE TABLE bare (id int PRIMARY KEY); ALTER TABLE bare REPLICA IDENTITY NOTHING;
      CREATE TABLE indexed (id int NOT NULL); CREATE UNIQUE INDEX "an index" ON indexed (id);
      ALTER TABLE indexed REPLICA IDENTITY USING INDEX "an index";
      CREATE SCHEMA "Sales"; CREATE TABLE "Sales".split (id int PRIMARY KEY) PARTITION BY LIST (id);
      CREATE TABLE piece PARTITION OF "Sales".split DEFAULT;
      INSERT INTO plain VALUES (1, 1); INSERT INTO keyless VALUES (1); INSERT INTO piece VALUES (1)
      """;
  private static final String FOOTPRINT =
      """
      SELECT oid::regclass || ' ' || relreplident::text FROM pg_class WHERE oid >= 16384 AND relkind IN ('r', 'p')
      UNION ALL SELECT indexrelid::regclass::text FROM pg_index WHERE indisreplident
      UNION ALL SELECT nspname FROM pg_namespace
      UNION ALL SELECT proname FROM pg_proc WHERE oid >= 16384
      UNION ALL SELECT pubname FROM pg_publication
      UNION ALL SELECT evtname FROM pg_event_trigger
      UNION ALL SELECT slot_name FROM pg_replication_slots WHERE database = current_database()
      ORDER BY 1
      """;

  @TempDir static Path serverDirectory;
  @AutoClose private static Postgres postgres;
  @TempDir Path directory;

  @BeforeAll
  static void start() throws IOException {
    Path rules =
        Files.writeString(
            serverDirectory.resolve("pg_hba.conf"),
            "host all guarded all scram-sha-256\nhost all all all trust\n");
    postgres =
        Postgres.start(
            serverDirectory, Map.of("hba_file", rules.toString(), "log_statement", "ddl"));
  }

  @Test
  void anUnreachableSourceIsExplained() {
    String url = new Database(Ports.free(), "db").url("app", PASSWORD);
    assertFailure(up(url), "cannot be reached", "Check the host and port");
  }

  @Test
  void aWrongLoginIsExplained() {
    Database database = postgres.database("postgres");
    database.execute("CREATE ROLE guarded LOGIN PASSWORD 'other'");
    assertFailure(up(database.url("guarded", PASSWORD)), "refused the password");
    assertFailure(up(database.url("nobody", PASSWORD)), "Check the user");
    assertFailure(up(postgres.database("nowhere").url("postgres", PASSWORD)), "no such database");
  }

  @Test
  void allMissingRightsAreNamedInOnePass() {
    Database database = postgres.createDatabase("rights");
    database.execute("CREATE ROLE weak LOGIN; CREATE TABLE t (id int PRIMARY KEY)");
    assertFailure(
        up(database.url("weak", PASSWORD)),
        "ALTER ROLE \"weak\" REPLICATION",
        "GRANT CREATE ON DATABASE",
        "GRANT SELECT");
  }

  @Test
  void wrongServerSettingsAreNamedInOnePass() {
    Map<String, String> settings = Map.of("wal_level", "replica", "max_replication_slots", "1");
    try (Postgres unfit = Postgres.start(directory.resolve("postgres"), settings)) {
      Database database = unfit.database("postgres");
      database.execute("SELECT pg_create_physical_replication_slot('taken')");
      assertFailure(
          up(database.url("postgres", PASSWORD)),
          "ALTER SYSTEM SET wal_level = logical",
          "ALTER SYSTEM SET max_replication_slots");
    }
  }

  @Test
  void aBusyPortIsExplained() throws IOException {
    try (var busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = postgres.database("postgres").url("postgres", PASSWORD);
      assertFailure(up(url, busy.getLocalPort()), "is in use", "--port");
    }
  }

  @Test
  void anInstanceThatIsNotRunningIsExplained() {
    assertFailure(Tidemark.run("status", "--url=http://127.0.0.1:" + Ports.free()), "--url");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "upp",
        "up",
        "serve",
        "reload",
        "up postgresql://app:hunter2@127.0.0.1:1/db",
        "up --source app:hunter2@127.0.0.1:1/db",
        "up --source postgresql://app:hunter2@127.0.0.1:1/db --shards 0",
        "up --source postgresql://app:hunter2@127.0.0.1:1/db --name Capital",
        "up --source postgresql://app:hunter2@127.0.0.1:1/db --port many",
        "teardown --config missing.properties"
      })
  void aWrongCallGivesStatus2(String call) {
    assertMessage(Tidemark.run(call.split(" ", -1)), 2);
  }

  @Test
  void theDemoAnswersItsOwnExamplesAndOutlivesAKill() {
    try (Tidemark demo = Tidemark.start(directory, "demo")) {
      assertExamplesAnswer(demo);
      demo.kill();
      demo.start();
      assertExamplesAnswer(demo);
      String trades = demo.get("/v1/tables/trades?select=id").orThrow().body();
      demo.process()
          .await(
              "a new trade",
              () -> demo.get("/v1/tables/trades?select=id").body().length() > trades.length());
      assertThat(demo.interrupt()).isZero();
      assertThat(demo.output()).contains("teardown").doesNotContain("Exception");
      assertThat(demo.dataDirectory().resolve("postgres/postmaster.pid")).doesNotExist();
    }
  }

  private static void assertExamplesAnswer(Tidemark demo) {
    demo.process().await("the greeting", () -> demo.output().contains("Ctrl-C"));
    List<MatchResult> examples = CURL.matcher(demo.output()).results().toList();
    assertThat(examples).hasSize(3);
    for (MatchResult curl : examples) {
      var answer =
          curl.group(2) == null ? demo.get(curl.group(1)) : demo.post(curl.group(1), curl.group(2));
      assertThat(answer.orThrow().json()).as(curl.group()).isNotEmpty();
    }
  }

  @Test
  void afterSetupSqlAPlainUserRunsWithNoDdl() {
    Database database = postgres.createDatabase("prepared");
    database.execute("CREATE ROLE reader LOGIN;" + TABLES);
    List<String> before = database.column(FOOTPRINT);
    String url = database.url("reader", PASSWORD);
    Exit script = Tidemark.run("setup-sql", "--source=" + url);
    assertThat(script.stdout()).contains("max_slot_wal_keep_size").doesNotContain(PASSWORD);
    // ALTER SYSTEM cannot run among other statements, so these go one by one, as in psql.
    String[] parts = script.stdout().split("(?m)(?<=^ALTER SYSTEM.{1,99};$)|(?=^ALTER SYSTEM)", -1);
    List.of(parts).forEach(database::execute);

    assertThat(postgres.output()).containsPattern(LOGGED_DDL);
    int logged = postgres.output().length();
    try (Tidemark tidemark =
        Tidemark.start(directory, "up", "--source=" + url, "--set=source.alter=false")) {
      var copy = new Copy(tidemark.awaitReady(), database);
      database.execute("UPDATE plain SET n = 2; UPDATE keyless SET n = 2; UPDATE piece SET id = 2");
      copy.awaitEqual("plain", "keyless", "whole", "bare", "indexed", "Sales.split");
      assertThat(postgres.output().substring(logged)).doesNotContainPattern(LOGGED_DDL);

      database.execute("CREATE TABLE later (id int); GRANT SELECT ON later TO reader");
      copy.awaitState("later", "failed");
      database.execute(copy.status("later").get("problem").asText().replaceFirst(".*run: ", ""));
      copy.awaitEqual("later");
      database.execute("DROP TABLE later");
    }
    assertThat(Tidemark.run("teardown", "--source=" + database.url()).status()).isZero();
    assertThat(database.column(FOOTPRINT)).isEqualTo(before);
  }

  @Test
  void teardownLeavesTheSourceAsItWas() {
    Database database = postgres.createDatabase("restored");
    database.execute(TABLES);
    List<String> before = database.column(FOOTPRINT);
    String source = "--source=" + database.url("postgres", PASSWORD);
    try (Tidemark tidemark = Tidemark.start(directory, "up", source, "--name=my-copy")) {
      tidemark.awaitReady();
      assertFailure(Tidemark.run("teardown", source, "--name=my-copy"), "in use");
      new Copy(tidemark, database).awaitEqual("plain");
      assertThat(tidemark.interrupt()).isZero();
      assertThat(tidemark.output())
          .contains("tidemark teardown --source URL --name my-copy")
          .doesNotContain(PASSWORD);
    }
    assertThat(database.column(FOOTPRINT)).isNotEqualTo(before);
    for (int run = 0; run < 2; run++) {
      assertThat(Tidemark.run("teardown", source, "--name=my-copy").status()).isZero();
      assertThat(database.column(FOOTPRINT)).isEqualTo(before);
    }
  }

  @Test
  @Tag("long")
  void captureCanBeChangedEitherWay() {
    Database database = postgres.createDatabase("switched");
    database.execute("CREATE TABLE items (id serial PRIMARY KEY)");
    for (String capture : List.of("triggers", "log", "keys")) {
      String[] options = {"--source=" + database.url(), "--capture=" + capture};
      database.execute("INSERT INTO items DEFAULT VALUES");
      try (Tidemark tidemark =
          Tidemark.start(directory, "up", options[0], options[1], "--shards=1")) {
        new Copy(tidemark.awaitReady(), database).awaitEqual("items");
      }
      assertThat(Tidemark.run("teardown", options[0], options[1]).status()).isZero();
    }
  }

  private Exit up(String url) {
    return up(url, Ports.free());
  }

  private Exit up(String url, int port) {
    return Tidemark.run(
        "up", "--source=" + url, "--data=" + directory.resolve("data"), "--port=" + port);
  }

  private static void assertFailure(Exit exit, String... remedy) {
    assertThat(exit.stderr()).contains(remedy);
    assertMessage(exit, 1);
  }

  private static void assertMessage(Exit exit, int status) {
    assertThat(exit.stdout() + exit.stderr()).doesNotContain(PASSWORD, "\tat ", "Exception");
    assertThat(exit.stderr().lines()).hasSizeBetween(1, 6);
    assertThat(exit.status()).as(exit.stderr()).isEqualTo(status);
  }
}
