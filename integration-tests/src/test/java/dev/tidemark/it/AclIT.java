package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.testbed.ConnectWorker;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Deploy;
import dev.tidemark.testbed.Fleet;
import dev.tidemark.testbed.Ports;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Project;
import dev.tidemark.testbed.SecuredKafka;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.errors.TransactionalIdAuthorizationException;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Every part on three brokers with TLS, a login of its own, and only the ACLs of the manual. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class AclIT {
  private static final List<String> USERS =
      List.of("worker", "connector", "materializer", "replica", "up");
  private static final Pattern ACL_ROW =
      Pattern.compile("(?m)^\\| `(\\w+)` \\| (\\w+) \\| `([^`*]+)(\\*?)` \\| ([\\w, ]+) \\|");

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path directory;

  @AutoClose static Postgres postgres;
  @AutoClose static SecuredKafka kafka;
  @AutoClose static ConnectWorker worker;
  @AutoClose static Fleet fleet;
  static Database source;
  static Bank bank;

  @BeforeAll
  static void start() throws Exception {
    kafka = SecuredKafka.start(directory.resolve("kafka"), USERS);
    try (Admin admin = kafka.broker(1).admin()) {
      admin.createAcls(documentedAcls()).all().get();
    }
    postgres = Postgres.start(directory.resolve("postgres"));
    source = postgres.createDatabase("shop");
    bank = new Bank(source, Database.ADMIN, 40);

    var settings = new HashMap<String, String>();
    for (String client : List.of("", "producer.", "consumer.", "admin.")) {
      settings.putAll(kafka.client(client, "worker"));
    }
    worker =
        ConnectWorker.start(
            ConnectWorker.Release.CURRENT,
            directory.resolve("worker"),
            kafka.address(),
            settings,
            Map.of(
                "TIDEMARK_SOURCE_PASSWORD",
                "unused",
                "TIDEMARK_KAFKA_LOGIN",
                SecuredKafka.login("connector", SecuredKafka.password("connector"))),
            List.of());
    worker.create("tidemark", config());
    worker.awaitRunning("tidemark");

    Map<String, String> environment = environment("materializer");
    // Longer than any wait here, so only a peer can take a dead instance out of the group.
    environment.put("TIDEMARK_KAFKA_MAIN_CONSUMER_SESSION_TIMEOUT_MS", "280000");
    fleet = new Fleet(directory, environment, kafka.address(), 2);
    fleet.awaitSettled();
  }

  private static Map<String, String> environment(String user) {
    var environment = new HashMap<String, String>();
    kafka
        .client("tidemark.kafka.", user)
        .forEach((name, value) ->
            environment.put(name.toUpperCase(Locale.ROOT).replace('.', '_'), value));
    return environment;
  }

  private static String logs(Tidemark tidemark) throws IOException {
    return tidemark.output() + Files.readString(tidemark.dataDirectory().resolve("tidemark.log"));
  }

  private static Map<String, String> config() {
    Map<String, String> config = Deploy.connector("connector-sasl.json");
    config.putAll(Map.of("source.url", source.url(), "shards", "2"));
    var own = new HashMap<>(kafka.client("kafka.", "connector"));
    own.remove("kafka.sasl.jaas.config");
    config.putAll(own);
    return config;
  }

  private static List<AclBinding> documentedAcls() throws IOException {
    var acls = new ArrayList<AclBinding>();
    Matcher row = ACL_ROW.matcher(Files.readString(Project.root().resolve("docs/acls.md")));
    while (row.find()) {
      var resource =
          new ResourcePattern(
              ResourceType.valueOf(constant(row.group(2))),
              row.group(3),
              row.group(4).isEmpty() ? PatternType.LITERAL : PatternType.PREFIXED);
      for (String operation : row.group(5).split(", ", -1)) {
        acls.add(
            new AclBinding(
                resource,
                new AccessControlEntry(
                    "User:" + row.group(1),
                    "*",
                    AclOperation.valueOf(constant(operation)),
                    AclPermissionType.ALLOW)));
      }
    }
    return acls;
  }

  private static String constant(String camelCase) {
    return camelCase.replaceAll("\\B(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
  }

  @Test
  void validationSaysThatKafkaRefusedTheLogin() {
    Map<String, String> config = config();
    config.put("kafka.sasl.jaas.config", SecuredKafka.login("connector", "mistyped"));

    assertThat(worker.validation(config).body())
        .contains("Kafka refused the login")
        .doesNotContain("mistyped");
  }

  @Test
  void serveDoesNotQuoteAMalformedLogin() {
    Tidemark.Exit exit =
        Tidemark.run(
            "serve",
            "--kafka=" + kafka.address(),
            "--data=" + directory.resolve("refused"),
            "--port=" + Ports.free(),
            "--set=kafka.security.protocol=SASL_SSL",
            "--set=kafka.sasl.jaas.config=Module required stray;");

    assertThat(exit.stderr()).contains("is missing or malformed").doesNotContain("stray");
  }

  @Test
  void materializerMayFenceItsOwnProducersAndNoOthers() throws Exception {
    try (Admin admin = Admin.create(new HashMap<>(kafka.client("", "materializer")))) {
      admin.fenceProducers(List.of("tidemark-materializer-gone-1")).all().get();
      assertThatThrownBy(() -> admin.fenceProducers(List.of("connect-tidemark-0")).all().get())
          .hasCauseInstanceOf(TransactionalIdAuthorizationException.class);
    }
  }

  @Test
  void upRunsAPipelineOfItsOwnWithOneLogin() throws IOException {
    Database other = postgres.createDatabase("other");
    other.execute("CREATE TABLE notes (id int PRIMARY KEY); INSERT INTO notes VALUES (1)");
    try (Tidemark up =
        Tidemark.start(
            directory.resolve("up"),
            environment("up"),
            "up",
            "--source=" + other.url(),
            "--kafka=" + kafka.address(),
            "--name=solo",
            "--shards=1")) {
      up.awaitReady();
      other.execute("INSERT INTO notes VALUES (2)");
      new Copy(up, other).awaitEqual("notes");
      assertThat(up.post("/v1/verify", "").orThrow().json().findValuesAsText("result"))
          .containsExactly("equal");
      assertThat(logs(up)).doesNotContain("-secret", "AuthorizationException");
    }
  }

  @Test
  @Order(Integer.MAX_VALUE - 1)
  void anInstanceTakesItsKilledPeerOutOfTheGroupAndOwnsItsShards() {
    try (Repeater transfers = bank.transfers()) {
      transfers.awaitRounds(20);
      fleet.awaitSettled().anOwner().kill();
      Tidemark left = fleet.running().get(0);
      left.process()
          .await(
              "both shards",
              Duration.ofSeconds(40),
              () -> Fleet.shardsOf(left, "owner").size() == 2);
    }
    new Copy(fleet.running().get(0), source).awaitEqual(Bank.TABLES);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void copyStaysWholeAndCurrentWhenABrokerIsKilled() throws Exception {
    Tidemark serve = fleet.running().get(0);
    Copy copy = new Copy(serve, source);
    try (var embedded =
            new EmbeddedCopy(
                source, directory.resolve("replica"), kafka.client("kafka.", "replica"));
        Admin admin = kafka.broker(1).admin()) {
      try (Repeater transfers = bank.transfers();
          Repeater audits = bank.audits(serve)) {
        transfers.awaitRounds(20);
        int coordinator =
            admin
                .describeTransactions(List.of("connect-tidemark-0"))
                .description("connect-tidemark-0")
                .get()
                .coordinatorId();
        kafka.broker(coordinator).kill();
        source.execute("CREATE TABLE later (id int PRIMARY KEY); INSERT INTO later VALUES (1)");
        copy.awaitEqual("later");
        audits.awaitRounds(10);
      }
      copy.awaitEqual(Bank.TABLES);
      embedded.awaitEqual("checking");
    }
    assertThat(Tidemark.run("verify", "--url", serve.url()).status()).isZero();
    worker.requireNotFailed("tidemark");
    assertThat(worker.process().output() + logs(fleet.get(0)) + logs(fleet.get(1)))
        .doesNotContain("-secret", "AuthorizationException");
  }
}
