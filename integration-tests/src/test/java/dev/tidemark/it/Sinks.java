package dev.tidemark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.tidemark.schemas.table.TablePatterns;
import dev.tidemark.schemas.topic.Pipeline;
import dev.tidemark.sinks.archive.Archive;
import dev.tidemark.sinks.read.Kafka;
import dev.tidemark.sinks.read.Progress;
import dev.tidemark.sinks.read.Pump;
import dev.tidemark.sinks.read.Sink;
import dev.tidemark.sinks.read.Watermark;
import dev.tidemark.sinks.redis.RedisStreams;
import dev.tidemark.sinks.warehouse.Warehouse;
import dev.tidemark.testbed.ClassPaths;
import dev.tidemark.testbed.JavaProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;

/** Runs a sink up to the newest cut, here or in a process that halts after one of its steps. */
class Sinks implements Progress {
  private static final int HALTED = 99;

  final List<String> notes = new CopyOnWriteArrayList<>();
  private final String kafka;
  private final String name;
  private int stepsLeft = Integer.MAX_VALUE;

  Sinks(String kafka, String name) {
    this.kafka = kafka;
    this.name = name;
  }

  public static void main(String[] arguments) throws Exception {
    Sinks sinks = new Sinks(arguments[0], "tidemark");
    sinks.stepsLeft = Integer.parseInt(arguments[1]);
    String tables = arguments[4];
    switch (arguments[2]) {
      case "warehouse" -> sinks.warehouse(arguments[3], null, tables);
      case "redis" -> sinks.redis(arguments[3], tables);
      default -> sinks.archive(Path.of(arguments[3]), true, tables);
    }
    System.exit(0);
  }

  /**
   * Kills the sink after its first step, then after its second, and so on until it gets through.
   * Returns how often.
   */
  int killAtEachStep(
      Path directory,
      String sink,
      String target,
      String tables,
      Repeater.Step before,
      Repeater.Step after)
      throws Exception {
    for (int step = 1; ; step++) {
      before.run();
      JavaProcess process =
          JavaProcess.start(
              directory.resolve(sink + ".log"),
              ClassPaths.current(),
              List.of(),
              Map.of(),
              Sinks.class.getName(),
              kafka,
              "" + step,
              sink,
              target,
              tables);
      int status = process.awaitExit();
      assertThat(status).as(process.output()).isIn(0, HALTED);
      after.run();
      if (status == 0) {
        return step - 1;
      }
    }
  }

  Warehouse warehouse(String url, String schema, String tables, String... asText)
      throws InterruptedException {
    Warehouse warehouse =
        new Warehouse(
            new Warehouse.Options(url, name, schema, Set.of(asText), Duration.ZERO), this);
    pump(warehouse, tables).once();
    return warehouse;
  }

  void redis(String url, String tables) throws IOException, InterruptedException {
    try (RedisStreams streams = new RedisStreams(url, name, 0, this)) {
      pump(streams, tables).once();
    }
  }

  void archive(Path directory, boolean sort, String tables)
      throws IOException, InterruptedException {
    try (Archive archive =
        new Archive(directory, Duration.ofHours(1), Map.of("trades", "pair"), this)) {
      pump(archive, tables).once();
      if (sort) {
        archive.sorter().sortBefore(LocalDate.now(ZoneOffset.UTC).plusDays(1));
      }
    }
  }

  /** The same, but it does something each time that it has made this step. */
  Sinks after(String awaited, Repeater.Step action) {
    return new Sinks(kafka, name) {
      @Override
      public synchronized void stepped(String step) {
        if (step.equals(awaited)) {
          assertDoesNotThrow(action::run);
        }
      }
    };
  }

  Pump pump(Sink sink, String tables) {
    return new Pump(
        new Kafka(Map.of("bootstrap.servers", kafka), new Pipeline(name)),
        sink,
        new TablePatterns(List.of(tables.split(",", -1)))::matches,
        this);
  }

  @Override
  public synchronized void stepped(String step) {
    if (--stepsLeft == 0) {
      Runtime.getRuntime().halt(HALTED);
    }
  }

  @Override
  public void reading(long changes, long expected) {}

  @Override
  public void committed(Watermark watermark, long changes) {}

  @Override
  public void note(String message) {
    notes.add(message);
  }
}
