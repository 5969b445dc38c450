package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.schemas.wire.WireFormat;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A pipeline that gets a registry after its first start, and the stock clients that read it. */
@Tag("long")
class RegistryIT {
  private static final String WRITES =
      """
      CREATE TABLE %1$s (id int PRIMARY KEY, name text, price numeric(8, 2), day date);
      INSERT INTO %1$s VALUES (1, 'bolt', 1.25, '2024-02-29')
      """;

  @TempDir static Path directory;
  @AutoClose private static Tidemark tidemark;
  @AutoClose private static Postgres postgres;
  @AutoClose private static StandInRegistry registry;
  private static Database source;
  private static Copy copy;

  /** The table "early" is older than the setting. */
  @BeforeAll
  static void start() throws Exception {
    registry = new StandInRegistry(directory);
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    source.execute(WRITES.formatted("early"));
    Path file = Files.writeString(directory.resolve("settings.properties"), "");
    tidemark =
        Tidemark.start(
            directory.resolve("up"),
            "up",
            "--source=" + source.url(),
            "--shards=1",
            "--set=before.on.update=true",
            "--config=" + file);
    copy = new Copy(tidemark.awaitReady(), source);
    tidemark.interrupt();

    Properties settings = new Properties();
    settings.putAll(registry.settings());
    try (Writer out = Files.newBufferedWriter(file)) {
      settings.store(out, null);
    }
    tidemark.start();
    tidemark.awaitReady();
    create("parts");
    source.execute("UPDATE parts SET name = 'nut', price = 2.50; DELETE FROM parts");
    copy.awaitEqual("early", "parts");
  }

  private static void create(String table) {
    source.execute(WRITES.formatted(table));
    copy.awaitEqual(table);
  }

  private static List<ConsumerRecord<byte[], byte[]>> records(String table) {
    return TableTopic.of(tidemark, table).records();
  }

  private static List<String> ops(String table) {
    return new Changes(tidemark).of(table).stream().map(Changes.Change::op).toList();
  }

  @Test
  void recordsCarryTheIdsOfTheTopicsSubjects() {
    List<ConsumerRecord<byte[], byte[]>> records = records("parts");

    assertThat(records.stream().map(record -> WireFormat.schemaId(record.key())).distinct())
        .isEqualTo(registry.ids("tidemark.public.parts-key"));
    assertThat(
            records.stream().limit(3).map(record -> WireFormat.schemaId(record.value())).distinct())
        .isEqualTo(registry.ids("tidemark.public.parts-value"));
    assertThat(new Changes(tidemark).everyByte() + tidemark.output())
        .doesNotContain(StandInRegistry.USER_INFO, StandInRegistry.STORE_PASSWORD);
  }

  @Test
  void anOlderTableKeepsItsRecordsReadableAndLosesItsOldKeysBeforeItLoadsAgain() {
    assertThat(ops("early")).containsExactly("r", "d", "tombstone", "r");
    assertThat(records("early"))
        .extracting(record -> WireFormat.schemaId(record.key()) < WireFormat.FIRST_FIXED_ID)
        .containsExactly(false, false, false, true);
  }

  @Test
  void anOutageStopsOnlyAtANewSchemaAndLosesNoChange() throws IOException {
    create("patient");
    registry.close();
    try {
      source.execute("UPDATE patient SET name = 'during'");
      copy.awaitEqual("patient");
      source.execute("ALTER TABLE patient ADD size int");
      for (int size = 1; size <= 3; size++) {
        source.execute("UPDATE patient SET size = " + size);
      }
      tidemark
          .process()
          .await(
              "word of the outage",
              () -> tidemark.get("/v1/status").body().contains("cannot be reached"));
      assertThat(tidemark.get("/v1/tables/patient/1").orThrow().json().has("size")).isFalse();
    } finally {
      registry.start();
    }

    copy.awaitEqual("patient");
    assertThat(ops("patient")).containsExactly("r", "u", "u", "u", "u");
    assertThat(registry.ids("tidemark.public.patient-value")).hasSize(2);
  }

