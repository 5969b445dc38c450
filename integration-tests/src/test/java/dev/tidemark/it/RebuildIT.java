package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.testbed.Broker;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Changing the number of shards, by the steps of docs/placement.md. */
@Tag("long")
class RebuildIT {
  @TempDir Path directory;

  @Test
  void aSecondPipelineTakesOverUnderWritesAndOutlivesTheFirst() throws Exception {
    try (Postgres postgres = Postgres.start(directory.resolve("postgres"));
        Broker broker = Broker.start(directory.resolve("broker"));
        Admin admin = broker.admin()) {
      Database source = postgres.createDatabase("shop");
      Bank bank = new Bank(source, Database.ADMIN, 30);
      String from = "--source=" + source.url();
      String kafka = "--kafka=" + broker.address();

      try (Tidemark old = up("old", from, kafka, 2).awaitReady();
          Tidemark next = up("next", from, kafka, 3)) {
        try (Repeater transfers = bank.transfers()) {
          next.awaitReady();
          assertThat(next.post("/v1/verify", "").orThrow().json().findValuesAsText("result"))
              .containsOnly("equal");
          String position = old.get("/v1/tables/checking").orThrow().header("Tidemark-Position");
          assertThat(next.get("/v1/tables/checking", "Tidemark-After", position).status())
              .isEqualTo(200);

          old.interrupt();
          Tidemark.Exit inPlace =
              Tidemark.run(
                  "up",
                  from,
                  kafka,
                  "--name=old",
                  "--shards=3",
                  "--data=" + old.dataDirectory(),
                  "--port=" + Ports.free());
          assertThat(inPlace.status()).isEqualTo(1);
          assertThat(inPlace.stderr()).contains("has 2 shards", "start a second pipeline");

          assertThat(Tidemark.run("teardown", from, "--name=old").status()).isZero();
          List<String> topics =
              admin.listTopics().names().get().stream()
                  .filter(topic -> topic.matches("old[.-].*"))
                  .toList();
          admin.deleteTopics(topics).all().get();
          transfers.awaitRounds(10);
        }

        new Copy(next, source).awaitEqual(Bank.TABLES);
        assertThat(TableTopic.of(next, "checking").generations()).hasSize(1);
        assertThat(admin.listTopics().names().get()).noneMatch(topic -> topic.contains("old"));
        assertThat(source.column("SELECT slot_name FROM pg_replication_slots"))
            .singleElement()
            .asString()
            .startsWith("tidemark_next");
        assertThat(source.value("SELECT relreplident FROM pg_class WHERE relname = 'checking'"))
            .isEqualTo("f");
      }
    }
  }

  private Tidemark up(String name, String source, String kafka, int shards) {
    return Tidemark.start(
        directory.resolve(name), "up", source, kafka, "--name=" + name, "--shards=" + shards);
  }
}
