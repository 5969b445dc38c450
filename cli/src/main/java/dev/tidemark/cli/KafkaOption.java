package dev.tidemark.cli;

import dev.tidemark.connector.settings.ConnectorSettings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** For the commands that read the topics of a connector which runs elsewhere. */
final class KafkaOption {
  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "The Kafka that the connector writes to.",
      order = 1)
  private @Nullable String kafka;

  Settings addTo(Settings settings) {
    return settings.option(ConnectorSettings.KAFKA_SERVERS, kafka);
  }
}
