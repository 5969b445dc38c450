package dev.tidemark.cli;

import dev.tidemark.cli.stack.Loopback;
import dev.tidemark.cli.stack.Stack;
import dev.tidemark.cli.stack.Stop;
import dev.tidemark.connector.capture.Setup;
import dev.tidemark.connector.settings.ConnectorSettings;
import dev.tidemark.materializer.settings.MaterializerSettings;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "up",
    description = "Runs Kafka, the connector and the materializer in one process.",
    footerHeading = "%nExample:%n",
    footer = {"  tidemark up --source postgresql://user:password@localhost:5432/shop"})
final class Up implements Callable<Integer> {
  /** Stands in for the address of a broker that is yet to start. */
  static final String NO_KAFKA_YET = "unknown:0";

  @Mixin private SourceOptions source = new SourceOptions();

  @Option(
      names = "--kafka",
      paramLabel = "HOST:PORT",
      description = "Use this Kafka rather than one in the process.",
      order = 2)
  private @Nullable String kafka;

  @Option(
      names = "--shards",
      paramLabel = "N",
      description = "The partitions of each topic (default: 4). Fixed after the first start.",
      order = 3)
  private @Nullable Integer shards;

  @Mixin private Serving serving = new Serving();
  @Mixin private Settings settings = new Settings();

  @Override
  public Integer call() throws Exception {

    Map<String, String> all =
        serving.gather(
            source
                .addTo(settings)
                .option(ConnectorSettings.KAFKA_SERVERS, kafka)
                .option(ConnectorSettings.SHARDS, shards),
            "up");
    Settings.require(all, ConnectorSettings.SOURCE_URL, "--source");
    boolean ownBroker = all.putIfAbsent(ConnectorSettings.KAFKA_SERVERS, NO_KAFKA_YET) == null;
    ConnectorSettings connector = ConnectorSettings.parse(all);
    MaterializerSettings materializer = MaterializerSettings.parse(all);
    Loopback.requireFree(materializer.http().port());
    Setup setup = Setup.of(connector);
    setup.check();
    try (Stack stack = new Stack(materializer.dataDirectory())) {
      setup.requireUnused();
      System.out.println("Copying " + connector.source() + " into " + stack.data().path());
      if (ownBroker) {
        all.put(ConnectorSettings.KAFKA_SERVERS, stack.startBroker());
      } else {
        Stack.requireKafka(materializer);
      }
      String teardown =
          "tidemark teardown --source URL"
              + (all.containsKey(ConnectorSettings.PIPELINE_NAME)
                  ? " --name " + connector.pipeline()
                  : "");
      start(
          stack,
          all,
          setup
              .leftBehind()
              .map(what -> what + " until you start again or run:\n  " + teardown)
              .orElse("Nothing was changed in the source."));
      stack.run(status -> Serving.greeting(materializer, status));
    }
    return 0;
  }

  /** Starts the connector and a materializer of all that it captures. */
  static void start(Stack stack, Map<String, String> all, String farewell)
      throws IOException, InterruptedException {
    String shards = stack.data().recall(ConnectorSettings.SHARDS).orElse(null);
    if (shards != null
        && !all.computeIfAbsent(ConnectorSettings.SHARDS, _ -> shards).equals(shards)) {
      throw new Stop(
          "The pipeline in "
              + stack.data().path()
              + " has "
              + shards
              + " shards, and its topics cannot be split again.\nLeave --shards out. For another number, start a second pipeline with another --name, --data and --port, move the readers to it, and tear this one down.");
    }
    stack
        .data()
        .keep(ConnectorSettings.SHARDS, Integer.toString(ConnectorSettings.parse(all).shards()));
    Map<String, String> serving = new HashMap<>(all);
    serving.remove(MaterializerSettings.TABLES);
    stack.startMaterializer(MaterializerSettings.parse(serving));
    stack.startConnector(all, farewell);
  }
}
