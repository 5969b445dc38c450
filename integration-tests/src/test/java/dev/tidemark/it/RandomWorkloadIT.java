package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random writes, schema changes, commands and kills. {@code -Dworkload.seed} and {@code
 * -Dworkload.steps} choose another run; a failure leaves the steps in {@code steps.sql}.
 */
@Tag("long")
class RandomWorkloadIT {
  private static final long SEED = Long.getLong("workload.seed", 1);
  private static final int STEPS = Integer.getInteger("workload.steps", 160);
  private static final int STEPS_PER_KILL = 80;

  /**
   * What random statements run into by themselves: a duplicate key, a name that is taken, and what
   * a partitioned table does not allow. Any other failure may be Tidemark's doing.
   */
  private static final Set<String> OWN_FAULTS = Set.of("23505", "42P07", "42P16", "0A000", "25001");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path directory;

  @AutoClose Postgres postgres;
  @AutoClose Tidemark tidemark;
  private Database source;
  private Copy copy;
  private Random random;
  private RandomSql sql;
  private final StringBuilder steps = new StringBuilder();

  @ParameterizedTest
  @ValueSource(strings = {"SUPERUSER", "NOSUPERUSER"})
  void copyEqualsTheSourceAndNoReadIsTorn(String rights) throws IOException {
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    source.execute(
        """
        CREATE ROLE keeper LOGIN REPLICATION %s;
        ALTER DATABASE shop OWNER TO keeper;
        CREATE SCHEMA wild AUTHORIZATION keeper
        """
            .formatted(rights));
    Bank bank = new Bank(source, "keeper", 40);
    random = new Random(SEED * 31 + rights.hashCode());
    sql = new RandomSql(source, random);
    tidemark =
        Tidemark.start(directory.resolve("up"), "up", "--source", source.url("keeper", "unused"));
    copy = new Copy(tidemark.awaitReady(), source);

    try (Repeater transfers = bank.transfers();
        Repeater audits = bank.audits(tidemark)) {
      for (int step = 1; step <= STEPS; step++) {
        if (step % STEPS_PER_KILL == STEPS_PER_KILL / 2) {
          restart();
        }
        step();
        transfers.requireNoFailure();
        audits.requireNoFailure();
      }
      compare();
    } catch (AssertionError | RuntimeException e) {
      Path file = Files.writeString(directory.resolve("steps.sql"), steps);
      throw new AssertionError("With -Dworkload.seed=" + SEED + ", after the steps in " + file, e);
    }

    copy.awaitEqual(Bank.TABLES);
    assertThat(bank.answersAudited()).isPositive();
    JsonNode findings = tidemark.post("/v1/verify", "").orThrow().json();
    assertThat(findings.findValuesAsText("result")).as(findings.toString()).containsOnly("equal");
  }

  private void step() {
    switch (random.nextInt(25)) {
      case 0, 1 -> compare();
      case 2 -> order("reload", anyTable());
      case 3 -> order(random.nextBoolean() ? "suspend" : "resume", anyTable());
      // Without this, the connector would meet schema changes only in heaps.
      case 4, 5, 6, 7, 8, 9 -> catchUp();
      default -> execute(sql.next());
    }
  }

  private void restart() {
    order("reload", anyTable());
    execute(sql.next());
    note("kill -9");
    tidemark.kill();
    for (int left = random.nextInt(10); left > 0; left--) {
      execute(sql.next());
    }
    note("start");
    tidemark.start();
    tidemark.awaitAlive();
  }

  private void execute(String transaction) {
    steps.append(transaction).append('\n');
    try {
      source.execute("SET ROLE keeper; SET search_path = wild; BEGIN;" + transaction + "COMMIT");
    } catch (IllegalStateException e) {
      if (!(e.getCause() instanceof SQLException cause
          && OWN_FAULTS.contains(cause.getSQLState()))) {
        throw e;
      }
      note("failed: " + cause.getMessage().lines().findFirst().orElseThrow());
    }
  }

  private String anyTable() {
    List<String> all = new ArrayList<>(List.of(Bank.TABLES));
    sql.tables().forEach(table -> all.add("wild." + table));
    return all.get(random.nextInt(all.size()));
  }

  private void order(String action, String table) {
    catchUp();
    note(action + " " + table);
    tidemark.post("/v1/" + action + "/" + table, "").orThrow();
  }

  private void catchUp() {
    note("catch up");
    copy.awaitAnswer("/v1/catalog").orThrow();
  }

  private void compare() {
    note("compare");
    List<String> tables = sql.tables().stream().map(table -> "wild." + table).toList();
    List<String> served = new ArrayList<>();
    for (JsonNode table : copy.awaitAnswer("/v1/catalog").orThrow().json().path("tables")) {
      served.add(table.path("name").asText());
      if (table.path("state").asText().equals("suspended")) {
        order("resume", table.path("name").asText());
      }
    }
    assertThat(served)
        .filteredOn(name -> name.startsWith("wild."))
        .containsExactlyInAnyOrderElementsOf(tables);
    copy.awaitEqual(tables.toArray(String[]::new));
  }

  private void note(String event) {
    steps.append("-- ").append(event).append('\n');
  }
}
