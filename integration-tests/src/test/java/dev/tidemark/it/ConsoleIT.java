package dev.tidemark.it;

import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Needs npm, curl, and Chromium on the path or in {@code -Dchromium}. Screenshots go to {@code
 * target/console}.
 */
@Tag("programs")
class ConsoleIT {
  private static final String ADMIN = "secret-of-the-admin";
  private static final String READER = "secret-of-the-reader";
  private static final String OPERATOR = "secret-of-the-operator";

  @Test
  void worksInChromiumWithTokensAndThousandsOfTables(
      @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
    Program.copy("console", directory, "package.json", "schema.sql", "console.test.mjs");
    Program.install(directory);
    try (Postgres postgres = Postgres.start(directory.resolve("postgres"))) {
      Database source = postgres.createDatabase("shop");
      source.execute(Files.readString(directory.resolve("schema.sql")));
      source.execute(
          "DO $$ BEGIN FOR n IN 1..2000 LOOP EXECUTE format('CREATE TABLE t%s (id int PRIMARY KEY)', n); COMMIT; END LOOP; END $$");
      try (Tidemark up = start(directory, source)) {
        up.process()
            .await("the load", Duration.ofMinutes(10), () -> up.get("/readyz").status() == 200);
        up.post("/v1/suspend/slow", "", "Authorization", "Bearer " + ADMIN).orThrow();
        source.execute("INSERT INTO slow SELECT generate_series(1, 100000)");
        Drift.cause(source, "drifted", "INSERT INTO drifted VALUES (1)");
        try (Repeater _ =
            new Repeater(
                Duration.ofMillis(100), () -> source.execute("INSERT INTO ticks DEFAULT VALUES"))) {
          Program.test(
              directory,
              "console.test.mjs",
              up.url(),
              chromium(directory),
              ADMIN,
              READER,
              OPERATOR,
              Path.of("target/console").toAbsolutePath().toString());
        }
      }
    }
  }

  private static Tidemark start(Path directory, Database source) {
    return Tidemark.start(
        directory.resolve("up"),
        Map.of(
            "TIDEMARK_TOKEN_ADMIN_SECRET",
            ADMIN,
            "TIDEMARK_TOKEN_ADMIN_READ",
            "*",
            "TIDEMARK_TOKEN_ADMIN_OPERATE",
            "true",
            "TIDEMARK_TOKEN_READER_SECRET",
            READER,
            "TIDEMARK_TOKEN_READER_READ",
            "orders",
            "TIDEMARK_TOKEN_OPS_SECRET",
            OPERATOR,
            "TIDEMARK_TOKEN_OPS_OPERATE",
            "true"),
        "up",
        "--source=" + source.url(),
        "--shards=1",
        "--set=max.row.bytes=2000",
        "--set=load.rows.per.second=6000",
        "--set=verify.interval.ms=0");
  }

  private static String chromium(Path directory) throws IOException, InterruptedException {
    return Program.run(directory, List.of("which", System.getProperty("chromium", "chromium")))
        .strip();
  }
}
