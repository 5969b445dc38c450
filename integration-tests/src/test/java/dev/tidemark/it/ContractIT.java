package dev.tidemark.it;

import dev.tidemark.testbed.MySql;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.SqlDatabase;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/**
 * The contract on each source that needs no container. {@code -Dmysql.home} makes MariaDB MySQL.
 */
class ContractIT {
  abstract static class OnPostgres extends SourceContract {
    private final String level;

    OnPostgres(String capture) {
      super(capture);
      level = capture.equals("log") ? "logical" : "replica";
    }

    @Override
    SqlDatabase open(Path directory) {
      return closedAtTheEnd(
              Postgres.start(directory.resolve("postgres"), Map.of("wal_level", level)))
          .createDatabase("shop");
    }
  }

  abstract static class OnMySql extends SourceContract {
    private final String log;

    OnMySql(String capture) {
      super(capture);
      log = capture.equals("log") ? "--log-bin=binlog" : "--skip-log-bin";
    }

    @Override
    SqlDatabase open(Path directory) {
      return closedAtTheEnd(MySql.start(directory.resolve("mysql"), log)).createDatabase("shop");
    }
  }

  @Nested
  class PostgresLog extends OnPostgres {
    PostgresLog() {
      super("log");
    }
  }

  @Nested
  @Tag("long")
  class PostgresTriggers extends OnPostgres {
    PostgresTriggers() {
      super("triggers");
    }
  }

  @Nested
  @Tag("long")
  class PostgresKeys extends OnPostgres {
    PostgresKeys() {
      super("keys");
    }
  }

  @Nested
  class MySqlLog extends OnMySql {
    MySqlLog() {
      super("log");
    }
  }

  @Nested
  @Tag("long")
  class MySqlTriggers extends OnMySql {
    MySqlTriggers() {
      super("triggers");
    }
  }

  @Nested
  @Tag("long")
  class MySqlKeys extends OnMySql {
    MySqlKeys() {
      super("keys");
    }
  }
}
