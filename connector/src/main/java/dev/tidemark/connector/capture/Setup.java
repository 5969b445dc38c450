package dev.tidemark.connector.capture;

import dev.tidemark.connector.settings.ConnectorSettings;
import java.sql.SQLException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.ServiceLoader;
import org.apache.kafka.common.config.ConfigException;

/**
 * One pipeline's place in a source, for the connector and for an operator. It holds no connection.
 */
public interface Setup extends Source.Opener {
  /** Offers one or more kinds of source. A service file lists it. */
  interface Provider {
    /** Nothing if the settings are for another provider. */
    Optional<Setup> setup(ConnectorSettings settings);
  }

  static Setup of(ConnectorSettings settings) {
    return ServiceLoader.load(Provider.class, Setup.class.getClassLoader()).stream()
        .flatMap(provider -> provider.get().setup(settings).stream())
        .findFirst()
        .orElseThrow(() ->
            new ConfigException(
                "This plugin cannot read "
                    + settings.source().product()
                    + ". Install tidemark-connector-debezium.zip in a Connect worker, as docs/sqlserver-oracle.md says."));
  }

  /**
   * Throws a {@link SourceProblem} that names every problem with its remedy. It changes nothing.
   */
  void check() throws SQLException;

  /** Throws if the pipeline is already running on this source, where two would harm each other. */
  default void requireUnused() throws SQLException {}

  /** The script that a DBA runs so that the connector itself needs to alter nothing. */
  String script() throws SQLException;

  /** Removes all that the pipeline made, and restores what it altered. */
  default void teardown() throws SQLException {}

  /** Has the connector find a gap when it next starts, and load all tables again. */
  default void forget() throws SQLException {
    throw new SourceProblem(
        "The source keeps no place for the pipeline. Run 'tidemark reload' for the tables.");
  }

  /**
   * Gives up the changes that are kept for the pipeline if they pass the cap, and says their size.
   */
  default OptionalLong enforceCap() throws SQLException {
    return OptionalLong.empty();
  }

  /** What stays in the source while the pipeline is stopped, as the start of a sentence. */
  default Optional<String> leftBehind() {
    return Optional.empty();
  }
}
