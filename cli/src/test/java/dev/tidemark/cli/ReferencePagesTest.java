package dev.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.materializer.settings.MaterializerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The reference pages are made from the definitions. {@code -DrewriteDocs} writes them anew. */
class ReferencePagesTest {

  private static final String INTRODUCTION =
      """
      # Settings

      <!-- Made by ReferencePagesTest from the settings' definitions. -->

      The `tidemark` command takes settings from `--config FILE` (Java properties in UTF-8), then from the
      environment (`TIDEMARK_SOURCE_URL` is `source.url`), then from `--set key=value`, then from its named
      options. A later one wins. The `table.<pattern>.…` settings are in [Choosing data](choosing-data.md)
      and [Placement](placement.md), and `token.<name>.…` in [Security](security.md).

      A mistyped name is refused, with the nearest one. Of the environment's variables only near misses are,
      since other programs use the prefix too.

      In the file, a backslash is written twice. A value in quotes, a comment after a value, and a name that is
      set twice are refused, since properties would read them otherwise than they look. In a secret or a filter,
      `#` is part of the value. In a URL's password, only a `%` before two hexadecimal digits must be written as `%25`.
      """;

  private static final String COMMANDS =
      """
      # Commands

      <!-- Made by ReferencePagesTest from the commands' definitions. -->

      Each takes `--help`. Exit status 0 is done, 1 is failed or found a difference, and 2 is a wrong call.
      `source <(tidemark completion)` completes commands and options in Bash and Zsh.
      """;

  @Test
  void pageListsEverySettingAsItIsDefined() throws IOException {
    String page =
        INTRODUCTION
            + section("Connector", ConnectorSettings.DEFINITION)
            + section("Materializer", MaterializerSettings.DEFINITION)
            + section("Sinks", Settings.SINKS);
    assertPage("settings.md", page);
  }

  @Test
  void pageListsEveryCommandWithItsOptions() throws IOException {
    assertPage("commands.md", COMMANDS + commands(Main.commands()));
  }

  private static void assertPage(String name, String text) throws IOException {
    Path page = Path.of("../docs", name);
    if (Boolean.getBoolean("rewriteDocs")) {
      Files.writeString(page, text);
    }
    assertThat(page).content(UTF_8).isEqualTo(text);
  }

  private static String commands(CommandLine parent) {
    return parent.getSubcommands().values().stream()
        .map(command -> command(command.getCommandSpec()) + commands(command))
        .collect(joining());
  }

  private static String command(CommandSpec command) {
    String rows =
        Stream.concat(
                command.positionalParameters().stream()
                    .map(parameter -> row(parameter.paramLabel(), parameter)),
                command.options().stream()
                    .filter(option -> !option.usageHelp() && !option.versionHelp())
                    .sorted(Comparator.comparingInt(OptionSpec::order))
                    .map(option ->
                        row(
                            option.names()[0]
                                + (option.arity().max() > 0 ? " " + option.paramLabel() : ""),
                            option)))
            .collect(joining());
    return "\n## "
        + command.qualifiedName()
        + "\n\n"
        + command.usageMessage().description()[0]
        + "\n"
        + (rows.isEmpty() ? "" : "\n| argument | meaning |\n|---|---|\n" + rows);
  }

  private static String row(String name, ArgSpec argument) {
    return "| `"
        + name.replace("|", "\\|")
        + "` | "
        + argument.description()[0].replace("*", "\\*")
        + " |\n";
  }

  private static String section(String title, ConfigDef definition) {
    return "\n## "
        + title
        + "\n\n| setting | default | meaning |\n|---|---|---|\n"
        + definition.configKeys().values().stream()
            .map(key ->
                "| `" + key.name + "` | " + defaultOf(key) + " | " + key.documentation + " |\n")
            .collect(joining());
  }

  private static String defaultOf(ConfigDef.ConfigKey key) {
    if (!key.hasDefault()) {
      return "required";
    }
    String value =
        key.defaultValue == null ? "" : ConfigDef.convertToString(key.defaultValue, key.type);
    return value.isEmpty() ? "none" : "`" + value + "`";
  }
}
