package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tidemark.client.RemoteReplica;
import dev.tidemark.client.Replica;
import dev.tidemark.schemas.cut.Control;
import dev.tidemark.schemas.cut.Cut;
import dev.tidemark.schemas.cut.Position;
import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Fleet;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Three instances, two workers, a broker and a database, each in a process of its own, under
 * transfers.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("long")
class ClusterIT {
  private static final int FAULTS = Integer.getInteger("faults", 4);
  private static final long SEED = Long.getLong("faults.seed", 1);

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  static Path directory;

  @AutoClose private static Plant plant;
  @AutoClose private static Fleet fleet;
  private static Bank bank;

  @BeforeAll
  static void start() {
    plant = new Plant(directory);
    bank = new Bank(plant.source, Database.ADMIN, 40);
    plant.source.execute(
        """
        CREATE TABLE kinds (id int PRIMARY KEY); INSERT INTO kinds VALUES (1), (2);
        CREATE TABLE early (id int PRIMARY KEY); INSERT INTO early SELECT generate_series(1, 100);
        CREATE TABLE late (id int PRIMARY KEY); INSERT INTO late TABLE early;
        CREATE TABLE cards (id int PRIMARY KEY, account int REFERENCES checking, note text);
        INSERT INTO cards SELECT n, n % 40 + 1, repeat('x', CASE n WHEN 1 THEN 3000000 ELSE n % 50 END) FROM generate_series(1, 5000) n
        """);
    plant.startConnector();
    // The changelog is rewritten and trimmed all through the faults.
    fleet =
        new Fleet(
            directory,
            Map.of("TIDEMARK_CHANGELOG_REWRITE_PAUSE_MS", "4000"),
            plant.broker.address(),
            3);
    fleet.awaitSettled();
  }

  @Test
  @Order(1)
  void anyInstanceAnswersAnyQueryAndCommand() throws Exception {
    assertThat(
            Set.copyOf(
                fleet.get(0).get("/v1/status").json().path("stores").findValuesAsText("instance")))
        .hasSize(3);
    for (Tidemark instance : fleet.all()) {
      Copy copy = new Copy(instance, plant.source);
      copy.awaitEqual("cards", "fees", "kinds");
      copy.awaitRowsAt(
          "/v1/tables/cards?account=in.(3,4)&order=account.desc&limit=250",
          "SELECT * FROM cards WHERE account IN (3, 4)");
      assertThat(
              instance
                  .get("/v1/tables/cards?account=eq.3", "Accept", "application/vnd.pgrst.plan+json")
                  .json()
                  .findValuesAsText("access"))
          .containsExactly("index");
      assertThat(
              instance
                  .post("/v1/verify?table=cards", "")
                  .orThrow()
                  .json()
                  .findValuesAsText("result"))
          .containsExactly("equal");
    }
    try (Repeater transfers = bank.transfers();
        Replica replica = RemoteReplica.of(fleet.get(1).url())) {
      bank.auditReadsAndCommits(replica);
      transfers.requireNoFailure();
    }
  }

  /** Only until the others are found silent: a view needs every shard somewhere. */
  @Test
  @Order(2)
  void aQueryWithTheShardKeyAsksNoOtherInstanceThanItsShards() {
    Tidemark holder =
        fleet.awaitSettled().all().stream()
            .filter(instance -> !Fleet.shardsOf(instance, "owner").isEmpty())
            .min(
                Comparator.comparingInt(
                    instance -> Fleet.shardsOf(instance, "owner", "standby").size()))
            .orElseThrow();
    Set<Integer> owned = Fleet.shardsOf(holder, "owner");
    Object account =
        new Changes(holder)
            .of("checking").stream()
                .filter(change -> owned.contains(change.partition()))
                .findFirst()
                .orElseThrow()
                .key()
                .get("id");
    String ofAll = "/v1/tables/cards?select=count()";
    String ofOne = ofAll + "&account=eq." + account;
    holder.get(ofOne).orThrow();

    List<Tidemark> others = fleet.all().stream().filter(other -> !other.equals(holder)).toList();
    try {
      others.forEach(other -> other.process().pause());
      assertThat(holder.get(ofOne).body()).isEqualTo("[{\"count\":125}]");
      assertThat(holder.get(ofAll).status()).isEqualTo(503);
    } finally {
      others.forEach(other -> other.process().resume());
    }
    fleet.awaitSettled();
  }

