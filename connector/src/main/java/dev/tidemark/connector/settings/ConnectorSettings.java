package dev.tidemark.connector.settings;

import dev.tidemark.schemas.table.TableName;
import dev.tidemark.schemas.table.TablePatterns;
import dev.tidemark.schemas.topic.Pipeline;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Range;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.types.Password;
import org.jspecify.annotations.Nullable;

/** Every setting of the connector. {@link #DEFINITION} says what each one means. */
public record ConnectorSettings(
    SourceUrl source,
    Capture capture,
    Pipeline pipeline,
    TablePatterns tables,
    TablePatterns excludedTables,
    List<TableRule> rules,
    @Nullable Password maskKey,
    int shards,
    Map<String, Object> kafka,
    boolean alterSource,
    long logCapBytes,
    int maxRowBytes,
    boolean beforeOnUpdate,
    int readers,
    int loadRowsPerSecond,
    int verifyRowsPerSecond,
    @Nullable RegistrySettings registry) {
  public static final String SOURCE_URL = "source.url";
  public static final String SOURCE_PASSWORD = "source.password";
  public static final String CAPTURE = "capture";
  public static final String PIPELINE_NAME = "pipeline.name";
  public static final String TABLES = "tables";
  public static final String SHARDS = "shards";
  public static final String KAFKA_PREFIX = "kafka.";
  public static final String KAFKA_SERVERS = KAFKA_PREFIX + "bootstrap.servers";
  public static final String MAX_ROW_BYTES = "max.row.bytes";
  public static final String LOG_CAP_BYTES = "source.log.cap.bytes";

  private static final String TABLES_EXCLUDE = "tables.exclude";
  public static final String MASK_KEY = "mask.key";
  private static final String SOURCE_ALTER = "source.alter";
  private static final String BEFORE_ON_UPDATE = "before.on.update";
  private static final String READERS = "load.readers";
  private static final String LOAD_RATE = "load.rows.per.second";
  private static final String VERIFY_RATE = "verify.rows.per.second";

  private static final Pattern OWN_TABLE = Pattern.compile("tidemark_.*_(events|batches)");

  /** Two rows, and the key and header that may repeat most of one, must fit in a record. */
  private static final int LARGEST_ROW = Pipeline.MAX_RECORD_BYTES / 2 - (1 << 20);

  public static final ConfigDef DEFINITION =
      new ConfigDef()
          .define(
              SOURCE_URL,
              ConfigDef.Type.PASSWORD,
              ConfigDef.NO_DEFAULT_VALUE,
              parsedBy(url -> SourceUrl.parse(url, null)),
              Importance.HIGH,
              "The database, as `postgresql://user:password@host:5432/database`, the same with `mysql`, `mariadb`, `sqlserver` or `oracle`, or a `jdbc:` URL. Parameters go to the driver.")
          .define(
              SOURCE_PASSWORD,
              ConfigDef.Type.PASSWORD,
              null,
              Importance.HIGH,
              "The password, in place of one in the URL.")
          .define(
              CAPTURE,
              ConfigDef.Type.STRING,
              "log",
              ConfigDef.CaseInsensitiveValidString.in("log", "triggers", "keys"),
              Importance.HIGH,
              "How changes are found: in the `log`, or by [`triggers`](triggers.md), which may record only `keys`.")
          .define(
              PIPELINE_NAME,
              ConfigDef.Type.STRING,
              "tidemark",
              parsedBy(Pipeline::new),
              Importance.HIGH,
              "The prefix of the pipeline's topics.")
          .define(
              KAFKA_SERVERS,
              ConfigDef.Type.STRING,
              ConfigDef.NO_DEFAULT_VALUE,
              new ConfigDef.NonEmptyString(),
              Importance.HIGH,
              "The worker's Kafka cluster, where the connector creates topics and reads commands. Any other `kafka.*` setting goes to those clients too.")
          .define(
              TABLES,
              ConfigDef.Type.LIST,
              "*",
              Importance.HIGH,
              "The tables to capture, those created later too: `table` in any schema or `schema.table`, with `*` for any characters.")
          .define(
              TABLES_EXCLUDE,
              ConfigDef.Type.LIST,
              "",
              Importance.MEDIUM,
              "Tables to leave out, in the form of `tables`.")
          .define(
              SHARDS,
              ConfigDef.Type.INT,
              4,
              Range.between(1, 256),
              Importance.MEDIUM,
              "The partitions of each topic. Fixed once the pipeline has started: another number takes a [rebuild](placement.md#changing-the-number-of-shards).")
          .define(
              MASK_KEY,
              ConfigDef.Type.PASSWORD,
              null,
              Importance.MEDIUM,
              "The secret of `table.<pattern>.mask.hmac`.")
          .define(
              SOURCE_ALTER,
              ConfigDef.Type.BOOLEAN,
              true,
              Importance.MEDIUM,
              "Whether the connector may run DDL in the source. If not, a DBA runs what `tidemark setup-sql` prints.")
          .define(
              LOG_CAP_BYTES,
              ConfigDef.Type.LONG,
              10L << 30,
              Range.atLeast(1 << 20),
              Importance.MEDIUM,
              "The most that PostgreSQL's slot, or the table of triggers, keeps for the pipeline. Past it the changes are dropped and all tables load again.")
          .define(
              MAX_ROW_BYTES,
              ConfigDef.Type.INT,
              16 << 20,
              Range.between(1024, LARGEST_ROW),
              Importance.LOW,
              "The largest encoded row. A larger one fails its table.")
          .define(
              BEFORE_ON_UPDATE,
              ConfigDef.Type.BOOLEAN,
              false,
              Importance.LOW,
              "Whether updates carry the old row in `before`, as deletes always do.")
          .define(
              READERS,
              ConfigDef.Type.INT,
              2,
              Range.between(1, 32),
              Importance.LOW,
              "The connections that read chunks in parallel.")
          .define(
              LOAD_RATE,
              ConfigDef.Type.INT,
              0,
              Range.atLeast(0),
              Importance.LOW,
              "The most rows a second that loads and `verify` read from the source; 0 for no limit.")
          .define(
              VERIFY_RATE,
              ConfigDef.Type.INT,
              50_000,
              Range.atLeast(1),
              Importance.LOW,
              "The rows a second that background verification reads. A table that takes over five minutes is finished at the rate of loads, to free its snapshot.");

  static {
    RegistrySettings.addTo(DEFINITION);
  }

  public static ConnectorSettings parse(Map<String, String> given) {
    AbstractConfig config = new AbstractConfig(DEFINITION, given, false);
    Password password = config.getPassword(SOURCE_PASSWORD);
    List<TableRule> rules =
        new TreeMap<>(given)
            .entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(TableRule.PREFIX))
                .map(entry -> TableRule.parse(entry.getKey(), entry.getValue()))
                .toList();
    Password maskKey = config.getPassword(MASK_KEY);
    if ((maskKey == null || maskKey.value().isEmpty())
        && rules.stream().anyMatch(rule -> rule.kind() == TableRule.Kind.MASK_HMAC)) {
      throw new ConfigException(
          "A column is masked with an HMAC, which needs a secret. Set " + MASK_KEY + ".");
    }
    return new ConnectorSettings(
        SourceUrl.parse(
            config.getPassword(SOURCE_URL).value(), password == null ? null : password.value()),
        Capture.valueOf(config.getString(CAPTURE).toUpperCase(Locale.ROOT)),
        new Pipeline(config.getString(PIPELINE_NAME)),
        new TablePatterns(config.getList(TABLES)),
        new TablePatterns(config.getList(TABLES_EXCLUDE)),
        rules,
        maskKey,
        config.getInt(SHARDS),
        config.originalsWithPrefix(KAFKA_PREFIX),
        config.getBoolean(SOURCE_ALTER),
        config.getLong(LOG_CAP_BYTES),
        config.getInt(MAX_ROW_BYTES),
        config.getBoolean(BEFORE_ON_UPDATE),
        config.getInt(READERS),
        config.getInt(LOAD_RATE),
        config.getInt(VERIFY_RATE),
        RegistrySettings.parse(config));
  }

  /** Names no other setting, since any of Kafka's may be a secret. */
  @Override
  public String toString() {
    return "the pipeline " + pipeline + " from " + source;
  }

  /** What the names of the pipeline's objects in the source start with. */
  public String prefix() {
    return "tidemark_" + pipeline.name();
  }

  /** No pipeline captures the tables that one keeps for its triggers. */
  public boolean captures(TableName table) {
    return !OWN_TABLE.matcher(table.table()).matches()
        && tables.matches(table)
        && !excludedTables.matches(table);
  }

  private static ConfigDef.Validator parsedBy(Consumer<String> parser) {
    return (name, value) -> {
      try {
        if (value != null) {
          parser.accept(value instanceof Password secret ? secret.value() : value.toString());
        }
      } catch (IllegalArgumentException e) {
        throw new ConfigException(name, value, e.getMessage());
      }
    };
  }
}
