package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tidemark.connector.capture.ChunkReader;
import dev.tidemark.connector.capture.Range;
import dev.tidemark.connector.capture.Segment;
import dev.tidemark.connector.capture.Setup;
import dev.tidemark.connector.capture.Source;
import dev.tidemark.connector.capture.SourceTable;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.cut.Position;
import dev.tidemark.testbed.MySqlDatabase;
import dev.tidemark.testbed.Tidemark;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reading the binlog. */
@Tag("long")
class BinlogIT extends MySqlContract {
  BinlogIT() {
    super("log");
  }

  @Override
  String login() {
    source.execute(
        "CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'p@ss'; GRANT SELECT ON shop.* TO reader@'127.0.0.1'");
    String url = source.url("reader:p@ss");
    source.execute("SET GLOBAL binlog_row_image = MINIMAL");
    assertThatThrownBy(() ->
            Setup.of(
                    ConnectorSettings.parse(
                        Map.of("source.url", url, "kafka.bootstrap.servers", "unused")))
                .check())
        .hasMessageContainingAll(
            "SET GLOBAL binlog_row_image = 'FULL'", "GRANT REPLICATION SLAVE", "GRANT PROCESS")
        .hasMessageNotContaining("p@ss");
    source.execute(
        "SET GLOBAL binlog_row_image = FULL; "
            + Tidemark.run("setup-sql", "--source=" + url).stdout());
    return url;
  }

  @Test
  void rightsThatHideAColumnOrACascadeFailTheTable() throws SQLException {
    MySqlDatabase hidden = server.createDatabase("hidden");
    hidden.execute(
        """
        CREATE TABLE users (id int PRIMARY KEY, hash text, email text);
        CREATE TABLE teams (id int PRIMARY KEY);
        CREATE TABLE tasks (id int PRIMARY KEY, team int, FOREIGN KEY (team) REFERENCES teams (id) ON DELETE CASCADE);
        CREATE USER narrow@'127.0.0.1';
        GRANT REPLICATION SLAVE, REPLICATION CLIENT, PROCESS ON *.* TO narrow@'127.0.0.1';
        GRANT SELECT (id, email) ON users TO narrow@'127.0.0.1'; GRANT SELECT ON tasks TO narrow@'127.0.0.1'
        """
            + (hidden.isMariaDb()
                ? ""
                : "; GRANT SELECT ON performance_schema.* TO narrow@'127.0.0.1'"));
    Setup setup =
        Setup.of(
            ConnectorSettings.parse(
                Map.of("source.url", hidden.url("narrow"), "kafka.bootstrap.servers", "unused")));

    try (Source opened = setup.open("", Position.START, false, () -> {})) {
      assertThat(opened.changedCatalog().stream().map(SourceTable::obstacle))
          .satisfiesExactly(
              tasks -> assertThat(tasks).contains("cascades"),
              users -> assertThat(users).contains("Not all columns"));
    }
  }

  @Test
  void openScanGivesWayToAnAlterThoughNobodyPolls() throws SQLException {
    MySqlDatabase other = server.createDatabase("other");
    other.execute("CREATE TABLE heap (v int); INSERT INTO heap VALUES (1), (2), (3)");
    Setup setup =
        Setup.of(
            ConnectorSettings.parse(
                Map.of("source.url", other.url(), "kafka.bootstrap.servers", "unused")));
    try (Source opened = setup.open("", Position.START, false, () -> {})) {
      SourceTable table = opened.changedCatalog().getFirst();
      Segment segment = table.segments().getFirst();
      try (ChunkReader reader = opened.openReader()) {
        reader.read(
            new ChunkReader.Query(
                segment,
                segment.storage(),
                new Range(0, 1, ""),
                table.columns(),
                null,
                reader.survey(List.of(segment), true).pin()),
            _ -> true);

        other.execute("SET lock_wait_timeout = 10; ALTER TABLE heap ADD w int");
        assertThat(reader.isInTheWay()).isTrue();
      }
    }
  }

  @Test
  void whatWasRolledBackNeverReachesTheTopic() {
    source.execute(
        "CREATE TABLE pay (id int PRIMARY KEY); CREATE TABLE trail (id int PRIMARY KEY) ENGINE = MyISAM");
    copy.awaitEqual("pay", "trail");
    source.execute(
        """
        XA START 'a'; INSERT INTO pay VALUES (1); XA END 'a'; XA PREPARE 'a'; XA ROLLBACK 'a';
        XA START 'b'; INSERT INTO pay VALUES (2); XA END 'b'; XA PREPARE 'b'; XA COMMIT 'b';
        XA START 'c'; INSERT INTO pay VALUES (3); XA END 'c'; XA COMMIT 'c' ONE PHASE;
        BEGIN; INSERT INTO pay VALUES (4); SAVEPOINT Here; INSERT INTO pay VALUES (5); INSERT INTO trail VALUES (1); ROLLBACK TO here; COMMIT;
        BEGIN; SAVEPOINT top; INSERT INTO pay VALUES (6); INSERT INTO trail VALUES (2); ROLLBACK TO top; INSERT INTO pay VALUES (7); COMMIT
        """);

    copy.awaitEqual("pay", "trail");
    assertThat(TableTopic.of(tidemark, "pay").records()).hasSize(4);
  }

  @Test
  void preparedTransactionOutlastsACrashOfTheSource() {
    source.execute("CREATE TABLE escrow (id int PRIMARY KEY)");
    copy.read("escrow");
    source.execute(
        "INSERT INTO escrow VALUES (1); XA START 'held'; INSERT INTO escrow VALUES (2); XA END 'held'; XA PREPARE 'held'");
    copy.awaitEqual("escrow");
    server.crash();
    source.execute("XA COMMIT 'held'");

    copy.awaitEqual("escrow");
    assertThat(copy.generations("escrow")).as("loads").isOne();
  }

  @Test
  void sessionThatLogsLessCausesALoadAndANewIndexDoesNot() {
    source.execute("CREATE TABLE lean (id int PRIMARY KEY, a int, b int)");
    copy.read("lean");
    source.execute(
        "INSERT INTO lean VALUES (1, 1, 1); CREATE INDEX a ON lean (a); ALTER TABLE lean ADD INDEX (b), DROP INDEX a; FLUSH LOGS; UPDATE lean SET b = 2");
    copy.awaitEqual("lean");
    assertThat(copy.generations("lean")).as("loads").isOne();

    for (String setting : List.of("binlog_row_image = MINIMAL", "binlog_format = STATEMENT")) {
      source.execute("SET " + setting + "; UPDATE lean SET a = a + 1");
      copy.awaitEqual("lean");
    }
    copy.read("kinds?limit=1");
  }

  @Test
  void purgedBinlogLeadsToALoad() {
    source.execute("CREATE TABLE missed (id int PRIMARY KEY)");
    copy.read("missed");
    tidemark.interrupt();
    source.execute("INSERT INTO missed VALUES (1); FLUSH LOGS");
    await()
        .until(() -> {
          source.execute("PURGE BINARY LOGS TO '" + source.position("log").split(":", -1)[0] + "'");
          return source.column("SHOW BINARY LOGS").size() == 1;
        });
    tidemark.start();

    copy.awaitEqual("missed");
  }
}