  @Test
  @Order(3)
  void aRollingRestartFailsNoRead() throws IOException {
    Set<Tidemark> serving = ConcurrentHashMap.newKeySet();
    serving.addAll(fleet.all());
    try (Repeater transfers = bank.transfers();
        Repeater reads = new Repeater(Duration.ofMillis(10), () -> serving.forEach(bank::audit))) {
      for (Tidemark instance : fleet.all()) {
        serving.remove(instance);
        reads.awaitRound();
        assertThat(instance.interrupt()).isZero();
        if (instance.equals(fleet.get(2))) {
          // This one stays away until the others have made up for it, and comes back without its
          // disk.
          fleet.awaitSettled();
          Utils.delete(instance.dataDirectory().toFile());
        }
        instance.start();
        fleet.awaitSettled();
        serving.add(instance);
      }
      reads.awaitRounds(10);
      transfers.requireNoFailure();
    }
  }

  @Test
  @Order(4)
  void standbysAnswerWhileKafkaCannotGiveAKilledOwnersShardsToOthers() {
    try (Repeater transfers = bank.transfers()) {
      transfers.awaitRounds(50);
      Tidemark owner = fleet.awaitSettled().anOwner();
      plant.broker.process().pause();
      try {
        owner.kill();
        for (Tidemark other : fleet.running()) {
          other
              .process()
              .await(
                  "an answer", () -> other.get("/v1/tables/cards?select=count()").status() == 200);
          bank.audit(other);
          assertThat(other.get("/readyz").status()).isEqualTo(200);
          other
              .process()
              .await(
                  "a refusal",
                  () ->
                      other
                          .get("/v1/tables/cards/2", "Tidemark-Max-Lag-Ms", "1000")
                          .body()
                          .contains("too_stale"));
        }
      } finally {
        plant.broker.process().resume();
        owner.start();
      }
    }
  }

  /** {@code -Dfaults=100 -Dfaults.seed=7} makes a longer run. */
  @Test
  @Order(5)
  void noFaultTearsAReadLosesARowOrDoublesAChange() {
    Random random = new Random(SEED);
    List<Repeater> audits = fleet.all().stream().map(bank::audits).toList();
    try (Repeater transfers =
        new Repeater(Duration.ofMillis(20), () -> plant.unlessSourceIsDown(bank::transfer))) {
      List<Plant.Fault> bag = new ArrayList<>();
      for (int count = 1; count <= FAULTS; count++) {
        if (bag.isEmpty()) {
          bag.addAll(plant.faults(fleet, random));
          Collections.shuffle(bag, random);
        }
        Plant.Fault fault = bag.remove(0);
        System.out.println("Fault " + count + ": " + fault.name());
        fault.cause().run();
        awaitFlow();
        audits.forEach(Repeater::requireNoFailure);
        transfers.requireNoFailure();
      }
    } finally {
      audits.forEach(Repeater::close);
    }
    awaitFlow();
    fleet
        .all()
        .forEach(instance -> new Copy(instance.awaitReady(), plant.source).awaitEqual(Bank.TABLES));
    for (String table : Bank.TABLES) {
      TableTopic topic = TableTopic.of(fleet.get(0), table);
      TableTopic.assertEachChangeStandsOnceInOrder(fleet.get(0), topic.records());
    }
    System.out.println("Answers audited: " + bank.answersAudited());
  }

