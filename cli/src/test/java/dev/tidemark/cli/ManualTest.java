package dev.tidemark.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.materializer.settings.MaterializerSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** What can be checked of every page without a server. */
class ManualTest {
  private static final Path README = Path.of("../README.md");

  static List<Path> pages() throws IOException {
    try (Stream<Path> manual = Files.list(Path.of("../docs"));
        Stream<Path> top = Files.list(Path.of(".."))) {
      return Stream.concat(manual, top).filter(page -> page.toString().endsWith(".md")).toList();
    }
  }

  @Test
  void readmeLinksToEveryPage() throws IOException {
    assertThat(found(README, "]\\(([^)#]+)").stream().map(README::resolveSibling))
        .containsAll(pages().stream().filter(page -> !page.equals(README)).toList());
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadSomewhere(Path page) throws IOException {
    for (String link : found(page, "]\\((?!https?:)([^) ]+)\\)")) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
      assertThat(target).exists();
      if (parts.length > 1) {
        assertThat(found(target, "(?m)^#+ (.*)"))
            .map(title ->
                title.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-'))
            .as(link)
            .contains(parts[1]);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void commandsAndSettingsAreAccepted(Path page, @TempDir Path directory) throws IOException {
    for (String command : found(page, "(?m)^ *(?:\\S*bin/)?tidemark ([^#\n]*)")) {
      assertThatNoException()
          .as(command)
          .isThrownBy(() -> Main.commands().parseArgs(command.strip().split(" +", -1)));
    }
    for (String block : found(page, "(?s)```properties\n(.*?)```")) {
      Path file = Files.writeString(directory.resolve("example.properties"), block);
      Map<String, String> settings =
          CommandLine.populateCommand(new Settings(), "--config=" + file).gather(Map.of());
      settings.putIfAbsent("source.url", "postgresql://host/shop");
      settings.putIfAbsent("kafka.bootstrap.servers", "kafka:9092");
      settings.remove("schema.registry.ssl.truststore.location");
      assertThatNoException().as(block).isThrownBy(() -> ConnectorSettings.parse(settings));
      assertThatNoException().as(block).isThrownBy(() -> MaterializerSettings.parse(settings));
    }
  }

  private static List<String> found(Path page, String regex) throws IOException {
    return Pattern.compile(regex)
        .matcher(Files.readString(page))
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
