package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.connector.capture.Setup;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.testbed.Tidemark;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Triggers on MySQL and MariaDB. */
@Tag("long")
class MySqlTriggersIT extends MySqlContract {
  MySqlTriggersIT() {
    super("triggers");
  }

  @Override
  String login() {
    source.execute(
        """
        CREATE USER keeper@'127.0.0.1'; GRANT PROCESS ON *.* TO keeper@'127.0.0.1';
        GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, TRIGGER, CREATE TEMPORARY TABLES ON shop.* TO keeper@'127.0.0.1';
        GRANT SELECT ON performance_schema.metadata_locks TO keeper@'127.0.0.1'
        """
            .replaceFirst(source.isMariaDb() ? ";\\s+GRANT SELECT ON performance.*" : "^", ""));
    return source.url("keeper");
  }

  @Test
  void writesGoOnWhileTriggersAreOutdatedAndTeardownLeavesNothing() throws SQLException {
    source.execute("CREATE TABLE forms2 (id int AUTO_INCREMENT PRIMARY KEY, a int, b int)");
    copy.read("forms2");
    tidemark
        .process()
        .await(
            "the events to be deleted",
            () -> source.value("SELECT COUNT(*) FROM tidemark_tidemark_events").equals("0"));
    tidemark.interrupt();
    source.execute("DROP TABLE tidemark_tidemark_batches");
    Setup.of(
            ConnectorSettings.parse(
                Map.of(
                    "source.url",
                    source.url(),
                    "capture",
                    "triggers",
                    "kafka.bootstrap.servers",
                    "unused:1")))
        .check();
    assertThat(source.column("SHOW TABLES LIKE 'tidemark%'"))
        .as("after a check")
        .containsExactly("tidemark_tidemark_events");

    source.execute(
        "ALTER TABLE forms2 DROP b; INSERT INTO forms2 (a) VALUES (1); ALTER TABLE forms2 ADD b int; DROP TABLE tidemark_tidemark_events; INSERT INTO forms2 (a) VALUES (2)");
    assertThat(Tidemark.run("teardown", "--source=" + source.url(), "--capture=triggers").status())
        .isZero();
    assertThat(source.column("SHOW TRIGGERS")).isEmpty();
    assertThat(source.column("SHOW TABLES LIKE 'tidemark%'")).isEmpty();

    tidemark.start();
    copy.awaitEqual("forms2");
  }
}