  /**
   * One instance misses the deletes of {@code early}, which the changelog then forgets. All miss
   * those of {@code late}, which its topic forgets.
   */
  @Test
  @Order(6)
  void instancesThatWereAwayForLongerThanTombstonesStayBringNoDeletedRowBack() throws Exception {
    Tidemark first = fleet.awaitSettled().anOwner();
    List<Tidemark> others = fleet.all().stream().filter(other -> !other.equals(first)).toList();
    Tidemark last = others.get(1);
    TableTopic early = TableTopic.of(first, "early");
    TableTopic late = TableTopic.of(first, "late");
    TableTopic changelog = new TableTopic(late.kafka(), "tidemark-materializer-shards-changelog");
    Set<Integer> loads = early.generations();

    first.interrupt();
    plant.source.execute("DELETE FROM early WHERE id > 10");
    new Copy(last, plant.source).awaitEqual("early");
    awaitTrimOfAllSoFar(changelog);
    others.forEach(Tidemark::interrupt);
    plant.source.execute("DELETE FROM late WHERE id > 10");
    expireTombstones(late);
    Absence.backdate(changelog, directory.resolve("scratch"));
    Absence.backdate(last);
    first.start();
    last.start();

    for (Tidemark instance : fleet.awaitSettled().running()) {
      new Copy(instance, plant.source).awaitEqual("early", "late");
    }
    // Now the stores that the first had as a standby answer too.
    last.interrupt();
    new Copy(first, plant.source).awaitEqual("early", "late");
    assertThat(early.generations())
        .as("loads of the table that the changelog had right")
        .isEqualTo(loads);
  }

  /** A rewrite is due once more has changed than a shard holds. */
  private static void awaitTrimOfAllSoFar(TableTopic changelog) {
    Map<Integer, Long> newest =
        changelog.records().stream()
            .collect(
                Collectors.toMap(ConsumerRecord::partition, ConsumerRecord::offset, Math::max));
    plant
        .broker
        .process()
        .await(
            "the changelog to be trimmed",
            () -> {
              plant.source.execute("UPDATE cards SET note = note");
              return changelog.records().stream()
                  .allMatch(pack -> pack.offset() > newest.get(pack.partition()));
            });
  }

  /** With the cuts so far, which would be as old as the deletes. */
  private static void expireTombstones(TableTopic table) throws Exception {
    plant.broker.process().await("the deletes", () -> hasTombstones(table));
    TableTopic cuts = new TableTopic(table.kafka(), "tidemark.cuts");
    long newest = numbers(cuts).max().orElseThrow();
    try (Compaction compaction = new Compaction(List.of(table, cuts))) {
      plant
          .broker
          .process()
          .await(
              "tombstones and cuts to go",
              () -> {
                compaction.closeSegments();
                return !hasTombstones(table) && numbers(cuts).allMatch(cut -> cut > newest);
              });
      compaction.end();
    }
  }

  private static boolean hasTombstones(TableTopic topic) {
    return topic.records().stream().anyMatch(record -> record.value() == null);
  }

  private static LongStream numbers(TableTopic cuts) {
    return cuts.records().stream()
        .map(record -> Control.FORMAT.decode(record.value()))
        .filter(control -> control.body() instanceof Cut)
        .mapToLong(Control::cut);
  }

  /** A part that is still starting may meet the next fault. */
  private static void awaitFlow() {
    String position = new Copy(fleet.get(0), plant.source).position();
    await()
        .atMost(Duration.ofMinutes(4))
        .pollInSameThread()
        .ignoreExceptionsInstanceOf(IllegalStateException.class)
        .until(() -> {
          plant.restartFailedTask();
          fleet.all().forEach(ClusterIT::supervise);
          return fleet.all().stream().anyMatch(instance -> hasReached(instance, position));
        });
  }

  /** The one reason for an instance to end is that Kafka was down as it started. */
  private static void supervise(Tidemark instance) {
    if (!instance.process().isAlive()) {
      assertThat(instance.output()).contains("cannot be reached");
      instance.start();
    }
  }

  private static boolean hasReached(Tidemark instance, String position) {
    try {
      Answer answer = instance.get("/v1/status");
      return !Position.parse(answer.json().path("position").asText("0/0"))
          .isBefore(Position.parse(position));
    } catch (IllegalStateException stillStarting) {
      return false;
    }
  }
}
