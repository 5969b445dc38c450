package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.JavaProcess;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Project;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The commands and examples of the README and the manual, typed into Bash beside the demo. Only
 * addresses and times are replaced.
 */
@Tag("programs")
class ManualIT {
  private static final Page README = new Page("README.md");
  private static final Path LAUNCHER = Project.root().resolve("bin/tidemark");

  /** An error of HTTP is a failure, and the end of a watch's time is none. */
  private static final String PRELUDE =
      "curl() { command curl -sS --noproxy '*' --fail-with-body \"$@\" || [ $? = 28 ]; }; ";

  @TempDir static Path directory;
  @AutoClose private static Postgres postgres;
  @AutoClose private static Tidemark demo;
  private static Database shop;
  private static String kafka;

  @BeforeAll
  static void start() throws IOException {
    Files.createSymbolicLink(
        Files.createDirectory(directory.resolve("bin")).resolve("tidemark"), LAUNCHER);
    demo = Tidemark.start(directory.resolve("demo"), arguments(README.commands().getFirst()));
    postgres = Postgres.start(directory.resolve("postgres"));
    shop = postgres.createDatabase("shop");
    shop.execute("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)");
    kafka = TableTopic.of(demo.awaitReady(), "accounts").kafka();
    demo.process().await("the greeting", () -> demo.output().contains("Ctrl-C"));
  }

  @Test
  void readmeTurnsItsSqlIntoItsAnswer() throws Exception {
    URI source =
        URI.create(
            Pattern.compile("postgresql://\\S+")
                .matcher(demo.output())
                .results()
                .findFirst()
                .orElseThrow()
                .group());
    String[] login = source.getUserInfo().split(":", 2);
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + source.getPort() + source.getPath(),
                login[0],
                login[1]);
        Statement statement = connection.createStatement()) {
      statement.execute(README.blocks("sql").getFirst());
    }
    List<String> lines = README.blocks("console").getFirst().lines().toList();
    assertThat(withoutNumbers(type(lines.getFirst().substring("$ ".length()))))
        .isEqualTo(withoutNumbers(lines.getLast()));
  }

  @Test
  void readmeCopiesADatabaseAndLeavesNothing() throws Exception {
    List<String> commands = README.commands().subList(2, README.commands().size());
    try (Tidemark up =
        Tidemark.start(directory.resolve("up"), arguments(commands.getFirst())).awaitReady()) {
      for (String command : commands.subList(1, commands.size() - 1)) {
        assertThat(type("export TIDEMARK_URL=" + up.url() + "; " + command))
            .containsAnyOf("public.items  live", "1 of 1 tables");
      }
    }
    type(commands.getLast());
    assertThat(shop.column("SELECT slot_name FROM pg_replication_slots")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"querying", "watch", "operating", "debezium"})
  void everyCommandAnswers(String page) throws Exception {
    for (String command : new Page("docs/" + page + ".md").commands()) {
      assertThat(type(command))
          .as(command)
          .isNotBlank()
          .isNotEqualTo("[]")
          .doesNotContain("event: error");
    }
  }

  @Test
  void generatedPythonAndCppRun() throws Exception {
    Page page = new Page("docs/codegen.md");
    Files.writeString(directory.resolve("main.py"), localized(page.blocks("python").getFirst()));
    Files.writeString(directory.resolve("main.cpp"), localized(page.blocks("cpp").getFirst()));
    for (String command : page.commands()) {
      type(command);
    }
    assertThat(type("PYTHONPATH=src python3 main.py")).contains("'BOLT'");
    assertThat(type("./a.out")).matches("[\\d.]+ \\d\n");
  }

  @Test
  void sinksRun() throws Exception {
    Database analytics = postgres.createDatabase("analytics");
    analytics.execute(
        "CREATE ROLE loader LOGIN; GRANT CREATE ON DATABASE analytics TO loader; GRANT CREATE ON SCHEMA public TO loader");
    for (String command : new Page("docs/warehouse.md").commands()) {
      typeOnce(command);
    }
    assertThat(analytics.value("SELECT count(*) FROM accounts")).isEqualTo("20");

    List<String> archive = new Page("docs/archive.md").commands();
    String reached = typeOnce(archive.getFirst()).replaceFirst("(?s).*as of (\\S+).*", "$1");
    assertThat(type(archive.getLast().replaceFirst("\\S+Z", reached))).contains("\"BOLT\"");

    int port = Ports.free();
    List<String> redis = new Page("docs/redis.md").commands();
    try (JavaProcess server =
        JavaProcess.ofProgram(
            directory.resolve("redis.log"),
            "redis-server",
            "--port",
            "" + port,
            "--bind",
            "127.0.0.1",
            "--save",
            "")) {
      server.await("Redis", () -> server.output().contains("Ready"));
      typeOnce(redis.getFirst().replace("6379", "" + port));
      assertThat(type(redis.getLast().replace("redis-cli", "redis-cli -p " + port)))
          .contains("account_id");
    }
  }

  @Test
  void bashCompletesCommandsOptionsAndTheirValues() throws Exception {
    String complete =
        "source <(bin/tidemark completion); COMP_WORDS=(tidemark %s); COMP_LINE=${COMP_WORDS[*]}; COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _complete_tidemark 2>/dev/null; echo ${COMPREPLY[*]}";
    assertThat(type(complete.formatted("ware"))).isEqualToIgnoringWhitespace("warehouse");
    assertThat(type(complete.formatted("up --sh"))).isEqualToIgnoringWhitespace("--shards");
    assertThat(type(complete.formatted("up --capture tr"))).isEqualToIgnoringWhitespace("triggers");
  }

  private static String withoutNumbers(String answer) {
    return answer.replaceAll("0/\\p{XDigit}+|-?[\\d.]+", "0");
  }

  private static String[] arguments(String command) {
    assertThat(command).startsWith("bin/tidemark ");
    return (command.contains("://") ? localized(command) : command)
        .replaceFirst("\\S+ ", "")
        .split(" +", -1);
  }

  private static String typeOnce(String command) throws IOException, InterruptedException {
    return type(command.contains("--once") ? command : command + " --once");
  }

  private static String type(String command) throws IOException, InterruptedException {
    return Program.run(
        directory,
        List.of(
            "bash",
            "-c",
            PRELUDE + "export TIDEMARK_URL=" + demo.url() + "; " + localized(command)));
  }

  private static String localized(String text) {
    return text.replaceAll("(localhost|127.0.0.1):8080", URI.create(demo.url()).getAuthority())
        .replace("localhost:9092", kafka)
        .replace("postgresql://user:password@localhost:5432/shop", shop.url())
        .replace("localhost/analytics", "127.0.0.1:" + postgres.port() + "/analytics");
  }
}
