package dev.tidemark.it;

import dev.tidemark.testbed.Broker;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A log stream that cannot go on must block neither the other tables nor the source. */
@Tag("long")
class StuckLogIT {
  @Test
  void valueThatTheSourceCannotSendFailsOnlyItsTableAndAStuckConnectorLetsGo(
      @TempDir Path directory) {
    try (Postgres postgres = Postgres.start(directory.resolve("postgres"));
        Broker broker = Broker.start(directory.resolve("broker"))) {
      postgres
          .database("postgres")
          .execute("CREATE DATABASE legacy ENCODING 'SQL_ASCII' LOCALE 'C' TEMPLATE template0");
      Database source = postgres.database("legacy");
      source.execute(
          "CREATE TABLE names (id int PRIMARY KEY, name text); CREATE TABLE other (id int PRIMARY KEY)");
      try (Tidemark tidemark =
          Tidemark.start(
                  directory.resolve("up"),
                  "up",
                  "--source",
                  source.url(),
                  "--kafka",
                  broker.address())
              .awaitReady()) {
        Copy copy = new Copy(tidemark, source);
        source.execute("INSERT INTO names VALUES (1, E'caf\\xe9'); INSERT INTO other VALUES (1)");
        copy.awaitState("names", "failed");
        copy.awaitEqual("other");

        // The source could not shut down while a reader that releases nothing stays connected.
        broker.kill();
        source.execute("INSERT INTO other VALUES (2)");
        tidemark
            .process()
            .await(
                "the stream to close",
                () -> source.value("SELECT count(*) FROM pg_stat_replication").equals("0"));
      }
    }
  }
}
