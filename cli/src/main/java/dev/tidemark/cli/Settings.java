package dev.tidemark.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.connector.settings.TableRule;
import dev.tidemark.materializer.settings.MaterializerSettings;
import dev.tidemark.materializer.settings.Tokens;
import dev.tidemark.schemas.setting.Spelling;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Gathers settings: from the file, then the environment, then {@code --set}, then named options.
 */
final class Settings {
  static final String WAREHOUSE_URL = "warehouse.url";
  static final String REDIS_URL = "redis.url";

  /** They can hold passwords, and so must not need the command line. */
  static final ConfigDef SINKS =
      new ConfigDef()
          .define(
              WAREHOUSE_URL,
              ConfigDef.Type.PASSWORD,
              null,
              ConfigDef.Importance.HIGH,
              "In place of `warehouse --into`.")
          .define(
              REDIS_URL,
              ConfigDef.Type.PASSWORD,
              null,
              ConfigDef.Importance.HIGH,
              "In place of `redis --to`.");

  private static final String ENVIRONMENT_PREFIX = "TIDEMARK_";
  private static final Set<String> KNOWN =
      Stream.of(ConnectorSettings.DEFINITION, MaterializerSettings.DEFINITION, SINKS)
          .flatMap(definition -> definition.names().stream())
          .collect(toSet());
  private static final Spelling SPELLING = new Spelling(KNOWN);

  @Option(
      names = "--name",
      paramLabel = "NAME",
      description = "The pipeline's name, and the prefix of its topics (default: tidemark).",
      order = 10)
  private @Nullable String name;

  @Option(
      names = "--tables",
      paramLabel = "A,B",
      description = "Only these tables: table or schema.table, with * for any characters.",
      order = 11)
  private @Nullable String tables;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "A properties file of settings.",
      order = 20)
  private @Nullable Path file;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      description = "A setting. TIDEMARK_SOURCE_URL in the environment is source.url, and so on.",
      order = 21)
  private Map<String, String> assignments = new LinkedHashMap<>();

  private final Map<String, String> named = new HashMap<>();

  /** An option that stands for a setting. Null means that it was not given. */
  Settings option(String setting, @Nullable Object value) {
    if (value != null) {
      named.put(setting, value.toString());
    }
    return this;
  }

  Map<String, String> gather() {
    return gather(System.getenv());
  }

  Map<String, String> gather(Map<String, String> environment) {
    option(ConnectorSettings.PIPELINE_NAME, name).option(ConnectorSettings.TABLES, tables);
    Map<String, String> all = new TreeMap<>(file == null ? Map.of() : SettingsFile.read(file));
    all.putAll(among(environment));
    all.putAll(assignments);
    all.putAll(named);
    for (String setting : all.keySet()) {
      if (!isKnown(setting) || SPELLING.isSlip(setting)) {
        throw new ConfigException(SPELLING.refusal(setting));
      }
    }
    return all;
  }

  /** Others use the prefix too, as Kubernetes does for a service named tidemark. */
  private static Map<String, String> among(Map<String, String> environment) {
    Map<String, String> settings = new HashMap<>();
    Utils.entriesWithPrefix(environment, ENVIRONMENT_PREFIX)
        .forEach((variable, value) -> {
          String setting = variable.toLowerCase(Locale.ROOT).replace('_', '.');
          if (SPELLING.isSlip(setting)) {
            throw new ConfigException(
                "There is no setting "
                    + ENVIRONMENT_PREFIX
                    + variable
                    + ". The nearest is "
                    + ENVIRONMENT_PREFIX
                    + SPELLING.nearest(setting).toUpperCase(Locale.ROOT).replace('.', '_')
                    + ".");
          }
          if (isKnown(setting)) {
            settings.put(setting, value);
          }
        });
    return settings;
  }

  static void require(Map<String, String> settings, String setting, String option) {
    if (!settings.containsKey(setting)) {
      throw new ConfigException("Give " + option + ", or set " + setting + ".");
    }
  }

  /** An option's value, or else the setting's. */
  static String given(
      @Nullable String value, Map<String, String> settings, String setting, String option) {
    if (value == null) {
      require(settings, setting, option);
    }
    return value != null ? value : requireNonNull(settings.get(setting));
  }

  private static boolean isKnown(String setting) {
    return KNOWN.contains(setting)
        || setting.startsWith(ConnectorSettings.KAFKA_PREFIX)
        || setting.startsWith(TableRule.PREFIX)
        || setting.startsWith(Tokens.PREFIX);
  }
}
