package dev.tidemark.cli;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Shows the position, the lag and each table's state.")
final class ShowStatus implements Callable<Integer> {
  @Mixin private Instance instance = new Instance();

  @Option(names = "--json", description = "Print the answer of /v1/status as it is.")
  private boolean json;

  @Override
  public Integer call() throws InterruptedException {
    JsonNode status = instance.call("GET", "/v1/status");
    if (json) {
      System.out.println(status.toPrettyString());
      return 0;
    }
    Columns.print(summary(status));
    System.out.println();
    List<List<String>> rows =
        new ArrayList<>(List.of(List.of("TABLE", "STATE", "LOAD", "VERIFIED", "PROBLEM")));
    for (JsonNode table :
        status
            .path("tables")
            .valueStream()
            .sorted(Comparator.comparing(each -> each.path("name").asText()))
            .toList()) {
      rows.add(
          List.of(
              table.path("name").asText(),
              table.path("state").asText(),
              table.has("load") ? table.at("/load/percent").asInt() + "%" : "",
              (table.at("/verification/result").asText()
                      + " "
                      + table.at("/verification/at").asText().replaceFirst("\\.\\d+", ""))
                  .strip(),
              table.path("problem").asText()));
    }
    Columns.print(rows.size() > 1 ? rows : List.of());
    return 0;
  }

  private static List<List<String>> summary(JsonNode status) {
    List<List<String>> lines = new ArrayList<>();
    lines.add(List.of("Pipeline", status.path("pipeline").asText()));
    lines.add(List.of("State", status.path("ready").asBoolean() ? "Ready" : "Not ready"));
    if (status.has("position")) {
      lines.add(
          List.of(
              "Position",
              status.path("position").asText()
                  + ", at most "
                  + status.path("lagMs").asLong()
                  + " ms behind the source"));
      lines.add(
          List.of(
              "Log kept",
              String.format(
                  Locale.ROOT,
                  "%,.1f MiB",
                  status.path("retainedLogBytes").asDouble() / (1 << 20))));
    }
    lines.add(List.of("Kafka", status.path("kafka").asText()));
    status
        .path("stores")
        .valueStream()
        .collect(
            groupingBy(
                store -> store.path("instance").asText() + " is " + store.path("role").asText(),
                TreeMap::new,
                mapping(store -> store.path("shard").asText(), joining(", "))))
        .forEach((holder, shards) -> lines.add(List.of("Shards", holder + " of " + shards)));
    status.path("problem").asText().lines().forEach(line -> lines.add(List.of("Problem", line)));
    status.path("warnings").forEach(warning -> lines.add(List.of("Warning", warning.asText())));
    return lines;
  }
}
