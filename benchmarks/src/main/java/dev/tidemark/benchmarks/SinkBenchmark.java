package dev.tidemark.benchmarks;

import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.JavaProcess;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.apache.kafka.common.utils.Utils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Each sink is timed as a user runs it, from the command's start to its exit. */
@Command(
    name = "sinks",
    description =
        "Times the warehouse beside JDBC upserts, a merge of many tables, and the archive.",
    mixinStandardHelpOptions = true)
final class SinkBenchmark implements Callable<Integer> {

  /** What is timed. */
  enum Job {
    MERGE,
    MANY,
    SORT
  }

  @Option(
      names = "--jobs",
      split = ",",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Job> jobs = List.of(Job.values());

  @Option(names = "--changes", description = "In a merge. Default: ${DEFAULT-VALUE}.")
  private int changes = 1_000_000;

  @Option(names = "--tables", description = "Default: ${DEFAULT-VALUE}.")
  private int tables = 2000;

  @Option(
      names = "--day",
      description = "Changes in the day that is sorted. Default: ${DEFAULT-VALUE}.")
  private long day = 50_000_000;

  @Option(names = "--runs", description = "Of the merge. Default: ${DEFAULT-VALUE}.")
  private int runs = 3;

  private Path directory = Path.of("benchmarks/target/runs");
  private String kafka = "";

  @Override
  public Integer call() throws IOException, SQLException {
    directory =
        Files.createTempDirectory(Files.createDirectories(directory), "sinks-").toAbsolutePath();
    try (Postgres postgres = Postgres.start(directory.resolve("postgres"), Benchmark.POSTGRES)) {
      for (Job job : jobs) {
        Database source = postgres.createDatabase(job.name().toLowerCase(Locale.ROOT));
        Orders orders = new Orders(source, Shape.ORDERS, job == Job.MANY ? 2 : changes);
        orders.create(job == Job.MANY ? tables - 1 : 0);
        try (Tidemark up =
            Tidemark.start(
                directory.resolve(source.name()),
                "up",
                "--source=" + source.url(),
                "--set=verify.interval.ms=0")) {
          up.process()
              .await("the load", Duration.ofMinutes(10), () -> up.get("/readyz").status() == 200);
          kafka = up.get("/v1/status").json().path("kafka").asText();
          Database house = postgres.createDatabase(source.name() + "_house");
          switch (job) {
            case MERGE -> merge(up, source, orders, house);
            case MANY -> many(up, source, house);
            case SORT -> sort();
          }
        }
      }
    }
    Utils.delete(directory.toFile());
    return 0;
  }

  private void merge(Tidemark up, Database source, Orders orders, Database house)
      throws SQLException {
    mergeInto(house, "First merge");
    for (int run = 0; run < runs; run++) {
      orders.change(changes, 100);
      awaitCaughtUp(up, source);
      mergeInto(house, "Merge");
      if (!Totals.of(house).equals(orders.totals())) {
        throw new IllegalStateException(
            "The warehouse differs from the source, so the times are void.");
      }
      for (Upserts.Way way : Upserts.WAYS) {
        house.execute(
            "CREATE TABLE upserted AS TABLE orders; ALTER TABLE upserted ADD PRIMARY KEY (id)");
        house.execute("VACUUM ANALYZE");
        Upserts.time(house, way, changes);
        house.execute("DROP TABLE upserted");
      }
    }
  }

  private void many(Tidemark up, Database source, Database house) {
    mergeInto(house, "First merge of " + tables + " tables");
    source.execute(
        "DO $$ BEGIN FOR n IN 1..%d LOOP EXECUTE format('INSERT INTO t%%s SELECT i, i FROM generate_series(1, %d) i ON CONFLICT (id) DO UPDATE SET name = excluded.name', n); COMMIT; END LOOP; END $$"
            .formatted(tables - 1, changes / (tables - 1) + 1));
    awaitCaughtUp(up, source);
    mergeInto(house, "Merge of " + tables + " tables");
  }

  /**
   * The day is made of copies of one archived change, and put where a crash after a commit would
   * leave it.
   */
  private void sort() throws IOException, SQLException {
    Path archive = directory.resolve("archive");
    time("Archive intake", "archive", "--to=" + archive);
    String serial =
        Answer.parse(Files.readString(archive.resolve("contents.json")))
            .at("/value/watermark/serial")
            .asText();
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duckDb.createStatement()) {
      for (int hour = 0; hour < 24; hour++) {
        for (boolean main : List.of(true, false)) {
          Path split =
              Files.createDirectories(
                  archive.resolve(
                      ".intake/"
                          + serial
                          + "/public.orders/2020-01-01/_split="
                          + (main ? "most" : "rest")));
          long from = hour * day / 24;
          long most = from + day / 24 * 9 / 10;
          statement.execute(
              "COPY (SELECT o.* REPLACE (unhex(printf('%%016x', hash(i) %% 9999991)) AS _key, i // 999 AS _cut, i * 99 AS _place, i AS _sequence, printf('0/%%X', i * 99) AS _position, i::VARCHAR AS _tx, (hash(i) %% 9999991)::BIGINT AS id, md5(i::VARCHAR) AS note, (i %% 99991)::INTEGER AS quantity) FROM (FROM read_parquet('%s/tables/public.orders/*/*/*.parquet', hive_partitioning = false) LIMIT 1) o, range(%d, %d) r (i)) TO '%s/%d.1.parquet' (FORMAT parquet)"
                  .formatted(
                      archive,
                      main ? from : most,
                      main ? most : (hour + 1) * day / 24,
                      split,
                      hour));
        }
      }
      time("Sorting a day of " + day + " changes", "archive", "--to=" + archive);
      try (ResultSet sorted =
          statement.executeQuery(
              "SELECT count(*) FROM '"
                  + archive
                  + "/tables/public.orders/2020-01-01/*/sorted-*.parquet'")) {
        if (!sorted.next() || sorted.getLong(1) != day) {
          throw new IllegalStateException("The sorted files lack changes.");
        }
      }
    }
  }

  private static void awaitCaughtUp(Tidemark up, Database source) {
    String position = source.position("log");
    up.process()
        .await(
            "the copy to catch up",
            Duration.ofMinutes(10),
            () -> up.get("/v1/tables/orders?limit=1", "Tidemark-After", position).status() == 200);
  }

  private void mergeInto(Database house, String title) {
    time(title + ", PostgreSQL", "warehouse", "--into=" + house.jdbcUrl());
    time(
        title + ", DuckDB",
        "warehouse",
        "--into=jdbc:duckdb:" + directory.resolve(house.name() + ".duckdb"));
  }

  private void time(String title, String command, String target) {
    long began = System.nanoTime();
    long peak = 0;
    JavaProcess process =
        Tidemark.spawn(
            directory.resolve("sink.log"), command, target, "--kafka=" + kafka, "--once");
    for (; process.isAlive(); LockSupport.parkNanos(20_000_000)) {
      peak = Math.max(peak, process.peakResidentBytes().orElse(0));
    }
    if (process.awaitExit() != 0) {
      throw new IllegalStateException(process.output());
    }
    long count =
        Pattern.compile("(?m)^([\\d,]+) changes, up to")
            .matcher(process.output())
            .results()
            .mapToLong(found -> Long.parseLong(found.group(1).replace(",", "")))
            .sum();
    double seconds = (System.nanoTime() - began) / 1e9;
    System.out.printf(
        Locale.ROOT,
        "%s: %,d changes read, %.1f s, %.1f thousand a second, peak %d MB%n",
        title,
        count,
        seconds,
        count / seconds / 1e3,
        peak / 1_000_000);
  }
}
