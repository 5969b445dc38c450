package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tidemark.connector.settings.SourceUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SettingsTest {
  private static final String CLEAN =
      "source.url=postgresql://app:p@ss#w%rd@db:5432/shop\ntables=a,b\n";

  @TempDir Path directory;

  private Map<String, String> gather(String file, Map<String, String> environment, String... more)
      throws IOException {
    Path saved = Files.writeString(directory.resolve("tidemark.properties"), file);
    String[] arguments =
        Stream.concat(Stream.of("--config=" + saved), Stream.of(more)).toArray(String[]::new);
    return CommandLine.populateCommand(new Settings(), arguments).gather(environment);
  }

  @Test
  void fileAsPeopleSaveItReadsLikeACleanOne() throws IOException {
    Map<String, String> clean = gather(CLEAN, Map.of());
    assertThat(SourceUrl.parse(clean.get("source.url"), null).properties())
        .containsEntry("password", "p@ss#w%rd");
    for (String saved :
        List.of(
            "\uFEFF" + CLEAN.replace("\n", "\r\n"),
            CLEAN.replace("\n", " \t\u00a0\n\n"),
            "# it's \"ours\", in C:\\data\n  " + CLEAN.replace("=", " = ").strip(),
            CLEAN.replace("a,b", "a,\\\n  b"),
            CLEAN + CLEAN)) {
      assertThat(gather(saved, Map.of())).as(saved).isEqualTo(clean);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          source.password = #hunter2 @ 100% | #hunter2 @ 100%
          source.password = a\\\\b | a\\b
          source.password = \\"a" | "a"
          table.t.filter = "open" | "open"
          table.t.filter = flags # 1 = 0 | flags # 1 = 0
          """)
  void valueIsTakenAsItStands(String line, String value) throws IOException {
    assertThat(gather(line, Map.of()).values()).containsExactly(value);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
              tables.exclude = hunter2 # not these | line 3: the #
              tables.exclude = "hunter2" | line 3: the quotes
              source.password = hunter2\\x | line 3: a backslash
              source.password = hunter2\\users | Write a backslash twice
              tables = hunter2 | line 3: tables is set a second time
              [source] | no sections
          tables.exclude = a,\u00a0hunter2 | no-break space
          source.password = hunter2\\n | line 3: a backslash
              tables.exlude = hunter2 | The nearest is 'tables.exclude'
              kafka.bootstrap.server = hunter2 | The nearest is 'kafka.bootstrap.servers'
              port = 1 | The nearest is 'http.port'
              postgresql://app:hunter2@db/shop | There is no setting 'postgresql'
          """)
  void whatWouldBeMisreadIsRefusedWithItsCause(String line, String cause) {
    assertThatThrownBy(() -> gather(CLEAN + line, Map.of()))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining(cause)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void valueOverSeveralLinesIsCheckedWhole() {
    Map.of(
            "tables.exclude = a,\\\n b # not these",
            "the #",
            "tables = \\\n a\ntables = \\\n b",
            "line 3: tables is set a second time",
            "tables = a,\\ \n b",
            "a space after the backslash")
        .forEach((file, cause) ->
            assertThatThrownBy(() -> gather(file, Map.of())).hasMessageContaining(cause));
  }

  @Test
  void nameMayHoldASpace() throws IOException {
    assertThat(gather("table.Order\\ Lines.exclude=a\ntable.Order\\ Lines.mask.null=b", Map.of()))
        .containsOnlyKeys("table.Order Lines.exclude", "table.Order Lines.mask.null");
  }

  @Test
  void laterSourcesWinAndOtherProgramsVariablesAreLeftAlone() throws IOException {
    Map<String, String> environment =
        Map.of(
            "TIDEMARK_SHARDS",
            "2",
            "TIDEMARK_TABLES",
            "c",
            "TIDEMARK_HTTP_PORT",
            "1",
            "TIDEMARK_PORT",
            "tcp://service",
            "TIDEMARK_SERVICE_HOST",
            "service",
            "TIDEMARK_URL",
            "u",
            "TIDEMARK_TOKEN",
            "t",
            "TIDEMARK_JAVA_OPTS",
            "");
    assertThat(
            gather(
                "shards=1\nhttp.port=9",
                environment,
                "--set=shards=3",
                "--set=tables=d",
                "--tables=e"))
        .isEqualTo(Map.of("shards", "3", "tables", "e", "http.port", "1"));
  }

  @Test
  void mistypedVariableIsRefused() {
    assertThatThrownBy(() -> gather("", Map.of("TIDEMARK_TABLES_EXLUDE", "x")))
        .hasMessage(
            "There is no setting TIDEMARK_TABLES_EXLUDE. The nearest is TIDEMARK_TABLES_EXCLUDE.");
  }
}
