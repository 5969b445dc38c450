package dev.tidemark.cli;

import dev.tidemark.connector.settings.Capture;
import dev.tidemark.connector.settings.ConnectorSettings;
import java.util.Iterator;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where changes come from. */
final class SourceOptions {
  @Option(
      names = "--source",
      paramLabel = "URL",
      description =
          "The database: postgresql://user:password@host:5432/db, or the same with mysql or mariadb.",
      order = 1)
  private @Nullable String source;

  @Option(
      names = "--capture",
      paramLabel = "HOW",
      description = "How changes are found: ${COMPLETION-CANDIDATES} (default: log).",
      completionCandidates = Captures.class,
      order = 4)
  private @Nullable String capture;

  Settings addTo(Settings settings) {
    return settings
        .option(ConnectorSettings.SOURCE_URL, source)
        .option(ConnectorSettings.CAPTURE, capture);
  }

  static final class Captures implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return Stream.of(Capture.values())
          .map(capture -> capture.name().toLowerCase(Locale.ROOT))
          .iterator();
    }
  }
}