  @Test
  void anIncompatibleSchemaFailsOnlyItsTableUntilTheRemedyIsFollowed() {
    create("retyped");
    create("bystander");
    source.execute("ALTER TABLE retyped ALTER name TYPE int USING 7; UPDATE bystander SET id = 2");

    copy.awaitState("retyped", "failed");
    copy.awaitEqual("bystander");
    assertThat(copy.status("retyped").toString())
        .contains("incompatible", "/config/tidemark.public.retyped-value", "tidemark reload");

    registry.allowAnything("tidemark.public.retyped-value");
    tidemark.post("/v1/reload/retyped", "").orThrow();
    copy.awaitEqual("retyped");
  }

  @Test
  void aSchemaThatComesBackKeepsItsIdButAColumnThatComesBackIsNew() {
    create("fickle");
    for (String change : List.of("RENAME name TO label", "RENAME label TO name")) {
      source.execute("ALTER TABLE fickle " + change);
      copy.awaitEqual("fickle");
    }
    assertThat(registry.ids("tidemark.public.fickle-value")).hasSize(2);

    source.execute("ALTER TABLE fickle DROP day, ADD day date");
    copy.awaitEqual("fickle");
    assertThat(registry.ids("tidemark.public.fickle-value")).hasSize(3);
  }

  @Test
  void flinkReadsThroughTheRegistryAndThroughTheMaterializer() throws Exception {
    Map<String, String> secured = new HashMap<>(registry.settings());
    secured.put("basic.auth.credentials.source", "USER_INFO");
    secured.put("basic.auth.user.info", StandInRegistry.USER_INFO);
    String[] expected = {
      "+I(1,bolt,1.25,19782)",
      "-U(1,bolt,1.25,19782)",
      "+U(1,nut,2.50,19782)",
      "-D(1,nut,2.50,19782)"
    };

    assertThat(FlinkFormat.read(records("parts"), registry.url(), secured))
        .containsExactly(expected);
    assertThat(FlinkFormat.read(records("parts"), ownRegistry(), Map.of()))
        .containsExactly(expected);
    assertThat(FlinkFormat.read(records("early"), ownRegistry(), Map.of()))
        .containsExactly(expected[0], "-D(1,bolt,1.25,19782)", expected[0]);
  }

  @Test
  @Tag("programs")
  void confluentsNodeClientReadsThroughTheRegistryAndThroughTheMaterializer() throws Exception {
    Path node = Files.createDirectory(directory.resolve("node"));
    Program.copy("registry", node, "package.json", "read.cjs");
    Program.install(node);
    String[] expected = {"1 r bolt", "1 u nut", "1 d nut", "1 tombstone"};

    assertThat(readInNode(node, "parts", registry.url())).containsExactly(expected);
    assertThat(readInNode(node, "parts", ownRegistry())).containsExactly(expected);
    assertThat(readInNode(node, "early", ownRegistry()))
        .containsExactly("1 r bolt", "1 d bolt", "1 tombstone", "1 r bolt");
  }

  private static List<String> readInNode(Path node, String table, String url) throws Exception {
    List<String> command =
        List.of(
            "node",
            "--no-deprecation",
            "read.cjs",
            "tidemark.public." + table,
            url,
            url.equals(registry.url()) ? StandInRegistry.USER_INFO : "",
            registry.certificate.toString());
    try (Program reader = new Program(node, command)) {
      return records(table).stream()
          .map(record -> reader.ask(base64(record.key()) + " " + base64(record.value())))
          .toList();
    }
  }

  private static String base64(byte[] bytes) {
    return bytes == null ? "" : Base64.getEncoder().encodeToString(bytes);
  }

  private static String ownRegistry() {
    return tidemark.url() + "/registry";
  }
}
