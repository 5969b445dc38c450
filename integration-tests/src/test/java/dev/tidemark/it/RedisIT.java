package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tidemark.schemas.cut.Position;
import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.JavaProcess;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Tidemark;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.resps.StreamEntry;

/** Needs {@code redis-server}. */
@Tag("programs")
class RedisIT extends SinkBed {
  private final int port = Ports.free();
  @AutoClose JavaProcess server;

  @BeforeAll
  void startRedis() {
    server =
        JavaProcess.ofProgram(
            directory.resolve("redis.log"),
            "redis-server",
            "--port",
            "" + port,
            "--bind",
            "127.0.0.1",
            "--save",
            "",
            "--dir",
            directory.toString(),
            "--requirepass",
            "p@ss");
    server.awaitOrKill("Redis to answer", () -> entries(0, "none").isEmpty());
  }

  private String url(int database) {
    return "redis://:p%40ss@127.0.0.1:" + port + "/" + database;
  }

  private List<Map<String, String>> entries(int database, String table) {
    try (Jedis redis = new Jedis(URI.create(url(database)))) {
      return redis.xrange("tidemark:public." + table, "-", "+").stream()
          .map(StreamEntry::getFields)
          .toList();
    }
  }

  /** What a consumer ends with that applies each entry in turn. */
  private List<JsonNode> replay(int database, String table) {
    Map<String, Map<String, String>> keyed = new HashMap<>();
    List<JsonNode> bag = new ArrayList<>();
    for (Map<String, String> entry : entries(database, table)) {
      boolean removes = entry.get("op").equals("d");
      if (entry.containsKey("key")) {
        keyed.compute(
            entry.get("key"),
            (_, held) ->
                !removes
                    ? entry
                    : held == null
                            || entry.containsKey("tx")
                            || held.get("generation").equals(entry.get("generation"))
                        ? null
                        : held);
      } else if (entry.containsKey("row")) {
        assertThat(
                removes
                    ? bag.remove(Answer.parse(entry.get("row")))
                    : bag.add(Answer.parse(entry.get("row"))))
            .isTrue();
      }
    }
    return Stream.concat(
            keyed.values().stream().map(entry -> Answer.parse(entry.get("row"))), bag.stream())
        .toList();
  }

  @Test
  void killAtAnyStepLeavesWholeTransactionsOnceAndInOrder() throws Exception {
    int kills =
        sinks.killAtEachStep(
            directory,
            "redis",
            url(1),
            BANK,
            this::transferSome,
            () ->
                assertThat(
                        Stream.of(Bank.TABLES)
                            .flatMap(table -> replay(1, table).stream())
                            .mapToLong(row -> row.path("amount").asLong())
                            .sum())
                    .isZero());

    assertThat(kills).isEqualTo(3);
    sinks.redis(url(1), BANK);
    for (String table : Bank.TABLES) {
      Rows.of(replay(1, table)).assertSameAs(Rows.of(source, "TABLE " + table), table);
      List<Map<String, String>> changes =
          entries(1, table).stream().filter(entry -> entry.containsKey("row")).toList();
      assertThat(changes)
          .hasSize(
              (int)
                  TableTopic.of(tidemark, table).records().stream()
                      .filter(record -> record.value() != null)
                      .count());
      assertThat(changes.stream().map(entry -> Position.parse(entry.get("position"))).toList())
          .isSorted();
    }
  }

  @Test
  void runningCommandFollowsValuesAndTruncation() {
    try (JavaProcess running =
        Tidemark.spawn(
            directory.resolve("running.log"), "redis", "--kafka=" + kafka, "--to=" + url(2))) {
      for (String step :
          List.of(
              KINDS + "; ALTER TABLE " + KINDS_SQL + " RENAME TO kinds",
              "DELETE FROM kinds WHERE n = 4",
              "ALTER TABLE kinds ALTER n TYPE bigint",
              "TRUNCATE kinds; INSERT INTO kinds (k, n) VALUES ('z', 9)")) {
        source.execute(step);
        Rows expected = Rows.of(source, "TABLE kinds");
        running.await(step, () -> Rows.of(replay(2, "kinds")).equals(expected));
      }
    }
    assertThat(entries(2, "kinds")).anyMatch(entry -> "live".equals(entry.get("state")));
  }

  @Test
  void keyOfAnotherTypeOrAWrongPasswordStopsItBeforeAnythingIsAdded() {
    try (Jedis redis = new Jedis(URI.create(url(3)))) {
      redis.set("tidemark:public.savings", "taken");
      assertThatThrownBy(() -> sinks.redis(url(3), BANK)).hasMessageContaining("WRONGTYPE");
      redis.aclSetUser("narrow", "on", "nopass", "~*", "+@all", "-xadd");
      assertThatThrownBy(() -> sinks.redis(url(3).replace("//:", "//narrow:"), "checking"))
          .hasMessageContaining("NOPERM");
      assertThat(redis.dbSize()).isOne();
    }
    assertThatThrownBy(() -> sinks.redis("redis://u:secret@my_redis:6379", BANK))
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> sinks.redis(url(3).replace("p%40ss", "guess"), BANK))
        .hasMessageContaining("--to")
        .hasMessageNotContaining("guess");
  }
}
