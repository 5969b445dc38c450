package dev.tidemark.materializer.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tidemark.materializer.store.IndexChoice;
import dev.tidemark.schemas.setting.Spelling;
import dev.tidemark.schemas.topic.Pipeline;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.zip.CRC32;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigException;

/** Every setting of the materializer. {@link #DEFINITION} says what each one means. */
public record MaterializerSettings(
    Pipeline pipeline,
    Map<String, Object> kafka,
    List<String> tables,
    String group,
    Path dataDirectory,
    HttpSettings http,
    long storeMemoryBytes,
    Duration rewritePause,
    IndexChoice indexes,
    Duration afterTimeout,
    Duration queryTimeout,
    long sortMemoryBytes,
    Duration verifyInterval) {
  public static final String KAFKA_SERVERS = "kafka.bootstrap.servers";
  public static final String PIPELINE_NAME = "pipeline.name";
  public static final String TABLES = "tables";
  public static final String DATA_DIRECTORY = "data.dir";

  private static final String GROUP = "materializer.group";
  private static final String STORE_MEMORY = "store.memory.bytes";
  private static final String REWRITE_PAUSE = "changelog.rewrite.pause.ms";
  private static final String AFTER_TIMEOUT = "http.after.timeout.ms";
  private static final String INDEXES = "indexes";
  private static final String SOURCE_INDEXES = "indexes.from.source";
  private static final String QUERY_TIMEOUT = "query.timeout.ms";
  private static final String SORT_MEMORY = "query.memory.bytes";
  private static final String VERIFY_INTERVAL = "verify.interval.ms";

  public static final ConfigDef DEFINITION =
      HttpSettings.define(
          new ConfigDef()
              .define(
                  KAFKA_SERVERS,
                  ConfigDef.Type.STRING,
                  ConfigDef.NO_DEFAULT_VALUE,
                  new ConfigDef.NonEmptyString(),
                  Importance.HIGH,
                  "The Kafka cluster. Any other `kafka.*` setting goes to Streams and its clients.")
              .define(
                  PIPELINE_NAME,
                  ConfigDef.Type.STRING,
                  "tidemark",
                  Importance.HIGH,
                  "The prefix of the pipeline's topics.")
              .define(
                  TABLES,
                  ConfigDef.Type.LIST,
                  "*",
                  Importance.MEDIUM,
                  "The tables to serve, in the form of the connector's `tables`. Each choice is a copy of its own.")
              .define(
                  DATA_DIRECTORY,
                  ConfigDef.Type.STRING,
                  ".tidemark",
                  Importance.HIGH,
                  "Where the stores and the log file are kept.")
              .define(
                  GROUP,
                  ConfigDef.Type.STRING,
                  "materializer",
                  Importance.LOW,
                  "Instances with the same value share one copy. Another value builds another copy from the topics.")
              .define(
                  STORE_MEMORY,
                  ConfigDef.Type.LONG,
                  256L << 20,
                  Range.atLeast(16 << 20),
                  Importance.MEDIUM,
                  "The stores' caches and write buffers, for all shards together, outside the Java heap.")
              .define(
                  REWRITE_PAUSE,
                  ConfigDef.Type.LONG,
                  Duration.ofMinutes(40).toMillis(),
                  Range.atLeast(1000),
                  Importance.LOW,
                  "The least time between rewrites of the changelog. An instance that is away for over half of it may have to restore everything.")
              .define(
                  INDEXES,
                  ConfigDef.Type.STRING,
                  "",
                  Importance.MEDIUM,
                  "More indexes, such as `orders(status, created_at), customers(email)`. A table may be a pattern.")
              .define(
                  SOURCE_INDEXES,
                  ConfigDef.Type.BOOLEAN,
                  true,
                  Importance.LOW,
                  "Whether the source's indexes and foreign keys are indexed in the copy.")
              .define(
                  QUERY_TIMEOUT,
                  ConfigDef.Type.LONG,
                  30_000,
                  Range.atLeast(1),
                  Importance.LOW,
                  "How long a query may work on its answer, or on the next 128 KiB of it.")
              .define(
                  SORT_MEMORY,
                  ConfigDef.Type.LONG,
                  128L << 20,
                  Range.atLeast(1 << 10),
                  Importance.LOW,
                  "The heap that one query may use to sort and group. All together may use twice that.")
              .define(
                  AFTER_TIMEOUT,
                  ConfigDef.Type.LONG,
                  10_000,
                  Range.atLeast(1),
                  Importance.LOW,
                  "How long a read waits for `Tidemark-After` before it answers 504.")
              .define(
                  VERIFY_INTERVAL,
                  ConfigDef.Type.LONG,
                  Duration.ofHours(24).toMillis(),
                  Range.atLeast(0),
                  Importance.LOW,
                  "How often each table is verified, and repaired, in the background; first after five minutes. 0 turns it off."));

  public static MaterializerSettings parse(Map<String, String> given) {
    AbstractConfig config = new AbstractConfig(DEFINITION, given, false);
    Pipeline pipeline;
    try {
      pipeline = new Pipeline(config.getString(PIPELINE_NAME));
    } catch (IllegalArgumentException e) {
      throw new ConfigException(PIPELINE_NAME, config.getString(PIPELINE_NAME), e.getMessage());
    }
    if (!config.getString(GROUP).matches("[\\w-]{1,64}")) {
      throw new ConfigException(
          GROUP, config.getString(GROUP), "use up to 64 letters, digits, '-' and '_'");
    }
    IndexChoice indexes;
    try {
      indexes = IndexChoice.parse(config.getBoolean(SOURCE_INDEXES), config.getString(INDEXES));
    } catch (IllegalArgumentException e) {
      throw new ConfigException(INDEXES, config.getString(INDEXES), e.getMessage());
    }
    return new MaterializerSettings(
        pipeline,
        config.originalsWithPrefix("kafka."),
        config.getList(TABLES),
        config.getString(GROUP),
        Path.of(config.getString(DATA_DIRECTORY)),
        HttpSettings.parse(config),
        config.getLong(STORE_MEMORY),
        Duration.ofMillis(config.getLong(REWRITE_PAUSE)),
        indexes,
        Duration.ofMillis(config.getLong(AFTER_TIMEOUT)),
        Duration.ofMillis(config.getLong(QUERY_TIMEOUT)),
        config.getLong(SORT_MEMORY),
        Duration.ofMillis(config.getLong(VERIFY_INTERVAL)));
  }

  /** For settings that no other part shares, where an unknown name can only be a mistake. */
  public static MaterializerSettings parseOnlyOurs(Map<String, String> given) {
    Spelling spelling = new Spelling(DEFINITION.names());
    for (String name : given.keySet()) {
      if (spelling.isSlip(name)
          || !(DEFINITION.names().contains(name) || name.startsWith("kafka."))) {
        throw new ConfigException(
            spelling.nearest(name).equals(name)
                ? "A replica does not take '" + name + "'. Remove it."
                : spelling.refusal(name));
      }
    }
    return parse(given);
  }

  public String bootstrapServers() {
    return String.valueOf(kafka.get("bootstrap.servers"));
  }

  /** Instances that read different topics cannot share a consumer group. */
  public String applicationId() {
    CRC32 choice = new CRC32();
    choice.update(String.join(",", new TreeSet<>(tables)).getBytes(UTF_8));
    return pipeline
        + "-"
        + group
        + (tables.equals(List.of("*")) ? "" : "-" + Long.toHexString(choice.getValue()));
  }
}
