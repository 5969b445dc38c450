package dev.tidemark.cli;

import static java.util.Objects.requireNonNullElse;

import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.schemas.table.TablePatterns;
import dev.tidemark.schemas.topic.Pipeline;
import dev.tidemark.sinks.read.Kafka;
import dev.tidemark.sinks.read.Pump;
import dev.tidemark.sinks.read.Sink;
import dev.tidemark.sinks.redis.RedisStreams;
import dev.tidemark.sinks.warehouse.Warehouse;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The commands that feed a sink from the topics. */
abstract class SinkCommand implements Callable<Integer> {
  @Mixin private KafkaOption kafka = new KafkaOption();

  @Option(names = "--once", description = "Go up to the newest cut, and exit.", order = 3)
  boolean once;

  @Mixin private Settings settings = new Settings();

  final SinkProgress progress = new SinkProgress();

  abstract int run(Map<String, String> all, Pipeline pipeline)
      throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    Map<String, String> all = kafka.addTo(settings).gather();
    Settings.require(all, ConnectorSettings.KAFKA_SERVERS, "--kafka");
    int status = run(all, pipeline(all));
    progress.report();
    return status;
  }

  private static Pipeline pipeline(Map<String, String> all) {
    try {
      return new Pipeline(all.getOrDefault(ConnectorSettings.PIPELINE_NAME, "tidemark"));
    } catch (IllegalArgumentException e) {
      throw new ConfigException("Check --name: " + e.getMessage() + ".");
    }
  }

  final void feed(Map<String, String> all, Sink sink, boolean once) throws InterruptedException {
    Pump pump =
        new Pump(
            new Kafka(
                Utils.entriesWithPrefix(
                    new HashMap<String, Object>(all), ConnectorSettings.KAFKA_PREFIX),
                pipeline(all)),
            sink,
            new TablePatterns(
                    List.of(
                        all.getOrDefault(ConnectorSettings.TABLES, "*")
                            .strip()
                            .split("\\s*,\\s*", -1)))
                ::matches,
            progress);
    if (once) {
      pump.once();
    } else {
      pump.forEver();
    }
  }

  /** As {@code 90s}, {@code 15m} or {@code 1h}. */
  static final class Span implements CommandLine.ITypeConverter<Duration> {
    @Override
    public Duration convert(String text) {
      if (!text.matches("\\d{1,6}[smh]")) {
        throw new CommandLine.TypeConversionException("give a time such as 10s, 15m or 1h");
      }
      return Duration.parse("PT" + text);
    }
  }

  @Command(
      name = "warehouse",
      description = "Merges the tables into PostgreSQL or DuckDB, in whole transactions.",
      footerHeading = "%nExample:%n",
      footer = {"  tidemark warehouse --kafka kafka:9092 --into jdbc:duckdb:house.duckdb --once"})
  static final class IntoWarehouse extends SinkCommand {
    @Option(
        names = "--into",
        paramLabel = "JDBC_URL",
        description = "jdbc:postgresql://host/database?user=name, or jdbc:duckdb:FILE.",
        order = 2)
    private @Nullable String url;

    @Option(
        names = "--schema",
        paramLabel = "NAME",
        description = "One schema for all tables, in place of their own.",
        order = 4)
    private @Nullable String schema;

    @Option(
        names = "--repair",
        description = "First compare all rows with Kafka's, and mend the tables that differ.",
        order = 5)
    private boolean repair;

    @Option(
        names = "--as-text",
        paramLabel = "TABLE.COLUMN",
        description =
            "Keep a column as text, for values that its type cannot hold. May be repeated.",
        order = 6)
    private Set<String> asText = new HashSet<>();

    @Option(
        names = "--interval",
        paramLabel = "TIME",
        converter = Span.class,
        defaultValue = "5s",
        description = "Between merges (default: ${DEFAULT-VALUE}).",
        order = 7)
    private Duration interval = Duration.ZERO;

    @Override
    int run(Map<String, String> all, Pipeline pipeline) throws InterruptedException {
      Warehouse warehouse =
          new Warehouse(
              new Warehouse.Options(
                  Settings.given(url, all, Settings.WAREHOUSE_URL, "--into"),
                  pipeline.name(),
                  schema,
                  asText,
                  interval),
              progress);
      if (repair) {
        // What has changed since the last merge is no drift.
        feed(all, warehouse, true);
        warehouse.repair();
      }
      feed(all, warehouse, once);
      warehouse.behind().forEach(progress::note);
      return warehouse.behind().isEmpty() ? 0 : 1;
    }
  }

  @Command(
      name = "redis",
      description = "Publishes whole transactions to Redis, a stream for each table.")
  static final class ToRedis extends SinkCommand {
    @Option(
        names = "--to",
        paramLabel = "URL",
        description = "redis://user:password@host:6379/0, or rediss://.",
        order = 2)
    private @Nullable String url;

    @Option(
        names = "--prefix",
        paramLabel = "TEXT",
        description = "Of the keys (default: the pipeline's name).",
        order = 4)
    private @Nullable String prefix;

    @Option(
        names = "--max-length",
        paramLabel = "N",
        description = "About how many entries a stream keeps (default: all).",
        order = 5)
    private long maxLength;

    @Override
    int run(Map<String, String> all, Pipeline pipeline) throws IOException, InterruptedException {
      if (maxLength < 0) {
        throw new ConfigException("--max-length cannot be negative.");
      }
      try (RedisStreams streams =
          new RedisStreams(
              Settings.given(url, all, Settings.REDIS_URL, "--to"),
              requireNonNullElse(prefix, pipeline.name()),
              maxLength,
              progress)) {
        feed(all, streams, once);
      }
      return 0;
    }
  }
}
