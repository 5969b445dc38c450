package dev.tidemark.cli;

import dev.tidemark.materializer.operate.Status;
import dev.tidemark.materializer.settings.HttpSettings;
import dev.tidemark.materializer.settings.MaterializerSettings;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that runs a materializer. */
final class Serving {
  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "Where to keep the copy (default: a folder in .tidemark).",
      order = 12)
  private @Nullable Path data;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "The HTTP port (default: 8080).",
      order = 13)
  private @Nullable Integer port;

  /** Each command has a default directory of its own, so that they can run side by side. */
  Map<String, String> gather(Settings settings, String command) {
    Map<String, String> all =
        settings
            .option(MaterializerSettings.DATA_DIRECTORY, data)
            .option(HttpSettings.PORT, port)
            .gather();
    all.putIfAbsent(
        MaterializerSettings.DATA_DIRECTORY,
        Path.of(
                ".tidemark",
                command + "-" + all.getOrDefault(MaterializerSettings.PIPELINE_NAME, "tidemark"))
            .toString());
    return all;
  }

  static String url(MaterializerSettings settings) {
    return settings.http().url();
  }

  static String greeting(MaterializerSettings settings, Status status) {
    long live = status.tables().stream().filter(table -> table.state().equals("live")).count();
    return "Ready: "
        + live
        + " of "
        + status.tables().size()
        + " tables are live at "
        + url(settings)
        + "/v1/tables/{table}\nThe console is at "
        + url(settings)
        + "/";
  }
}
