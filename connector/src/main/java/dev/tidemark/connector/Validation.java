package dev.tidemark.connector;

import static dev.tidemark.connector.settings.ConnectorSettings.KAFKA_PREFIX;
import static dev.tidemark.connector.settings.ConnectorSettings.KAFKA_SERVERS;

import dev.tidemark.connector.capture.Setup;
import dev.tidemark.connector.publish.Topics;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.connector.settings.RegistrySettings;
import dev.tidemark.connector.settings.WorkerSettings;
import dev.tidemark.schemas.setting.Spelling;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;

/** Checks the settings, those that Connect reads for the connector, the source and Kafka. */
final class Validation {
  /**
   * Connect hides only what a connector declares as a password, so Kafka's secrets are here too.
   */
  static final ConfigDef DEFINITION = withKafkaSecrets(ConnectorSettings.DEFINITION);

  private static final Duration KAFKA_PATIENCE = Duration.ofSeconds(15);
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{[\\w.-]+:[^}]+}");

  private final Map<String, ConfigValue> values;

  private Validation(Map<String, String> given) {
    values = new LinkedHashMap<>(DEFINITION.validateAll(given));
  }

  static Config of(Map<String, String> given) {
    Validation validation = new Validation(given);
    validation.checkReferences(given);
    validation.checkSpelling(given);
    if (validation.values.values().stream().allMatch(value -> value.errorMessages().isEmpty())) {
      validation.checkServers(given);
    }
    // Connect would drop an error on a setting that it validates itself.
    WorkerSettings.problems(given)
        .values()
        .forEach(problem -> validation.reject(ConnectorSettings.PIPELINE_NAME, problem));
    return new Config(List.copyOf(validation.values.values()));
  }

  /** A worker leaves a reference as it is when it has no such provider, or that has no value. */
  private void checkReferences(Map<String, String> given) {
    for (String name : DEFINITION.names()) {
      String value = given.get(name);
      if (value != null && REFERENCE.matcher(value).matches()) {
        reject(
            name,
            "The worker did not resolve this reference. Check its config.providers, and that the provider has the value.");
      }
    }
  }

  /**
   * Connect's own settings stand among ours, so only a name that is close to ours can be refused.
   */
  private void checkSpelling(Map<String, String> given) {
    Spelling spelling = new Spelling(DEFINITION.names());
    given.keySet().stream()
        .filter(spelling::isSlip)
        .forEach(name ->
            reject(
                values.containsKey(spelling.nearest(name))
                    ? spelling.nearest(name)
                    : ConnectorSettings.TABLES,
                spelling.refusal(name)));
  }

  private void checkServers(Map<String, String> given) {
    try {
      RegistrySettings.parse(new AbstractConfig(ConnectorSettings.DEFINITION, given, false));
    } catch (ConfigException e) {
      reject(RegistrySettings.URL, String.valueOf(e.getMessage()));
      return;
    }
    ConnectorSettings settings;
    try {
      settings = ConnectorSettings.parse(given);
    } catch (ConfigException e) {
      String problem = String.valueOf(e.getMessage());
      // Connect shows only declared settings, which the rules for tables are not.
      reject(
          problem.contains(ConnectorSettings.MASK_KEY)
              ? ConnectorSettings.MASK_KEY
              : ConnectorSettings.TABLES,
          problem);
      return;
    }
    try {
      Setup.of(settings).check();
    } catch (SQLException | ConfigException e) {
      reject(ConnectorSettings.SOURCE_URL, String.valueOf(e.getMessage()));
    }
    try (Topics topics = new Topics(settings)) {
      topics.reach(KAFKA_PATIENCE);
    } catch (KafkaException e) {
      reject(KAFKA_SERVERS, explain(e));
    }
  }

  private static String explain(KafkaException failure) {
    if (failure instanceof TimeoutException) {
      return "Kafka does not answer. Check the address, and repeat the worker's security settings with the prefix 'kafka.', such as kafka.security.protocol.";
    }
    if (failure instanceof AuthenticationException) {
      return "Kafka refused the login: "
          + failure.getMessage()
          + ". Check kafka.sasl.* and kafka.ssl.*.";
    }
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String said = String.valueOf(root.getMessage());
    // The parser of a login quotes the word at which it stopped, which may be the password.
    return said.contains("JAAS")
        ? "kafka.sasl.jaas.config is missing or malformed. It looks like: LoginModuleClass required username=\"...\" password=\"...\";"
        : "No Kafka client can be made from the kafka.* settings: " + said;
  }

  private void reject(String name, String problem) {
    values.computeIfAbsent(name, ConfigValue::new).addErrorMessage(problem);
  }

  private static ConfigDef withKafkaSecrets(ConfigDef own) {
    ConfigDef all = new ConfigDef(own);
    for (ConfigDef.ConfigKey key : AdminClientConfig.configDef().configKeys().values()) {
      if (key.type == ConfigDef.Type.PASSWORD) {
        all.define(
            KAFKA_PREFIX + key.name,
            key.type,
            null,
            ConfigDef.Importance.LOW,
            "Kafka's `" + key.name + "`, for the connector's own clients.");
      }
    }
    return all;
  }
}
