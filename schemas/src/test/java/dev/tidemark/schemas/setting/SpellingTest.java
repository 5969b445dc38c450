package dev.tidemark.schemas.setting;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpellingTest {
  private final Spelling spelling =
      new Spelling(
          List.of(
              "tables",
              "tables.exclude",
              "http.port",
              "http.host",
              "shards",
              "kafka.bootstrap.servers"));

  @ParameterizedTest
  @CsvSource({
    "tables.exlude, tables.exclude, true",
    "table.exclude, tables.exclude, true",
    "TABLES_EXCLUDE, tables.exclude, true",
    "shrads, shards, true",
    "kafka.bootstrap.server, kafka.bootstrap.servers, true",
    "port, http.port, false",
    "bootstrap.servers, kafka.bootstrap.servers, false",
    "table.t.exclude, table.t.exclude, false",
    "tables.customers.mask.hmac, table.customers.mask.hmac, true",
    "tokens.app.read, token.app.read, true",
    "tables, tables, false"
  })
  void nearestNameIsFoundAndOnlyACloseOneIsASlip(String typed, String nearest, boolean slip) {
    assertThat(spelling.nearest(typed)).isEqualTo(nearest);
    assertThat(spelling.isSlip(typed)).isEqualTo(slip);
  }

  @Test
  void distanceIsSymmetricAndAtMostTheEditsMade() {
    Random random = new Random(1);
    String name = "store.memory.bytes";
    for (int round = 0; round < 500; round++) {
      StringBuilder typed = new StringBuilder(name);
      int edits = random.nextInt(5);
      for (int edit = 0; edit < edits; edit++) {
        int at = random.nextInt(typed.length());
        typed.replace(at, at + random.nextInt(2), random.nextBoolean() ? "x" : "");
      }
      assertThat(Spelling.distance(name, typed.toString()))
          .isEqualTo(Spelling.distance(typed.toString(), name))
          .isBetween((int) typed.chars().filter(letter -> letter == 'x').count(), edits);
    }
  }
}
